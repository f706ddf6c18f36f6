//! The copy of the sources that is typed: each part stands where it sees what it may use.

use super::Contracts;
use super::clauses::JavaBlock;
use super::generate::Copies;
use super::header::{GENERATED, Moment, Visibility};
use super::members::{Member, MemberKind};
use super::part::{PartId, Role};
use super::points::{Point, Position};
use super::typing::{COMPUTED, words, write_statements};
use super::weave::{Code, Edits, Mark};
use crate::java::{FileId, Program, Span};

impl Contracts {
    pub fn typing_copies(&self, program: &Program) -> Copies {
        let mut edits = Edits::default();
        for (id, part) in self.parts.iter().enumerate() {
            if self.needs_types(id) && !part.is_in_code() {
                // A constructor's frame may name the fields of its object.
                let moment = if matches!(part.role, Role::Assignable) {
                    Moment::Midway
                } else {
                    part.role.moment()
                };
                let header = part.scope.signature.at(moment).declare(
                    Visibility::Private,
                    "void",
                    &format!("type{id}"),
                    &[],
                );
                edits.members_of(program, part.scope.class).marked(Mark::Part(id), |code| {
                    code.push(&format!("{header} throws java.lang.Throwable {{"));
                    write_statements(code, part);
                    code.push("}");
                });
            }
        }
        for (id, contract) in &self.by_method {
            for point in &contract.points {
                self.probe_point(program.classes[id.class].file, point, &mut edits);
            }
        }
        for member in self.members.all.iter().filter(|member| self.is_checked(member.declaration)) {
            self.declare_member(program, member, edits.members_of(program, member.class));
        }
        self.write_imports(program, &mut edits);
        if !edits.is_empty() {
            self.exposed.widen(program, &self.layers, &mut edits);
        }
        Copies(edits.apply(program))
    }

    fn needs_types(&self, id: PartId) -> bool {
        let part = &self.parts[id];
        self.is_checked(id) && (part.expr.is_some() || matches!(part.role, Role::Thrown(_)))
    }

    /// A loop's clauses stand in its body, where they see the variables of its header.
    fn probe_point(&self, file: FileId, point: &Point, edits: &mut Edits) {
        let (position, parts) = match point {
            Point::Statement(position, parts) => (*position, parts.clone()),
            Point::Loop(own) => (Position::Before(own.shape.body), own.parts().collect()),
            Point::NonNull(..) | Point::LostAssumption(_) => return,
        };
        let mut code = Code::default();
        for id in parts.into_iter().filter(|&id| self.needs_types(id)) {
            code.marked(Mark::Part(id), |code| {
                code.push(&format!("{GENERATED}{id}: try {{"));
                write_statements(code, &self.parts[id]);
                code.push("} catch (java.lang.Throwable $e) {}");
            });
        }
        position.put(edits, file, code);
    }

    fn declare_member(&self, program: &Program, member: &Member, code: &mut Code) {
        let (ty, name) = (member.local.ty.nearest_java(), &member.local.name);
        code.marked(Mark::Part(member.declaration), |code| {
            let MemberKind::Method { body, .. } = member.kind else {
                let words = if member.is_static { "public static" } else { "public" };
                return code.push(&format!("{words} {ty} {name} = {COMPUTED}.any();"));
            };
            let header = self.parts[member.declaration].header();
            code.push(&header.declare_as(
                Visibility::public_in(program, member.class),
                ty,
                name,
                &[],
            ));
            code.push(" throws java.lang.Throwable");
            match body
                .filter(|&body| self.is_checked(body))
                .map(|body| (body, &self.parts[body].role))
            {
                Some((body, Role::JavaBody(block))) => {
                    code.push(&format!("{{ {GENERATED}{body}: "));
                    self.write_java_body(code, body, block, |code, word, text| {
                        code.marked(Mark::Word(word), |code| code.push(text));
                    });
                    code.push("}");
                }
                _ => code.push("{ throw null; }"),
            }
        });
    }

    /// Copies the block of a model method, and has each word in it written by the caller.
    pub(super) fn write_java_body(
        &self,
        code: &mut Code,
        id: PartId,
        block: &JavaBlock,
        mut write_word: impl FnMut(&mut Code, Span, &str),
    ) {
        let text = &self.layers[self.parts[id].scope.file].jml;
        code.marked(Mark::Part(id), |code| {
            let (mut done, last) = (block.span.start, Span::new(block.span.end, block.span.end));
            for &(Span { start: end, end: resumed }, java) in
                block.replaced.iter().chain([&(last, "")])
            {
                for word in words(text, Span::new(done, end)) {
                    code.push(&text[done..word.start].replace('\n', " "));
                    write_word(code, word, word.of(text));
                    done = word.end;
                }
                code.push(&text[done..end].replace('\n', " "));
                code.push(java);
                done = resumed;
            }
        });
    }

    pub(super) fn write_imports(&self, program: &Program, edits: &mut Edits) {
        let imports = self.by_class.values().flat_map(|contract| &contract.imports);
        for &id in imports.filter(|&&id| self.is_checked(id)) {
            let part = &self.parts[id];
            let file = program.classes[part.scope.class].file;
            let first_class =
                program.classes[program.classes_in(file).start].span.unwrap_or_default();
            let mut code = Code::default();
            let import = self.layers[part.scope.file].quote(part.clause);
            code.marked(Mark::Part(id), |code| {
                code.push(&format!("{};", import.trim_end_matches([';', ' '])));
            });
            edits.insert(file, first_class.start, code);
        }
    }
}
