//! Answers what planning asks about the program's classes, from indices that are built once.

use crate::contract::Contracts;
use crate::java::{Class, ClassKind, Generic, MethodId, Origin, Program, Shape};
use crate::project::Options;
use crate::project::target::pattern;
use std::collections::{BTreeSet, HashMap, HashSet};

/// A static final field whose type starts with one of these holds no state.
const IMMUTABLE: [&str; 6] = [
    "java.lang.Object",
    "java.math.",
    "java.time.",
    "java.util.regex.Pattern",
    "java.util.logging.",
    "java.nio.charset.",
];

/// Stands for a package outside the program.
const ELSEWHERE: &str = "?";

pub struct Catalogue<'a> {
    pub program: &'a Program,
    pub contracts: &'a Contracts,
    /// The targets.
    pub chosen: BTreeSet<MethodId>,
    excludes: &'a [String],
    /// By the binary name of a class: that class, if it is in the sources, and its subclasses.
    descendants: HashMap<&'a str, Vec<usize>>,
    /// By the binary name of a class: the methods that return it, or a subclass.
    returning: HashMap<&'a str, Vec<MethodId>>,
    overriders: HashMap<MethodId, Vec<MethodId>>,
    /// The classes with static state, by their simple names.
    stateful: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(
        program: &'a Program,
        contracts: &'a Contracts,
        options: &'a Options,
        chosen: BTreeSet<MethodId>,
    ) -> Self {
        let mut catalogue = Self {
            program,
            contracts,
            chosen,
            excludes: &options.excludes,
            descendants: HashMap::new(),
            returning: HashMap::new(),
            overriders: HashMap::new(),
            stateful: HashMap::new(),
        };
        let names = |class: &'a Class| class.supertypes.iter().chain([&class.binary_name]);
        for (index, class) in program.classes.iter().enumerate() {
            for name in names(class) {
                catalogue.descendants.entry(name).or_default().push(index);
            }
            if has_static_state(class) {
                catalogue.stateful.entry(class.simple_name()).or_default().push(index);
            }
        }
        for id in program.methods() {
            let returned = program.class_of(&program.method(id).result.generic);
            for name in returned.into_iter().flat_map(|class| names(&program.classes[class])) {
                catalogue.returning.entry(name).or_default().push(id);
            }
            for overridden in program.overridden(id).flatten() {
                catalogue.overriders.entry(overridden).or_default().push(id);
            }
        }
        catalogue
    }

    pub fn descendants(&self, ty: &Generic) -> &[usize] {
        let name = ty.class().map_or("", |class| &class.binary_name);
        self.descendants.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn returning(&self, ty: &Generic) -> &[MethodId] {
        let name = ty.class().map_or("", |class| &class.binary_name);
        self.returning.get(name).map_or(&[], Vec::as_slice)
    }

    /// A class and its supertypes in the sources.
    pub fn family(&self, class: usize) -> impl Iterator<Item = usize> {
        let supertypes = self.program.classes[class].supertypes.iter();
        std::iter::once(class).chain(supertypes.filter_map(|name| self.program.class_index(name)))
    }

    /// The instance methods that a class declares or inherits.
    pub fn instance_methods(&self, class: usize) -> impl Iterator<Item = MethodId> {
        let program = self.program;
        let all = move || self.family(class).flat_map(|class| program.methods_of(class));
        let overridden: HashSet<_> =
            all().flat_map(|id| program.overridden(id).flatten()).collect();
        all().filter(move |&id| {
            let method = program.method(id);
            !(method.is_static() || method.is_constructor() || overridden.contains(&id))
        })
    }

    /// The classes that override a method, or inherit an override.
    pub fn overriding_classes(&self, id: MethodId) -> BTreeSet<usize> {
        let overriders = self.overriders.get(&id).into_iter().flatten();
        let classes = overriders.map(|other| &self.program.classes[other.class].ty.generic);
        classes.flat_map(|class| self.descendants(class)).copied().collect()
    }

    /// Whether arguments of other types could choose another method of the same name.
    pub fn is_overloaded(&self, id: MethodId) -> bool {
        let (program, method) = (self.program, self.program.method(id));
        let below = self.descendants(&program.classes[id.class].ty.generic).iter().copied();
        let classes = self.family(id.class).chain(below);
        let rivals = classes.filter(|&class| class == id.class || !method.is_constructor());
        rivals.flat_map(|class| program.methods_of(class)).any(|other| {
            let rival = program.method(other);
            rival.name == method.name
                && rival.parameters.len() == method.parameters.len()
                && !program.lineage(id).any(|own| own == other)
                && !program.lineage(other).any(|its| its == id)
        })
    }

    /// Whether a method may be called as a *helper*: only to bring an object, or a class, into a
    /// state.
    pub fn may_help(&self, id: MethodId) -> bool {
        let method = self.program.method(id);
        (method.span.is_some() || method.origin != Origin::Source)
            && !["main", "toString", "hashCode", "equals", "canEqual"]
                .contains(&method.name.as_str())
            && !self.is_excluded(id)
    }

    pub fn is_excluded(&self, id: MethodId) -> bool {
        let matches = |each: &String| pattern::matches_method(each, &self.program.display_name(id));
        self.excludes.iter().any(matches)
    }

    /// The classes with static state that a class extends, or that its file names.
    pub fn state_holders(&self, class: usize) -> BTreeSet<usize> {
        if self.stateful.is_empty() {
            return BTreeSet::new();
        }
        let text = &self.program.file_of(class).text;
        let words = text.split(|c: char| !(c.is_alphanumeric() || "_$".contains(c)));
        let named = words.filter_map(|word| self.stateful.get(word)).flatten().copied();
        let inherited =
            self.family(class).filter(|&other| has_static_state(&self.program.classes[other]));
        named.chain(inherited).collect()
    }

    /// The package from which the unit of a class makes its calls.
    pub fn calling_package(&self, class: usize) -> &'a str {
        let program = self.program;
        let mut targets = program.methods_of(class).filter(|id| self.chosen.contains(id));
        // A library is called as its users can call it, unless a target is only open to its own
        // package.
        if program.classes[class].is_class_file() && targets.all(|id| program.is_public_api(id)) {
            ELSEWHERE
        } else {
            program.package_of(class)
        }
    }

    /// Whether code in a package can name a class.
    pub fn is_visible(&self, class: usize, package: &str) -> bool {
        self.program.is_nameable(class)
            && (self.program.package_of(class) == package || self.program.is_public(class))
    }

    /// As in `pkg.Ledger#withdraw(I)`. Stored inputs hold its hash.
    pub fn signature_text(&self, id: MethodId) -> String {
        let method = self.program.method(id);
        let parameters = method.descriptor.split_inclusive(')').next().unwrap_or_default();
        format!("{}#{}{parameters}", self.program.classes[id.class].binary_name, method.name)
    }
}

/// Whether a class has a field that outlasts a call and might change.
fn has_static_state(class: &Class) -> bool {
    class.fields.iter().any(|field| {
        let is_mutable = match field.ty.shape {
            Shape::Array { .. } => true,
            Shape::Object => !IMMUTABLE.iter().any(|name| field.erased.starts_with(name)),
            _ => false,
        };
        (field.modifiers.has("static") || class.kind == ClassKind::Enum)
            && (is_mutable || !field.modifiers.has("final"))
    })
}
