//! Which types a unit can name, and which of them it chooses for type variables.

use super::catalogue::Catalogue;
use crate::java::{Bindings, ClassKind, Generic, MethodId, Primitive, Shape};
use crate::note::plan::Obstacle;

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
        !ty.any(&|part| self.catalogue.program.class_of(part).is_some_and(is_hidden))
    }

    /// Whether later calls may be given a method's result. Arrays of objects and collections might
    /// hold nulls or refuse changes, and a failure would then be of our making.
    pub fn is_usable(&self, id: MethodId, result: &Generic) -> bool {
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

    /// Types for all type variables in a method's signature.
    pub fn bindings(
        &self,
        id: MethodId,
        owner: &Generic,
        hints: &Bindings,
    ) -> Result<Bindings, Obstacle> {
        let program = self.catalogue.program;
        let (class, method) = (&program.classes[id.class], program.method(id));
        let mut bindings = Bindings::new();
        if let Some(view) =
            program.view_as(owner, &class.binary_name).filter(|_| !method.is_static())
        {
            class.ty.generic.unify(&view, &mut bindings);
        }
        // The method's own type variables hide those of its class.
        for declaration in &method.type_parameters[..method.own_type_parameters] {
            bindings.remove(declaration.split(' ').next().unwrap_or_default());
        }
        let types = method.parameters.iter().map(|parameter| &parameter.ty.generic);
        self.bind_variables(types, hints, &mut bindings)?;
        // If nothing fits a variable that only the result has, that result is merely not used.
        let _ = self.bind_variables([&method.result.generic], hints, &mut bindings);
        Ok(bindings)
    }

    /// Binds the type variables in some types that are still free: as hinted if their bounds allow
    /// it, and else to the plainest type that fits.
    fn bind_variables<'t>(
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
                .chain(visible.map(|&class| program.classes[class].ty.generic.clone()));
            let fits = |candidate: &Generic| {
                let mut tried = bindings.clone();
                tried.insert(name.to_owned(), candidate.clone());
                !candidate.has_variables()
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
