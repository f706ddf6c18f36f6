//! A unit while it is planned: the callables that it may come to have.

use super::catalogue::Catalogue;
use super::schemas::{Role, Schemas};
use super::scope::{Scope, is_captured};
use super::{fields, hidden, stubs, vetting};
use crate::contract::Declaration;
use crate::contract::source::laws;
use crate::input::{Callable, Form, Schema, jdk};
use crate::java::{Bindings, ClassKind, Generic, MethodId, Primitive, Variable};
use crate::note::plan::{Obstacle, Unbuildable};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

/// A parameter whose type is nested deeper gets no value. A generic method can ask for ever deeper
/// types.
const DEEPEST_TYPE: usize = 6;

/// The largest `int` that a library is given where it may allocate that much.
const LARGEST_SIZE: i64 = 4096;

pub struct Draft<'a> {
    pub scope: Scope<'a>,
    /// The class that the unit is for.
    pub class: usize,
    /// False while a method is tried as a unit of its own.
    pub is_for_class: bool,
    pub entries: Vec<Entry>,
    /// The entries that the unit is there to test.
    pub subjects: Vec<usize>,
    /// The entries that change static state.
    pub static_helpers: Vec<usize>,
    /// The entries that work on objects of hidden classes, which the subjects return.
    pub views: Vec<usize>,
    pub schemas: Schemas<'a>,
    by_identity: HashMap<String, usize>,
}

pub struct Entry {
    /// The callable's signature, with the types chosen for its type variables.
    pub identity: String,
    pub callable: Callable,
    pub result: Option<Generic>,
}

impl<'a> Draft<'a> {
    pub fn new(catalogue: &'a Catalogue<'a>, class: usize, is_for_class: bool) -> Self {
        let scope = Scope { catalogue, package: catalogue.calling_package(class) };
        Self {
            scope,
            class,
            is_for_class,
            entries: Vec::new(),
            subjects: Vec::new(),
            static_helpers: Vec::new(),
            views: Vec::new(),
            schemas: Schemas::new(scope, class),
            by_identity: HashMap::new(),
        }
    }

    /// Adds a method that the unit's class declares or inherits.
    pub fn add_subject(&mut self, id: MethodId) -> Result<(), Obstacle> {
        let (catalogue, program) = (self.scope.catalogue, self.scope.catalogue.program);
        let (class, method) = (&program.classes[self.class], program.method(id));
        let hints = Bindings::new();
        let entries = if method.is_static() {
            vec![self.add(id, &Generic::Other, &hints)?]
        } else if !catalogue.is_visible(self.class, self.scope.package) {
            hidden::add_subject(self, id)?
        } else {
            let plain = self.scope.plain_instance(self.class, &hints)?;
            if !method.is_constructor() {
                let (first, others) =
                    (self.add(id, &plain, &hints), self.scope.instances(self.class, &hints));
                let others = others.iter().filter(|it| **it != plain);
                let others: Vec<_> =
                    others.filter_map(|it| self.add(id, it, &hints).ok()).collect();
                if others.is_empty() {
                    vec![first?]
                } else {
                    first.into_iter().chain(others).collect()
                }
            } else if class.modifiers.has("abstract") {
                let class = class.simple_name().to_owned();
                self.stubs_calling(id, &plain)
                    .ok_or(Obstacle::NoReceiver { class, reason: Unbuildable::Abstract })?
            } else {
                vec![self.add(id, &plain, &hints)?]
            }
        };
        self.subjects.extend(entries);
        Ok(())
    }

    /// The stubs that call a constructor of an abstract class. None if that has subclasses of its
    /// own, which know what its methods must answer.
    fn stubs_calling(&mut self, constructor: MethodId, ty: &Generic) -> Option<Vec<usize>> {
        let pool = self.schemas.receiver(ty, Role::Receiver(BTreeSet::new())).ok()?.pool?;
        let catalogue = self.scope.catalogue;
        let is_concrete =
            |&heir: &usize| !catalogue.program.classes[heir].modifiers.has("abstract");
        if catalogue.program.classes[self.class].is_class_file()
            || !catalogue.descendants(ty).iter().any(is_concrete)
        {
            stubs::supply(self, pool);
            self.schemas.level = 0;
        }
        let mut stubs = self.schemas.wanted[pool].producers.clone();
        stubs.retain(|&entry| self.entries[entry].callable.method == constructor);
        stubs.pop().map(|stub| vec![stub])
    }

    /// Adds the methods and the assignments that may change the static state of a class.
    pub fn add_static_helpers(&mut self, class: usize) {
        let program = self.scope.catalogue.program;
        let is_enum = program.classes[class].kind == ClassKind::Enum;
        self.schemas.level = 1;
        for id in program.methods_of(class).filter(|&id| self.scope.catalogue.may_help(id)) {
            if program.method(id).is_static() || is_enum {
                let entry = self.add(id, &program.classes[class].ty.generic, &Bindings::new());
                self.static_helpers
                    .extend(entry.ok().filter(|entry| !self.subjects.contains(entry)));
            }
        }
        let assignments = fields::add_assignments(self, class, None);
        self.static_helpers.extend(assignments);
    }

