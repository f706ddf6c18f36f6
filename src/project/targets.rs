//! Which methods are fuzzed, how each can be called, and which share a corpus.

use super::{Options, pattern};
use crate::error::setup_error;
use crate::hash::stable_hash;
use crate::java::{ClassKind, Method, MethodId, Nesting, Program};
use crate::jml::Contracts;
use crate::note::{Note, NoteKind};
use crate::value::{Callable, Dictionary, Form, Menu, Schema};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// Within a unit's folder, AFL's tools look for one folder per fuzzer.
const NODE: &str = "main";

pub struct Target {
    pub method: MethodId,
    pub name: String,
    /// Its callable's index, or why it has none.
    pub callable: Result<usize, String>,
}

/// What is searched with one corpus: a method of plain values, or a class.
pub struct Unit {
    /// Plain enough for a folder or a shell.
    pub name: String,
    /// Where its inputs are saved, within the output folder.
    pub folder: PathBuf,
    pub menu: Menu,
    pub dictionary: Dictionary,
}

impl Unit {
    pub(super) fn plain_name(name: &str) -> String {
        name.chars()
            .take(48)
            .map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' })
            .collect()
    }
}

pub struct Targets {
    pub all: Vec<Target>,
    pub callables: Vec<Arc<Callable>>,
    pub units: Vec<Unit>,
    /// Whether the user has left some targets out.
    pub is_narrowed: bool,
}

impl Targets {
    pub fn select(program: &Program, contracts: &Contracts, options: &Options) -> Result<Self> {
        if let Some(driver) = &options.layout.driver {
            return Self::of_driver(program, driver, options.max_len);
        }
        let named = chosen(program, options)?;
        let mut planner = Planner {
            program,
            contracts,
            max_len: options.max_len,
            chosen: named.keys().copied().collect(),
            by_method: BTreeMap::new(),
            signatures: HashSet::new(),
            units: Vec::new(),
        };
        for class in 0..program.classes.len() {
            planner.plan_class(class);
        }
        let target = |(method, name)| {
            let callable = planner.by_method.get(&method).map(|callable| callable.index);
            Target { method, name, callable: callable.ok_or_else(|| planner.why_skipped(method)) }
        };
        let all = named.into_iter().map(target).collect();
        let mut callables: Vec<_> = planner.by_method.into_values().collect();
        callables.sort_by_key(|callable| callable.index);
        Ok(Self {
            all,
            callables,
            units: planner.units,
            is_narrowed: !options.targets.is_empty() || !options.excludes.is_empty(),
        })
    }

    /// The size of the largest encoded input.
    pub fn max_input_bytes(&self, options: &Options) -> usize {
        Menu::max_bytes_for(options.max_len)
    }

    pub fn notes<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = Note> + 'a {
        self.all.iter().filter_map(|target| {
            let message = format!("{}: {}", target.name, target.callable.as_ref().err()?);
            Some(Note::new(NoteKind::Skipped, Some(program.location_of(target.method)), message))
        })
    }
}

fn is_main(method: &Method) -> bool {
    method.name == "main" && matches!(method.descriptor.as_str(), "([Ljava/lang/String;)V" | "()V")
}

