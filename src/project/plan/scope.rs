//! Which types a unit can name, and which of them it chooses for type variables.

use super::catalogue::Catalogue;
use crate::java::{Bindings, Generic, MethodId, Primitive};
use crate::note::plan::Obstacle;

/// Each further type for the objects of a generic class adds all its methods to a unit again.
const MOST_FIXED_INSTANCES: usize = 3;

/// The program as it is seen from the package that a unit makes its calls from. The unit's Java
/// must compile in that package.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub catalogue: &'a Catalogue<'a>,
    pub package: &'a str,
}

impl Scope<'_> {
    /// Whether the calling package can name a type.
    pub fn can_name(&self, ty: &Generic) -> bool {
        let is_hidden = |class| !self.catalogue.is_visible(class, self.package);
        !ty.any(&|part| self.catalogue.program.own_or_library_class(part).is_some_and(is_hidden))
    }

    /// The type of a method's result, if later calls may use that. An array of objects might hold
    /// nulls, and a failure would then be of our making.
    pub fn usable_result(&self, id: MethodId, bindings: &Bindings) -> Option<Generic> {
        let method = self.catalogue.program.method(id);
        let declared = &method.result.generic;
        // All that is known of a type which depends on a wildcard is its class.
        let widened =
            |it: &Generic| if is_captured(it, bindings) { Generic::Any } else { it.clone() };
        let result = declared.map_arguments(widened).substitute(bindings);
        let is_usable = match &result {
            Generic::Array(element) => matches!(**element, Generic::Primitive(_)),
            // Most such texts hold an address, which differs from run to run.
            _ if method.name == "toString" => self.catalogue.has_parser(id.class),
            Generic::Class(class) => {
                class.constants.is_none()
                    && result.unboxed().is_none()
                    && !result.is_named("java.lang.Object")
            }
            _ => false,
        };
        (is_usable && !result.has_variables() && self.can_name(&result)).then_some(result)
    }

    /// The same for a call on an `owner`.
    pub fn result(&self, id: MethodId, owner: &Generic, hints: &Bindings) -> Option<Generic> {
        self.usable_result(id, &self.bindings(id, owner, hints).ok()?)
    }

    /// What the type variables of a method's class stand for in an `owner`. That may be a wildcard.
    pub fn bindings_of_class(&self, id: MethodId, owner: &Generic) -> Bindings {
        let program = self.catalogue.program;
        let (class, method) = (&program.classes[id.class], program.method(id));
        let mut bindings = Bindings::new();
        if let Some(view) =
            program.view_as(owner, &class.binary_name).filter(|_| !method.is_static())
        {
            for (own, given) in class.ty.generic.arguments().iter().zip(view.arguments()) {
                bindings.extend(given.is_wildcard().then(|| (own.text(), given.clone())));
            }
            class.ty.generic.unify(&view, &mut bindings);
        }
        // The method's own type variables hide those of its class.
        for declaration in &method.type_parameters[..method.own_type_parameters] {
            bindings.remove(declaration.split(' ').next().unwrap_or_default());
        }
        bindings
    }

    /// Types for all type variables in a method's signature.
    pub fn bindings(
        &self,
        id: MethodId,
        owner: &Generic,
        hints: &Bindings,
    ) -> Result<Bindings, Obstacle> {
        let (method, mut bindings) =
            (self.catalogue.program.method(id), self.bindings_of_class(id, owner));
        let types = method.parameters.iter().map(|parameter| &parameter.ty.generic);
        self.bind_variables(types, hints, &mut bindings)?;
        // If nothing fits a variable that only the result has, that result is merely not used.
        let _ = self.bind_variables([&method.result.generic], hints, &mut bindings);
        Ok(bindings)
    }

    /// Binds the type variables in some types that are still free: as hinted if their bounds allow
    /// it, and else to the plainest type that fits.
    pub fn bind_variables<'t>(
        &self,
        types: impl IntoIterator<Item = &'t Generic>,
        hints: &Bindings,
        bindings: &mut Bindings,
    ) -> Result<(), Obstacle> {
        let (program, mut variables) = (self.catalogue.program, Vec::new());
        types.into_iter().for_each(|ty| ty.collect_variables(&mut variables));
        for (name, bounds) in variables {
            if bindings.contains_key(name) {
                continue;
            }
            let plain = [Generic::boxed(Primitive::Int), Generic::named("java.lang.String", &[])];
            let classes = self.catalogue.descendants(&bounds[0]).iter();
            let visible = classes.filter(|&&class| self.catalogue.is_visible(class, self.package));
            let candidates = (hints.get(name).cloned().into_iter().chain(plain))
                .chain(bounds.iter().map(|bound| bound.substitute(bindings)))
                .chain(visible.map(|&class| program.classes[class].ty.generic.clone()))
                .chain([Generic::day_of_week()]);
            let fits = |candidate: &Generic| {
                let mut tried = bindings.clone();
                tried.insert(name.to_owned(), candidate.clone());
                !candidate.has_variables()
                    && !candidate.is_wildcard()
                    && !bounds.iter().any(|bound| is_captured(bound, bindings))
                    && bounds
                        .iter()
                        .all(|bound| program.is_subtype(candidate, &bound.substitute(&tried)))
            };
            let chosen = { candidates }.find(fits);
            let chosen =
                chosen.ok_or_else(|| Obstacle::NoTypeFits { variable: name.to_owned() })?;
            bindings.insert(name.to_owned(), chosen);
        }
        Ok(())
    }

    /// A class with the plainest types for its type variables, such as `Box<Integer>`.
    pub fn plain_instance(&self, class: usize, hints: &Bindings) -> Result<Generic, Obstacle> {
        let (declared, mut bindings) =
            (&self.catalogue.program.classes[class].ty.generic, Bindings::new());
        self.bind_variables([declared], hints, &mut bindings)?;
        Ok(declared.substitute(&bindings))
    }

    /// The types that objects of a class are to have: the plainest, and those that its factories fix,
    /// such as `Builder<Object>` or `Token<?>`.
    pub fn instances(&self, class: usize, hints: &Bindings) -> Vec<Generic> {
        let program = self.catalogue.program;
        let (own, mut all) =
            (&program.classes[class], Vec::from_iter(self.plain_instance(class, hints)));
        let is_generic = !own.ty.generic.arguments().is_empty();
        for &id in self.catalogue.returning(&own.ty.generic).iter().filter(|_| is_generic) {
            let (method, result) = (program.method(id), &program.method(id).result.generic);
            let is_near = program.classes[id.class].file == own.file;
            if all.len() <= MOST_FIXED_INSTANCES
                && is_near
                && method.is_static()
                && program.is_open_to(id.class, &method.modifiers, self.package)
                && result.is_named(&own.binary_name)
                && !result.arguments().is_empty()
                && !result.has_variables()
                && self.can_name(result)
                && !all.contains(result)
            {
                all.push(result.clone());
            }
        }
        all
    }

    /// What the type variables in `ty` must be for it to be a subtype of `wanted`.
    pub fn hints(&self, ty: &Generic, wanted: &Generic) -> Bindings {
        let mut hints = Bindings::new();
        let view =
            wanted.class().and_then(|class| self.catalogue.program.view_as(ty, &class.binary_name));
        if let Some(view) = view {
            view.unify(wanted, &mut hints);
        }
        hints
    }

    /// A class with such types for its type variables that it is a subtype of `wanted`.
    pub fn instance_for(&self, class: usize, wanted: &Generic) -> Option<Generic> {
        let program = self.catalogue.program;
        let hints = self.hints(&program.classes[class].ty.generic, wanted);
        self.plain_instance(class, &hints).ok().filter(|ty| program.is_subtype(ty, wanted))
    }
}

/// Whether a type names a variable that stands for a wildcard.
pub fn is_captured(ty: &Generic, bindings: &Bindings) -> bool {
    ty.any(&|part| match part {
        Generic::Variable { name, .. } => bindings.get(name).is_some_and(Generic::is_wildcard),
        _ => false,
    })
}