    /// Adds a callable, and gives its entry. `owner` is the type of the receiver, or of the new
    /// object. `hints` suggests types for the method's own type variables.
    pub fn add(
        &mut self,
        id: MethodId,
        owner: &Generic,
        hints: &Bindings,
    ) -> Result<usize, Obstacle> {
        let (catalogue, program) = (self.scope.catalogue, self.scope.catalogue.program);
        let method = program.method(id);
        let is_instance = !method.is_static() && !method.is_constructor();
        let is_seen = catalogue.is_visible(id.class, self.scope.package);
        let is_inherited = is_instance
            && !program.is_library(id.class)
            && program.class_of(owner).is_some_and(|it| it != id.class)
            && self.scope.can_name(owner);
        if !program.is_open_to(id.class, &method.modifiers, self.scope.package)
            || !(is_seen || is_inherited)
        {
            return Err(Obstacle::HiddenClass);
        }
        let is_abstract = program.classes[id.class].modifiers.has("abstract") && method.has_body();
        let role = match catalogue.overriding_classes(id) {
            _ if program.is_library(id.class) && program.class_of(owner).is_none() => {
                Role::OfLibrary
            }
            barred if barred.is_empty() && !(is_abstract && id.class == self.class) => Role::Any,
            barred => Role::Receiver(barred),
        };
        let is_on_other = is_instance && (program.is_library(id.class) || !is_seen);
        let bindings = self.scope.bindings(id, owner, hints)?;
        self.add_use(&Use { id, declared: id, owner, role, is_on_other, bindings })
    }

    /// Adds a method of the unit's hidden class. `declared` is the one that the face has, if known.
    pub fn add_hidden(
        &mut self,
        id: MethodId,
        declared: Option<MethodId>,
        face: &Generic,
        mut bindings: Bindings,
    ) -> Result<usize, Obstacle> {
        let types = self.scope.catalogue.program.method(id).parameters.iter();
        self.scope.bind_variables(
            types.map(|it| &it.ty.generic),
            &Bindings::new(),
            &mut bindings,
        )?;
        let (declared, role) = (declared.unwrap_or(id), Role::Hidden(self.class));
        self.add_use(&Use { id, declared, owner: face, role, is_on_other: true, bindings })
    }

    /// Adds a method that is called on what the program returns, if that is an object of its own.
    pub fn add_view(
        &mut self,
        id: MethodId,
        face: &Generic,
        is_tested: bool,
    ) -> Result<usize, Obstacle> {
        let (catalogue, program) = (self.scope.catalogue, self.scope.catalogue.program);
        if !program.is_open_to(id.class, &program.method(id).modifiers, self.scope.package)
            || !catalogue.is_visible(id.class, self.scope.package)
        {
            return Err(Obstacle::HiddenClass);
        }
        let bindings = self.scope.bindings(id, face, &Bindings::new())?;
        let entry = self.add_use(&Use {
            id,
            declared: id,
            owner: face,
            role: Role::View,
            is_on_other: true,
            bindings,
        })?;
        self.entries[entry].callable.is_target |= is_tested;
        Ok(entry)
    }

    fn add_use(&mut self, used: &Use<'_>) -> Result<usize, Obstacle> {
        let (catalogue, program) = (self.scope.catalogue, self.scope.catalogue.program);
        let Use { id, declared, owner, ref role, is_on_other, ref bindings } = *used;
        let (class, method) = (&program.classes[id.class], program.method(id));
        let mut identity = catalogue.signature_text(id);
        for (name, ty) in bindings {
            write!(identity, " {name}={}", ty.text()).expect("a string takes any text");
        }
        if is_on_other {
            let view = if *role == Role::View { "a view of " } else { "" };
            write!(identity, " on {view}{}", owner.text()).expect("a string takes any text");
        }
        if let Some(&known) = self.by_identity.get(&identity) {
            return Ok(known);
        }

        let outer = owner.class().and_then(|class| class.outer.as_deref());
        let fixture = catalogue.is_test(id).then(|| catalogue.tests.fixture(id)).transpose()?;
        let test_instance = fixture.as_ref().and_then(|fixture| fixture.receiver());
        let (form, receiver) = match outer {
            _ if test_instance.is_some() => (Form::Instance, test_instance.map(Ok)),
            Some(outer) if method.is_constructor() => {
                (Form::InnerConstructor, Some(self.schemas.receiver(outer, Role::Any)))
            }
            _ if method.is_constructor() => (Form::Constructor, None),
            _ if method.is_static() => (Form::Static, None),
            _ => (Form::Instance, Some(self.schemas.receiver(owner, role.clone()))),
        };
        let receiver = receiver.transpose()?.map(|schema| ("this".to_owned(), schema));
        let (operand_names, operands) =
            receiver.into_iter().chain(self.parameters(id, bindings)?).unzip();
        let result = if method.is_constructor() {
            Some(owner.clone())
        } else if declared == id {
            self.scope.usable_result(id, bindings)
        } else {
            self.scope.result(declared, owner, bindings)
        };
        let callable = Callable {
            operands,
            operand_names,
            result: result.as_ref().map(Generic::text),
            is_generic: !class.ty.generic.arguments().is_empty(),
            is_overloaded: catalogue.is_overloaded(id),
            is_target: catalogue.chosen.contains(&id),
            needs_own_receiver: *role == Role::View,
            law: laws::law_method(catalogue.contracts, program, id),
            fixture,
            ..Callable::driver(id, form, &class.name, &method.name)
        };
        Ok(self.insert(Entry { identity, callable, result }))
    }

