//! A unit while it is planned: the callables that it may come to have.

use super::catalogue::Catalogue;
use super::schemas::Schemas;
use super::scope::Scope;
use crate::input::{Callable, Form, Schema};
use crate::java::{Bindings, ClassKind, Generic, MethodId, Variable};
use crate::note::plan::{Obstacle, Unbuildable};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

/// A parameter whose type is nested deeper gets no value. A generic method can ask for ever deeper
/// types.
const DEEPEST_TYPE: usize = 6;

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
            schemas: Schemas::new(scope),
            by_identity: HashMap::new(),
        }
    }

    /// Adds a method that the unit's class declares or inherits.
    pub fn add_subject(&mut self, id: MethodId) -> Result<(), Obstacle> {
        let program = self.scope.catalogue.program;
        let (class, method) = (&program.classes[self.class], program.method(id));
        if method.is_constructor() && class.modifiers.has("abstract") {
            let class = class.simple_name().to_owned();
            return Err(Obstacle::NoReceiver { class, reason: Unbuildable::Abstract });
        }
        let hints = Bindings::new();
        let owner = if method.is_static() {
            Generic::Other
        } else {
            self.scope.plain_instance(self.class, &hints)?
        };
        let entry = self.add(id, &owner, &hints)?;
        self.subjects.push(entry);
        Ok(())
    }

    /// Adds the methods that may change the static state of a class.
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
        let (class, method) = (&program.classes[id.class], program.method(id));
        let is_open = catalogue.program.package_of(id.class) == self.scope.package
            || method.modifiers.has("public");
        if method.is_private() || !is_open || !catalogue.is_visible(id.class, self.scope.package) {
            return Err(Obstacle::HiddenClass);
        }
        let bindings = self.scope.bindings(id, owner, hints)?;
        let mut identity = catalogue.signature_text(id);
        for (name, ty) in &bindings {
            write!(identity, " {name}={}", ty.text()).expect("a string takes any text");
        }
        if let Some(&known) = self.by_identity.get(&identity) {
            return Ok(known);
        }

        let outer = owner.class().and_then(|class| class.outer.as_deref());
        let (form, receiver) = match outer {
            Some(outer) if method.is_constructor() => {
                (Form::InnerConstructor, Some(self.schemas.receiver(outer, BTreeSet::new())))
            }
            _ if method.is_constructor() => (Form::Constructor, None),
            _ if method.is_static() => (Form::Static, None),
            _ => (
                Form::Instance,
                Some(self.schemas.receiver(owner, catalogue.overriding_classes(id))),
            ),
        };
        let mut operands: Vec<Schema> = receiver.transpose()?.into_iter().collect();
        let mut operand_names = vec!["this".to_owned(); operands.len()];
        for (index, parameter) in method.parameters.iter().enumerate() {
            let ty = parameter.ty.generic.substitute(&bindings);
            let nullable = catalogue.contracts.nullable_levels(program, id, index);
            let schema =
                (ty.depth() <= DEEPEST_TYPE).then(|| self.schemas.schema(&ty, &nullable)).flatten();
            let schema = schema.ok_or_else(|| no_value_for(parameter))?;
            let is_told = ty.raw_text() == parameter.erased;
            operands.push(if is_told { schema } else { schema.naming(&ty.runtime_name()) });
            operand_names.push(parameter.name.clone());
        }
        let result = if method.is_constructor() {
            Some(owner.clone())
        } else {
            Some(method.result.generic.substitute(&bindings))
                .filter(|ty| self.scope.is_usable(id, ty))
        };
        let callable = Callable {
            index: 0,
            method: id,
            signature: 0,
            form,
            class: class.name.clone(),
            name: method.name.clone(),
            operands,
            operand_names,
            result: result.as_ref().map(Generic::text),
            is_generic: class.ty.generic.class().is_some_and(|own| !own.arguments.is_empty()),
            is_overloaded: catalogue.is_overloaded(id),
            is_target: catalogue.chosen.contains(&id),
        };
        self.by_identity.insert(identity.clone(), self.entries.len());
        self.entries.push(Entry { identity, callable, result });
        Ok(self.entries.len() - 1)
    }

    /// Whether the result of an entry fits a pool.
    pub fn gives(&self, entry: usize, pool: usize) -> bool {
        let (program, wanted) = (self.scope.catalogue.program, &self.schemas.wanted[pool]);
        self.entries[entry].result.as_ref().is_some_and(|result| match program.class_of(result) {
            Some(class) => {
                !wanted.barred.contains(&class) && program.is_subtype(result, &wanted.ty)
            }
            None => *result == wanted.ty,
        })
    }
}

pub fn no_value_for(parameter: &Variable) -> Obstacle {
    Obstacle::NoValue { ty: parameter.ty.text.clone(), parameter: parameter.name.clone() }
}
