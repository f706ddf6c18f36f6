//! A unit while it is planned: its callables, and the types that they want values of.

use super::catalogue::Catalogue;
use crate::input::{Callable, Form, Schema};
use crate::java::{Bindings, ClassKind, Generic, MethodId, Shape};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

/// A generic method can ask for ever deeper types.
const DEEPEST_TYPE: usize = 6;

pub struct Draft<'a> {
    pub catalogue: &'a Catalogue<'a>,
    /// The class that the unit is for. What is written must compile in its package.
    pub class: usize,
    pub package: &'a str,
    /// False while a method is tried as a unit of its own.
    pub is_for_class: bool,
    pub entries: Vec<Entry>,
    pub subjects: Vec<usize>,
    pub static_helpers: Vec<usize>,
    /// A schema's `place` is an index into these.
    pub wanted: Vec<Wanted>,
    /// How many calls lie between a subject and the operands being planned.
    pub level: usize,
    by_identity: HashMap<String, usize>,
}

pub struct Entry {
    /// Its signature, with the types of its variables.
    pub identity: String,
    pub callable: Callable,
    pub result: Option<Generic>,
}

pub struct Wanted {
    pub ty: Generic,
    /// For a receiver: the classes that override the method.
    pub barred: BTreeSet<usize>,
    pub level: usize,
    pub makers: Vec<usize>,
    /// The methods that bring its objects into a state.
    pub helpers: Vec<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(catalogue: &'a Catalogue<'a>, class: usize, is_for_class: bool) -> Self {
        Self {
            catalogue,
            class,
            package: catalogue.calling_package(class),
            is_for_class,
            entries: Vec::new(),
            subjects: Vec::new(),
            static_helpers: Vec::new(),
            wanted: Vec::new(),
            level: 0,
            by_identity: HashMap::new(),
        }
    }

    /// A method that the unit's class declares or inherits. An error says why it cannot be called.
    pub fn add_subject(&mut self, id: MethodId) -> Result<(), String> {
        let program = self.catalogue.program;
        let (class, method) = (&program.classes[self.class], program.method(id));
        if method.is_constructor() && class.modifiers.has("abstract") {
            return Err(format!("no {} can be built: it is abstract", class.simple_name()));
        }
        let hints = Bindings::new();
        let owner = if method.is_static() {
            Generic::Other
        } else {
            self.plain_instance(self.class, &hints)?
        };
        let entry = self.add(id, &owner, &hints)?;
        self.subjects.push(entry);
        Ok(())
    }

    pub fn add_static_helpers(&mut self, class: usize) {
        let program = self.catalogue.program;
        let is_enum = program.classes[class].kind == ClassKind::Enum;
        self.level = 1;
        for id in program.methods_of(class).filter(|&id| self.catalogue.may_help(id)) {
            if program.method(id).is_static() || is_enum {
                let entry = self.add(id, &program.classes[class].ty.generic, &Bindings::new());
                self.static_helpers
                    .extend(entry.ok().filter(|entry| !self.subjects.contains(entry)));
            }
        }
    }

    /// The owner is the type of the receiver, or of the new object. The hints are for the method's
    /// own variables.
    pub fn add(
        &mut self,
        id: MethodId,
        owner: &Generic,
        hints: &Bindings,
    ) -> Result<usize, String> {
        let (catalogue, program) = (self.catalogue, self.catalogue.program);
        let (class, method) = (&program.classes[id.class], program.method(id));
        let is_open = catalogue.program.package_of(id.class) == self.package
            || method.modifiers.has("public");
        if method.is_private() || !is_open || !catalogue.is_visible(id.class, self.package) {
            let reason =
                "its class cannot be named from outside; it is checked when other code calls it";
            return Err(reason.to_owned());
        }
        let bindings = self.bindings(id, owner, hints)?;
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
                (Form::InnerConstructor, Some(self.receiver(outer, BTreeSet::new())))
            }
            _ if method.is_constructor() => (Form::Constructor, None),
            _ if method.is_static() => (Form::Static, None),
            _ => (Form::Instance, Some(self.receiver(owner, catalogue.overriding_classes(id)))),
        };
        let mut operands: Vec<Schema> = receiver.transpose()?.into_iter().collect();
        let mut operand_names = vec!["this".to_owned(); operands.len()];
        for (index, parameter) in method.parameters.iter().enumerate() {
            let ty = parameter.ty.generic.substitute(&bindings);
            let nullable = catalogue.contracts.nullable_levels(program, id, index);
            let schema =
                (ty.depth() <= DEEPEST_TYPE).then(|| self.schema(&ty, &nullable)).flatten();
            let schema = schema.ok_or_else(|| no_value_for(&parameter.ty.text, &parameter.name))?;
            let is_told = ty.raw_text() == parameter.erased;
            operands.push(if is_told { schema } else { schema.naming(&ty.runtime_name()) });
            operand_names.push(parameter.name.clone());
        }
        let result = if method.is_constructor() {
            Some(owner.clone())
        } else {
            Some(method.result.generic.substitute(&bindings)).filter(|ty| self.is_usable(id, ty))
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

    fn bindings(
        &self,
        id: MethodId,
        owner: &Generic,
        hints: &Bindings,
    ) -> Result<Bindings, String> {
        let program = self.catalogue.program;
        let (class, method) = (&program.classes[id.class], program.method(id));
        let mut bindings = Bindings::new();
        if let Some(view) =
            program.view_as(owner, &class.binary_name).filter(|_| !method.is_static())
        {
            class.ty.generic.unify(&view, &mut bindings);
        }
        // The method's own variables hide those of its class.
        for declaration in &method.type_parameters[..method.own_type_parameters] {
            bindings.remove(declaration.split(' ').next().unwrap_or_default());
        }
        let types = method.parameters.iter().map(|parameter| &parameter.ty.generic);
        self.bind_variables(types, hints, &mut bindings)?;
        // If nothing fits a variable that only the result has, that result is merely not used.
        let _ = self.bind_variables([&method.result.generic], hints, &mut bindings);
        Ok(bindings)
    }

    /// Whether later calls may be given a result. Other arrays, and collections, might hold nulls or
    /// refuse changes, and a failure would be of our making.
    fn is_usable(&self, id: MethodId, result: &Generic) -> bool {
        let (program, method) = (self.catalogue.program, self.catalogue.program.method(id));
        let is_plain = match &method.result.shape {
            Shape::String => method.name != "toString",
            Shape::Array { element } => element.primitive().is_some(),
            _ => false,
        };
        let is_own = |class: usize| program.classes[class].kind != ClassKind::Enum;
        (is_plain || program.class_of(result).is_some_and(is_own))
            && !result.has_variables()
            && self.can_name(result)
    }

    pub fn can_name(&self, ty: &Generic) -> bool {
        let is_hidden = |class| !self.catalogue.is_visible(class, self.package);
        !ty.any(&|part| self.catalogue.program.class_of(part).is_some_and(is_hidden))
    }

    pub fn place(&mut self, ty: &Generic, barred: BTreeSet<usize>) -> usize {
        let known =
            self.wanted.iter().position(|wanted| wanted.ty == *ty && wanted.barred == barred);
        known.unwrap_or_else(|| {
            let (makers, helpers) = (Vec::new(), Vec::new());
            self.wanted.push(Wanted { ty: ty.clone(), barred, level: self.level, makers, helpers });
            self.wanted.len() - 1
        })
    }
}

pub fn no_value_for(ty: &str, parameter: &str) -> String {
    format!("no value can be generated for `{ty} {parameter}`")
}