    /// The name and the schema of each parameter of a method.
    pub fn parameters(
        &mut self,
        id: MethodId,
        bindings: &Bindings,
    ) -> Result<Vec<(String, Schema)>, Obstacle> {
        let (catalogue, program) = (self.scope.catalogue, self.scope.catalogue.program);
        let method = program.method(id);
        let is_bounded = program.is_library(id.class) && vetting::may_allocate(method);
        // A jar's class that is not under test is as good as a library.
        let is_aside =
            program.classes[id.class].is_class_file() && !catalogue.has_targets(id.class);
        let operand = |(index, parameter): (usize, &Variable)| {
            let ty = parameter.ty.generic.substitute(bindings);
            let nullable = catalogue.contracts.nullable(Declaration::Parameter(id, index));
            // Only null could be passed for a type that a wildcard of the receiver stands for.
            let is_possible =
                ty.depth() <= DEEPEST_TYPE && !is_captured(&parameter.ty.generic, bindings);
            let schema = is_possible.then(|| self.schemas.schema(&ty, nullable)).flatten();
            let mut schema = schema.ok_or_else(|| no_value_for(parameter, None))?;
            let is_size = is_bounded || (is_aside && vetting::names_size(method, parameter));
            if is_size && ty == Generic::Primitive(Primitive::Int) {
                schema.range = Some((-LARGEST_SIZE, LARGEST_SIZE));
            }
            let is_told = ty.raw_text() == parameter.erased;
            Ok((
                parameter.name.clone(),
                if is_told { schema } else { schema.naming(&ty.runtime_name()) },
            ))
        };
        method.parameters.iter().enumerate().map(operand).collect()
    }

    /// Adds an entry unless the draft has it, and gives its index.
    pub fn insert(&mut self, entry: Entry) -> usize {
        *self.by_identity.entry(entry.identity.clone()).or_insert_with(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        })
    }

    /// Whether the result of an entry fits a pool.
    pub fn gives(&self, entry: usize, pool: usize) -> bool {
        let Entry { callable, result, .. } = &self.entries[entry];
        let Some(result) = result else { return false };
        match &self.schemas.wanted[pool].role {
            Role::Any | Role::Receiver(_) if callable.form == Form::Stub => {
                self.scope.catalogue.program.is_subtype(result, &self.schemas.wanted[pool].ty)
                    && !self.schemas.wanted[pool].ty.is_named("java.lang.Object")
            }
            _ => callable.form != Form::Stub && self.fits(result, callable.method, pool),
        }
    }

    /// Whether what a method returns fits a pool.
    pub fn fits(&self, result: &Generic, giver: MethodId, pool: usize) -> bool {
        let (program, wanted) = (self.scope.catalogue.program, &self.schemas.wanted[pool]);
        let (Some(class), Some(of)) = (result.class(), wanted.ty.class()) else {
            return *result == wanted.ty;
        };
        let own = program.class_of(result);
        let is_suited = match &wanted.role {
            Role::Hidden(_) | Role::View => {
                !program.is_library(giver.class) || wanted.role == Role::View
            }
            Role::OfLibrary => program.is_library(giver.class),
            role if own.is_some() => own.is_some_and(|class| !role.bars(class)),
            _ if class.binary_name == "java.lang.String" => {
                ["java.lang.String", "java.lang.CharSequence"].contains(&&*of.binary_name)
            }
            _ => jdk::may_pass_on(&class.binary_name) && of.binary_name != "java.lang.Object",
        };
        // The names are compared first, since a large unit asks this a million times.
        let may_extend = || match program.own_or_library_class(result) {
            Some(known) => program.classes[known].supertypes.contains(&of.binary_name),
            None => true,
        };
        is_suited
            && (class.binary_name == of.binary_name
                || of.binary_name == "java.lang.Object"
                || may_extend())
            && program.is_subtype(result, &wanted.ty)
    }
}

/// One way to call a method.
struct Use<'u> {
    id: MethodId,
    /// The declaration that javac would see.
    declared: MethodId,
    owner: &'u Generic,
    role: Role,
    /// Whether the receiver's type is needed to tell this use from others of the method.
    is_on_other: bool,
    bindings: Bindings,
}

pub fn no_value_for(parameter: &Variable, lacking: Option<&Generic>) -> Obstacle {
    let (ty, lacking) = (parameter.ty.text.clone(), lacking.map(Generic::text));
    Obstacle::NoValue { ty, parameter: parameter.name.clone(), lacking }
}
