//! Writes ghost fields, and the methods that stand for model fields and model methods.

use super::body::statements;
use super::parts::PartWriter;
use super::{VALIDITY, Weaver};
use crate::contract::clauses::JavaBlock;
use crate::contract::header::{Moment, Signature, Visibility};
use crate::contract::lower::{FRAME, Surroundings};
use crate::contract::members::{Member, MemberKind};
use crate::contract::part::{PartId, Role};
use crate::contract::typing::COMPUTED;
use crate::contract::weave::{Code, Mark};
use crate::java::Primitive;
use std::collections::HashSet;

impl Weaver<'_> {
    pub(super) fn write_members(&mut self) {
        let Surroundings { program, contracts, types, .. } = self.surroundings;
        // Each model field that is defined, with the class that does so.
        let mut defined = HashSet::new();
        for &id in &contracts.members.represents {
            let (part, mut parts) =
                (&contracts.parts[id], PartWriter::new(self.surroundings, &mut self.needs));
            let class = part.scope.class;
            let refusal = match contracts.members.represented(program, types, part) {
                None => "it defines no model field",
                Some((field, _)) if !contracts.is_checked(field.declaration) => {
                    "its model field is not supported"
                }
                Some((field, _)) if field.is_static && field.class != class => {
                    "a static model field can only be defined in its own class"
                }
                Some((field, _))
                    if !program.with_supertypes(class).any(|above| above == field.class) =>
                {
                    "its model field is one of another class"
                }
                Some((field, _)) if !defined.insert((field.declaration, class)) => {
                    "the class defines this model field twice"
                }
                Some((field, target)) => {
                    // What it replaces must not show through, even if it cannot be evaluated.
                    let ty =
                        types.get(part.scope.file, target.span).map_or("", |typed| &typed.ty.text);
                    parts.model_field(field, class, ty, Some(id));
                    self.edits.members_of(program, class).append(&parts.code);
                    continue;
                }
            };
            if part.problem.is_none() {
                parts.refuse(id, refusal);
            }
        }
        for member in
            contracts.members.all.iter().filter(|member| contracts.is_checked(member.declaration))
        {
            let mut parts = PartWriter::new(self.surroundings, &mut self.needs);
            match member.kind {
                MemberKind::Ghost { initial } => parts.ghost_field(member, initial),
                MemberKind::ModelField if defined.contains(&(member.declaration, member.class)) => {
                }
                MemberKind::ModelField => {
                    parts.model_field(member, member.class, member.local.ty.nearest_java(), None);
                }
                MemberKind::Method { body, .. } => parts.model_method(member, body),
            }
            self.edits.members_of(program, member.class).append(&parts.code);
        }
    }
}

impl PartWriter<'_> {
    fn ghost_field(&mut self, field: &Member, initial: Option<PartId>) {
        let (modifier, block) =
            if field.is_static { ("static", "static") } else { ("transient", "") };
        let declaration =
            format!("public {modifier} {} {};", field.local.ty.nearest_java(), field.java_name());
        self.code.marked(Mark::Part(field.declaration), |code| code.push(&declaration));
        let Some((id, run)) = initial.and_then(|id| Some((id, self.statement(&[id], "null")?)))
        else {
            return;
        };
        self.code.marked(Mark::Part(id), |code| {
            code.push(&format!("{block} {{"));
            code.append(&statements([&run]));
            code.push("}");
        });
    }

    fn model_field(&mut self, field: &Member, class: usize, ty: &str, definition: Option<PartId>) {
        let signature = Signature::of_class(field.is_static);
        let visibility =
            if class == field.class { Visibility::public_in } else { Visibility::overriding_in };
        let visibility = visibility(self.surroundings.program, class);
        let header =
            signature.at(Moment::Midway).declare_as(visibility, ty, &field.java_name(), &[]);
        let body = self.computing(ty, definition);
        let blamed =
            definition.filter(|&id| self.part(id).problem.is_none()).unwrap_or(field.declaration);
        self.code.marked(Mark::Part(blamed), |code| code.push(&(header + &body)));
    }

    fn model_method(&mut self, method: &Member, definition: Option<PartId>) {
        let (ty, visibility) = (
            method.local.ty.nearest_java(),
            Visibility::public_in(self.surroundings.program, method.class),
        );
        let header = self.part(method.declaration).header().declare_as(
            visibility,
            ty,
            &method.java_name(),
            &[],
        );
        let body = match definition.map(|id| (id, self.part(id))) {
            Some((id, part))
                if part.problem.is_none()
                    && let Role::JavaBody(block) = &part.role =>
            {
                self.java_body(id, block)
            }
            _ => self.computing(ty, definition).into(),
        };
        self.code.marked(Mark::Part(method.declaration), |code| {
            code.push(&format!("{header} throws java.lang.Throwable"));
            code.append(&body);
        });
    }

    /// A block that returns the value of a definition.
    fn computing(&mut self, ty: &str, definition: Option<PartId>) -> String {
        let Some(result) = definition.and_then(|id| self.result(id, VALIDITY)) else {
            return format!("{{ throw {COMPUTED}.UNKNOWN; }}");
        };
        let is_integer = Primitive::ALL
            .iter()
            .any(|primitive| primitive.name() == ty && primitive.range().is_some());
        let carrier = if is_integer { "word" } else { "object" };
        format!(
            "{{ {FRAME} $f = null; int $at = 0; return ({ty}) {COMPUTED}.{carrier}({result}); }}"
        )
    }

    fn java_body(&mut self, id: PartId, block: &JavaBlock) -> Code {
        let (contracts, mut code) = (self.surroundings.contracts, Code::default());
        let text = &contracts.layers[self.part(id).scope.file].jml;
        contracts.write_java_body(&mut code, id, block, |code, word, name| {
            let is_call = text[word.end..].trim_start().starts_with('(');
            match self.lowering(id).member_use(word, name, is_call) {
                Ok(name) => code.push(&name),
                Err(problem) => self.needs.problems.push((id, problem)),
            }
        });
        code
    }
}
