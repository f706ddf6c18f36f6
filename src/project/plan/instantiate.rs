//! Chooses types for type variables.

use super::draft::Draft;
use crate::java::{Bindings, Generic, Primitive};

impl Draft<'_> {
    /// Binds the variables in some types that are still free: as hinted if their bounds allow it,
    /// else to the plainest type that fits. An error names the variable that nothing fits.
    pub fn bind_variables<'t>(
        &self,
        types: impl IntoIterator<Item = &'t Generic>,
        hints: &Bindings,
        bindings: &mut Bindings,
    ) -> Result<(), String> {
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
                chosen.ok_or_else(|| format!("no type at hand fits the bounds of `{name}`"))?;
            bindings.insert(name.to_owned(), chosen);
        }
        Ok(())
    }

    /// A class with the plainest types for its variables.
    pub fn plain_instance(&self, class: usize, hints: &Bindings) -> Result<Generic, String> {
        let (declared, mut bindings) =
            (&self.catalogue.program.classes[class].ty.generic, Bindings::new());
        self.bind_variables([declared], hints, &mut bindings)?;
        Ok(declared.substitute(&bindings))
    }

    /// What the variables in a type must be for it to be a subtype of another.
    pub fn hints(&self, ty: &Generic, wanted: &Generic) -> Bindings {
        let mut hints = Bindings::new();
        let view =
            wanted.class().and_then(|class| self.catalogue.program.view_as(ty, &class.binary_name));
        if let Some(view) = view {
            view.unify(wanted, &mut hints);
        }
        hints
    }

    /// A class with such types for its variables that it is a subtype of another.
    pub fn instance_for(&self, class: usize, wanted: &Generic) -> Option<Generic> {
        let program = self.catalogue.program;
        let hints = self.hints(&program.classes[class].ty.generic, wanted);
        self.plain_instance(class, &hints).ok().filter(|ty| program.is_subtype(ty, wanted))
    }
}