/// The written, non-private methods and constructors that the patterns choose.
fn chosen(program: &Program, options: &Options) -> Result<BTreeMap<MethodId, String>> {
    let is_candidate = |&id: &MethodId| {
        let method = program.method(id);
        // The body of an enum constant is reached through the enum's method.
        let in_constant = program
            .overridden(id)
            .flatten()
            .any(|other| program.classes[other.class].kind == ClassKind::Enum);
        method.span.is_some()
            && program.has_code(id)
            && !method.is_private()
            && !is_main(method)
            && !in_constant
    };
    let mut named: BTreeMap<_, _> =
        program.methods().filter(is_candidate).map(|id| (id, program.display_name(id))).collect();
    if named.is_empty() {
        let help = "jmlfuzz calls the methods and constructors that are not private, except `main`";
        return Err(setup_error("the sources hold no method to fuzz", help));
    }
    for wanted in &options.targets {
        if !named.values().any(|name| pattern::matches_method(wanted, name)) {
            let help = match pattern::nearest(wanted, named.values().map(String::as_str))[..] {
                [] => "`jmlfuzz list` shows the targets; private methods and `main` are none"
                    .to_owned(),
                ref near => format!("did you mean {}?", near.join(" or ")),
            };
            return Err(setup_error(format!("--target {wanted} matches no target"), help));
        }
    }
    let any = |patterns: &[String], name: &str| {
        patterns.iter().any(|pattern| pattern::matches_method(pattern, name))
    };
    named.retain(|_, name| {
        (options.targets.is_empty() || any(&options.targets, name)) && !any(&options.excludes, name)
    });
    if named.is_empty() {
        return Err(setup_error(
            "--exclude leaves no target",
            "narrow the pattern; `jmlfuzz list` shows the targets",
        ));
    }
    Ok(named)
}

struct Planner<'a> {
    program: &'a Program,
    contracts: &'a Contracts,
    max_len: usize,
    chosen: BTreeSet<MethodId>,
    by_method: BTreeMap<MethodId, Arc<Callable>>,
    signatures: HashSet<u32>,
    units: Vec<Unit>,
}

