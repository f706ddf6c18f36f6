//! The locations in a frame clause. The code adds them to the frame's `listing`.

use super::numeric::saturated;
use super::{BUDGET, CUT, Lowered, Lowering, MATH, Repr, Surroundings};
use crate::contract::ast::{Expr, ExprKind, Problem};
use crate::contract::part::Role;
use crate::java::{Shape, TypedExpression};

const ALL_FIELDS: &str = "*";

impl<'a> Lowering<'a> {
    /// One that is undefined denotes nothing.
    pub(super) fn locations(&mut self, list: &'a Expr) -> Lowered<()> {
        for location in list.children() {
            if !self.is_in_new_object(location)? {
                let slices: Vec<_> = location
                    .path()
                    .skip(1)
                    .filter(|step| matches!(step.kind, ExprKind::Slice { .. }))
                    .collect();
                self.attempt("", |lowering| lowering.location_through(location, &slices))?;
            }
        }
        Ok(())
    }

    /// At a constructor's entry, its object has no field yet that could lead anywhere.
    fn is_in_new_object(&self, location: &Expr) -> Lowered<bool> {
        let Some(root) = location.path().last().filter(|_| {
            self.part.scope.signature.is_constructor && matches!(self.part.role, Role::Assignable)
        }) else {
            return Ok(false);
        };
        Ok(is_self(root)
            || (matches!(root.kind, ExprKind::Name(_)) && self.is_instance_field(root)?))
    }

    fn is_instance_field(&self, expr: &Expr) -> Lowered<bool> {
        // javac knows an interface's model fields as static ones.
        let declared =
            expr.member_name().and_then(|name| self.declared_in_jml(expr.span, name, false));
        let used = &self.typed(expr.span)?.member;
        Ok(declared
            .map_or(used.as_ref().is_some_and(|used| !used.is_static), |member| !member.is_static))
    }

