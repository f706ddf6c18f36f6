//! Answers what planning asks about the classes of the program and its libraries, from indices that
//! are built once.

use super::{elements, vetting};
use crate::contract::Contracts;
use crate::java::{Bindings, Class, ClassKind, Generic, MethodId, Origin, Program, Shape};
use crate::project::Options;
use crate::project::target::pattern;
use crate::project::target::test_code::TestCode;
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
    pub tests: &'a TestCode<'a>,
    /// The targets.
    pub chosen: BTreeSet<MethodId>,
    pub tries_any_state: bool,
    /// Whether a raw list holds any `Object`, and not only integers, and an `Object` may be a `Double`.
    /// More casts then fail, which is harmless only where an exception is no finding.
    pub mixes_types: bool,
    excludes: &'a [String],
    /// By the binary name of a class: that class, if it is known, and its subclasses.
    descendants: HashMap<&'a str, Vec<usize>>,
    /// By the binary name of a class: the methods that return it, or a subclass, in ascending order.
    returning: HashMap<&'a str, Vec<MethodId>>,
    /// The same for the methods that return a container of it, such as a list or an iterator.
    returning_many: HashMap<&'a str, Vec<MethodId>>,
    /// The same for static final fields, each with its class and its index there.
    constants: HashMap<&'a str, Vec<(usize, usize)>>,
    overriders: HashMap<MethodId, Vec<MethodId>>,
    /// The classes with static state, by their simple names.
    stateful: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(
        (program, tests): (&'a Program, &'a TestCode<'a>),
        contracts: &'a Contracts,
        options: &'a Options,
        chosen: BTreeSet<MethodId>,
    ) -> Self {
        let mut catalogue = Self {
            program,
            contracts,
            tests,
            chosen,
            tries_any_state: options.tries_any_state,
            mixes_types: options.old.is_some(),
            excludes: &options.excludes,
            descendants: HashMap::new(),
            returning: HashMap::new(),
            returning_many: HashMap::new(),
            constants: HashMap::new(),
            overriders: HashMap::new(),
            stateful: HashMap::new(),
        };
        let names = |class: &'a Class| class.supertypes.iter().chain([&class.binary_name]);
        let names_of = |ty: &'a Generic| {
            let known = program.own_or_library_class(ty).map(|class| &program.classes[class]);
            let above = known.into_iter().flat_map(|class| &class.supertypes);
            above.chain(ty.class().map(|class| &class.binary_name))
        };
        for index in program.own_and_library_classes() {
            let class = &program.classes[index];
            for name in names(class) {
                catalogue.descendants.entry(name).or_default().push(index);
            }
            if !program.is_library(index) && has_static_state(class) {
                catalogue.stateful.entry(class.simple_name()).or_default().push(index);
            }
            for id in program.methods_of(index) {
                for name in names_of(&program.method(id).result.generic) {
                    catalogue.returning.entry(name).or_default().push(id);
                }
            }
            for (at, field) in class.fields.iter().enumerate() {
                let is_constant = field.modifiers.has("static") && field.modifiers.has("final");
                for name in names_of(&field.ty.generic).filter(|_| is_constant) {
                    catalogue.constants.entry(name).or_default().push((index, at));
                }
            }
        }
        for id in program.methods() {
            if let Some(name) = elements::class_in_result(program, program.method(id)) {
                catalogue.returning_many.entry(name).or_default().push(id);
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

    pub fn returning_many(&self, ty: &Generic) -> &[MethodId] {
        let name = ty.class().map_or("", |class| &class.binary_name);
        self.returning_many.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn constants(&self, ty: &Generic) -> &[(usize, usize)] {
        let name = ty.class().map_or("", |class| &class.binary_name);
        self.constants.get(name).map_or(&[], Vec::as_slice)
    }

    /// A class and those of its supertypes that are known.
    pub fn family(&self, class: usize) -> impl Iterator<Item = usize> {
        let supertypes = self.program.classes[class].supertypes.iter();
        std::iter::once(class)
            .chain(supertypes.filter_map(|name| self.program.own_or_library_index(name)))
    }

    /// The instance methods that a class declares or inherits.
    pub fn instance_methods(&self, class: usize) -> impl Iterator<Item = MethodId> {
        let program = self.program;
        let all = move || self.family(class).flat_map(|class| program.methods_of(class));
        let overridden: HashSet<_> =
            all().flat_map(|id| program.own_or_library_overridden(id)).collect();
        all().filter(move |&id| {
            let method = program.method(id);
            !(method.is_static() || method.is_constructor() || overridden.contains(&id))
        })
    }

    /// The methods that a subclass must implement. Those that one method would implement, since
    /// unrelated interfaces declare them alike, stand together.
    pub fn abstract_methods(&self, class: usize) -> Vec<Vec<MethodId>> {
        let program = self.program;
        let own = &program.classes[class].ty.generic;
        let key = |id: MethodId| {
            let mut bindings = Bindings::new();
            let declared = &program.classes[id.class];
            if let Some(view) = program.view_as(own, &declared.binary_name) {
                declared.ty.generic.unify(&view, &mut bindings);
            }
            let types = program.method(id).parameters.iter();
            let erased: String =
                types.map(|it| it.ty.generic.substitute(&bindings).descriptor()).collect();
            (&*program.method(id).name, erased)
        };
        let is_in_interface =
            |id: &MethodId| program.classes[id.class].kind == ClassKind::Interface;
        let (open, done): (Vec<_>, Vec<_>) = self
            .instance_methods(class)
            .partition(|&id| program.method(id).modifiers.has("abstract"));
        let is_done = |&id: &MethodId| {
            let method = program.method(id);
            let of_object =
                ["equals(Ljava/lang/Object;)Z", "hashCode()I", "toString()Ljava/lang/String;"];
            let mut rivals = done.iter().filter(|it| program.method(**it).name == method.name);
            is_in_interface(&id)
                && (of_object.contains(&&*format!("{}{}", method.name, method.descriptor))
                    || rivals.any(|&it| !is_in_interface(&it) && key(it) == key(id)))
        };
        let mut groups: Vec<Vec<MethodId>> = Vec::new();
        for id in open.iter().copied().filter(|id| !is_done(id)) {
            let is_alike = |it: MethodId| {
                program.method(it).name == program.method(id).name && key(it) == key(id)
            };
            match groups.iter_mut().find(|group| is_alike(group[0])) {
                Some(group) => group.push(id),
                None => groups.push(vec![id]),
            }
        }
        groups
    }

    /// Lower for a method that is easier to call: by its objects, and then by all its parameters.
    pub fn awkwardness(&self, id: MethodId) -> (usize, usize) {
        let parameters = &self.program.method(id).parameters;
        let needs_object = |ty: &Generic| {
            ty.any(&|part| part.class().is_some() && !super::schemas::has_only_plain_values(part))
        };
        (parameters.iter().filter(|it| needs_object(&it.ty.generic)).count(), parameters.len())
    }

    /// Whether a class has a factory that takes a text, and so may read what its `toString` writes.
    pub fn has_parser(&self, class: usize) -> bool {
        let class = &self.program.classes[class];
        class.methods.iter().any(|method| {
            let is_text =
                |name: &str| ["java.lang.String", "java.lang.CharSequence"].contains(&name);
            method.is_static()
                && method.result.generic.is_named(&class.binary_name)
                && matches!(&method.parameters[..], [only] if is_text(&only.erased))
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
                && other != id
                && !program.own_or_library_overridden(id).any(|own| own == other)
                && !program.own_or_library_overridden(other).any(|its| its == id)
        })
    }

    /// Whether a method may be called as a *helper*: only to bring an object, or a class, into a
    /// state.
    pub fn may_help(&self, id: MethodId) -> bool {
        let method = self.program.method(id);
        if self.program.is_library(id.class) {
            return vetting::may_change_state(&self.program.classes[id.class], method);
        }
        (method.span.is_some() || method.origin != Origin::Source)
            && !["main", "toString", "hashCode", "equals", "canEqual"]
                .contains(&method.name.as_str())
            && !self.is_excluded(id)
    }

    pub fn has_targets(&self, class: usize) -> bool {
        self.program.methods_of(class).any(|id| self.chosen.contains(&id))
    }

    /// Whether a method needs a fixture, or is a framework's to call.
    pub fn is_test(&self, id: MethodId) -> bool {
        self.tests.is_called_by_framework(id)
            || (self.chosen.contains(&id) && self.tests.needs_fixture(id))
    }

    /// Whether a method may not serve the calls of others.
    pub fn is_excluded(&self, id: MethodId) -> bool {
        let matches = |each: &String| pattern::matches_method(each, &self.program.display_name(id));
        self.excludes.iter().any(matches) || self.is_test(id)
    }

    /// The classes with static state that a class extends, or that its file names.
    pub fn state_holders(&self, class: usize) -> BTreeSet<usize> {
        if self.stateful.is_empty() {
            return BTreeSet::new();
        }
        let text = &self.program.file_of(class).text;
        let words = text.split(|c: char| !(c.is_alphanumeric() || "_$".contains(c)));
        let named = words.filter_map(|word| self.stateful.get(word)).flatten().copied();
        let inherited = self.program.with_supertypes(class);
        let inherited = inherited.filter(|&other| has_static_state(&self.program.classes[other]));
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