impl Planner<'_> {
    fn plan_class(&mut self, class: usize) {
        let program = self.program;
        let is_fuzzed = |id: &MethodId| self.chosen.contains(id) && self.operands(*id).is_ok();
        let needs_object = |&id: &MethodId| {
            self.form(id) == Form::Instance && program.classes[id.class].kind != ClassKind::Enum
        };
        let (mut on_object, alone): (Vec<_>, Vec<_>) =
            program.methods_of(class).filter(is_fuzzed).partition(needs_object);
        let mut builders = self.builders(class);
        on_object.extend(self.inherited(class).into_iter().filter(is_fuzzed));
        if builders.is_empty() {
            on_object.clear();
        } else if on_object.is_empty() {
            builders.retain(|id| self.chosen.contains(id));
        }

        for id in alone
            .into_iter()
            .filter(|id| !builders.contains(id) && !program.method(*id).is_constructor())
        {
            let name =
                format!("{}.{}", program.classes[class].simple_name(), program.method(id).name);
            self.add_unit(&name, &self.signature_text(id), &[id]);
        }
        if !builders.is_empty() {
            let declared = &program.classes[class];
            self.add_unit(
                declared.simple_name(),
                &declared.binary_name,
                &[builders, on_object].concat(),
            );
        }
    }

    /// The constructors and static factories that can give a receiver.
    fn builders(&self, class: usize) -> Vec<MethodId> {
        self.program
            .methods_of(class)
            .filter(|&id| self.builds(id) && self.operands(id).is_ok())
            .collect()
    }

    fn builds(&self, id: MethodId) -> bool {
        let (class, method) = (&self.program.classes[id.class], self.program.method(id));
        let returns_own =
            method.descriptor.ends_with(&format!(")L{};", class.binary_name.replace('.', "/")));
        let constructs = method.is_constructor() && !class.modifiers.has("abstract");
        !method.is_private()
            && class.kind != ClassKind::Enum
            && (constructs || (method.is_static() && returns_own))
    }

    /// The methods that a class inherits from types which cannot be built themselves.
    fn inherited(&self, class: usize) -> Vec<MethodId> {
        let program = self.program;
        let supertypes: Vec<_> = program.classes[class]
            .supertypes
            .iter()
            .filter_map(|name| program.class_index(name))
            .collect();
        let family = std::iter::once(class)
            .chain(supertypes.iter().copied())
            .flat_map(|class| program.methods_of(class));
        let overridden: HashSet<_> =
            family.flat_map(|id| program.overridden(id).flatten()).collect();
        let unbuildable =
            supertypes.into_iter().filter(|&supertype| self.builders(supertype).is_empty());
        let methods = unbuildable.flat_map(|supertype| program.methods_of(supertype));
        methods.filter(|id| self.form(*id) == Form::Instance && !overridden.contains(id)).collect()
    }

    fn form(&self, id: MethodId) -> Form {
        match self.program.method(id) {
            method if method.is_constructor() => Form::Constructor,
            method if method.is_static() => Form::Static,
            _ => Form::Instance,
        }
    }

    /// The receiver and the parameters, or why there can be no call.
    fn operands(&self, id: MethodId) -> Result<Vec<Schema>, String> {
        let (class, method) = (&self.program.classes[id.class], self.program.method(id));
        if !self.program.is_nameable(id.class) {
            return Err(
                "its class cannot be named from outside; it is checked when other code calls it"
                    .to_owned(),
            );
        }
        if method.is_constructor()
            && class.nesting == Nesting::Member
            && !class.modifiers.has("static")
        {
            return Err("objects of inner classes cannot be built".to_owned());
        }
        let receiver = match (self.form(id), class.kind) {
            (Form::Instance, ClassKind::Enum) => {
                Some(Schema::of(&class.ty, false).ok_or("its enum has no constant")?)
            }
            (Form::Instance, _) => Some(Schema::object(&class.name)),
            _ => None,
        };
        let parameters = method.parameters.iter().enumerate().map(|(index, parameter)| {
            let schema =
                Schema::of(&parameter.ty, self.contracts.is_nullable(self.program, id, index));
            let element = parameter.erased.trim_end_matches("[]");
            let is_hidden = |class: usize| {
                self.program.classes[class].name == element && !self.program.is_nameable(class)
            };
            let mut neighbours = self.program.classes_in(class.file);
            schema.filter(|_| !neighbours.any(is_hidden)).ok_or_else(|| {
                format!("no value can be generated for `{} {}`", parameter.ty.text, parameter.name)
            })
        });
        receiver.map(Ok).into_iter().chain(parameters).collect()
    }

    fn why_skipped(&self, id: MethodId) -> String {
        if let Err(reason) = self.operands(id) {
            return reason;
        }
        let class = &self.program.classes[id.class];
        let blocked = self
            .program
            .methods_of(id.class)
            .filter(|&id| self.builds(id))
            .find_map(|id| self.operands(id).err());
        let reason = match blocked {
            Some(reason) => reason,
            None if class.modifiers.has("abstract") => "it is abstract".to_owned(),
            None => "its constructors are private".to_owned(),
        };
        format!("no {} can be built: {reason}", class.simple_name())
    }

    fn signature_text(&self, id: MethodId) -> String {
        let method = self.program.method(id);
        let parameters = method.descriptor.split_inclusive(')').next().unwrap_or_default();
        format!("{}#{}{parameters}", self.program.classes[id.class].binary_name, method.name)
    }

    fn add_unit(&mut self, name: &str, identity: &str, methods: &[MethodId]) {
        let callables = methods.iter().filter_map(|&id| self.callable(id)).collect();
        let name = format!("{}-{:08x}", Unit::plain_name(name), stable_hash(identity));
        self.units.push(Unit {
            folder: [&name, NODE].iter().collect(),
            name,
            menu: Menu::new(callables, self.max_len),
            dictionary: Dictionary::default(),
        });
    }

    fn callable(&mut self, id: MethodId) -> Option<Arc<Callable>> {
        if !self.by_method.contains_key(&id) {
            let mut signature = stable_hash(&self.signature_text(id));
            while !self.signatures.insert(signature) {
                signature = signature.wrapping_add(1);
            }
            let callable = Callable {
                index: self.by_method.len(),
                method: id,
                signature,
                form: self.form(id),
                class: self.program.classes[id.class].name.clone(),
                name: self.program.method(id).name.clone(),
                operands: self.operands(id).ok()?,
                is_target: self.chosen.contains(&id),
            };
            self.by_method.insert(id, Arc::new(callable));
        }
        self.by_method.get(&id).cloned()
    }
}