    /// Loops over the ranges on the way, as in `rows[*].cells[*]`. The first is the last one here.
    fn location_through(&mut self, location: &'a Expr, slices: &[&'a Expr]) -> Lowered<()> {
        let Some((slice, later)) = slices.split_last() else { return self.location(location) };
        let [array, first, last] = self.slice(slice)?;
        let at = self.fresh();
        emit!(
            self,
            "for (long {at} = {MATH}.max({first}, 0); {at} <= {last} && {at} < {array}.length; {at}++) {{"
        );
        emit!(self, "if ({BUDGET}.instance()) {CUT}");
        let element = self.temporary(&format!("{array}[(int) {at}]"), Repr::Reference);
        self.locals.insert(slice.span, element);
        self.attempt("", |lowering| lowering.location_through(location, later))?;
        emit!(self, "}}");
        Ok(())
    }

    /// The array of a range or an element, and the first and the last index.
    pub(super) fn slice(&mut self, expr: &'a Expr) -> Lowered<[String; 3]> {
        let (array, first, last) = match &expr.kind {
            ExprKind::Slice { array, first, last } => (array, first.as_ref(), last.as_ref()),
            ExprKind::Index(array, index) => (array, Some(index), Some(index)),
            _ => return Err(no_location(expr)),
        };
        let array = self.value(array)?.code;
        self.undefined_if(&format!("{array} == null"), expr.span, "the array is null");
        let mut end = |end: Option<&'a Expr>, otherwise: i32| {
            end.map_or(Ok(otherwise.to_string()), |end| Ok(saturated(&self.primitive(end)?)))
        };
        Ok([array, end(first.map(|e| &**e), 0)?, end(last.map(|e| &**e), i32::MAX)?])
    }

    fn location(&mut self, expr: &'a Expr) -> Lowered<()> {
        let (object, name) = match &expr.kind {
            _ if is_self(expr) => ("this".to_owned(), ALL_FIELDS),
            ExprKind::AllFields(class) if !self.typed(class.span)?.is_value => {
                return self.static_fields(class);
            }
            ExprKind::AllFields(object) => (self.holder(object)?, ALL_FIELDS),
            ExprKind::Local(_) => return self.variable_location(expr),
            ExprKind::Name(_) if self.typed(expr.span)?.variable.is_some() => {
                return self.variable_location(expr);
            }
            ExprKind::Field(array, _)
                if matches!(self.type_of(array)?.shape, Shape::Array { .. }) =>
            {
                return Ok(());
            }
            ExprKind::Name(name) | ExprKind::Field(_, name) if !self.is_instance_field(expr)? => {
                ("null".to_owned(), &**name)
            }
            ExprKind::Name(name) => (self.implicit_holder(self.typed(expr.span)?), &**name),
            ExprKind::Field(object, name) => (self.holder(object)?, &**name),
            _ => {
                let [array, first, last] = self.slice(expr)?;
                emit!(self, "$f.listing.elements({array}, {first}, {last});");
                return Ok(());
            }
        };
        self.list_field(&object, name);
        Ok(())
    }

    fn static_fields(&mut self, name: &Expr) -> Lowered<()> {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let class = program.class_index(&self.type_of(name)?.generic.runtime_name());
        let class = class.ok_or_else(|| no_location(name))?;
        for field in &program.classes[class].fields {
            if field.modifiers.has("static") {
                self.list_field("null", &field.name);
            }
        }
        for member in &contracts.members.all {
            if member.class == class && member.is_static {
                self.list_field("null", &member.local.name);
            }
        }
        Ok(())
    }

    fn list_field(&mut self, object: &str, name: &str) {
        let groups = &self.surroundings.contracts.attached.groups;
        let fields = groups.closure(name);
        for field in &fields {
            emit!(self, "$f.listing.field({object}, \"{field}\");");
        }
        for field in groups.mapped(|group| name == ALL_FIELDS || fields.contains(group)) {
            emit!(self, "$f.listing.reachable({object}, \"{field}\");");
        }
    }

    /// The log has no variables. In a method's frame, one that holds an object or hides a field
    /// has no meaning in JML, though its author must have had one in mind.
    fn variable_location(&self, expr: &Expr) -> Lowered<()> {
        let (program, scope) = (self.surroundings.program, &self.part.scope);
        let mut fields =
            program.with_supertypes(scope.class).flat_map(|class| &program.classes[class].fields);
        let hides_a_field = fields.any(|field| Some(&*field.name) == expr.member_name());
        let holds_object = matches!(self.type_of(expr)?.shape, Shape::Array { .. } | Shape::Object);
        let reason = match self.part.role {
            Role::Assignable if hides_a_field && scope.signature.is_constructor => return Ok(()),
            Role::Assignable if hides_a_field => {
                "this names the parameter; the field needs `this.`"
            }
            Role::Assignable if holds_object => {
                "a parameter is no location, unlike its fields and elements"
            }
            _ => return Ok(()),
        };
        Err(Problem::unsupported(expr.span.start, reason))
    }

    fn holder(&mut self, object: &'a Expr) -> Lowered<String> {
        if is_self(object) {
            return Ok("this".to_owned());
        }
        let code = self.value(object)?.code;
        self.give_up_if(&format!("{code} == null"));
        Ok(code)
    }

    /// A field without a qualifier may be one of an enclosing object.
    fn implicit_holder(&self, field: &TypedExpression) -> String {
        let (program, own) = (self.surroundings.program, self.part.scope.class);
        let holder = program.enclosing(own).find(|&class| {
            let class = &program.classes[class];
            field.member.as_ref().is_some_and(|used| {
                class.binary_name == used.class || class.supertypes.contains(&used.class)
            })
        });
        match holder.filter(|&class| class != own) {
            Some(outer) => format!("{}.this", program.classes[outer].simple_name()),
            None => "this".to_owned(),
        }
    }
}

fn is_self(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Name(name) if name == "this" || name == "super")
}

fn no_location(expr: &Expr) -> Problem {
    Problem::unsupported(expr.span.start, "only fields and elements are supported as locations")
}
