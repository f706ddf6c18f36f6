//! Asks javac for the types in JML, and for what its names refer to. Each conjunct is put into a
//! copy of its source as a *probe*: Java that stands where it sees what the conjunct may use.

mod java;

pub use java::plain_java;

use super::Untyped;
use super::comments::words;
use super::syntax::{Expr, JavaBlock};
use crate::contract::model::{
    Conjunct, ConjunctId, Contracts, Declaration, Member, MemberKind, Modifier, Moment, Point,
    Position, Role,
};
use crate::contract::runtime::{COMPUTED, GENERATED};
use crate::contract::weave::{Code, Copies, Edits, Header, Mark, Visibility, blame, javac_problem};
use crate::java::{CompileError, FileId, Program, Span, TypedExpression};
use anyhow::Result;
use std::collections::HashMap;

/// What javac says about each expression, variable and word of the JML, by its file and span.
pub type Types = HashMap<(FileId, Span), TypedExpression>;

/// Gives a problem to each conjunct that does not type-check.
pub fn ask_javac(
    untyped: &Untyped,
    contracts: &mut Contracts,
    program: &Program,
    mut javac: impl FnMut(&Copies) -> Result<(Vec<TypedExpression>, Vec<CompileError>)>,
) -> Result<Types> {
    let mentions = |word: &str| untyped.layers.iter().any(|layers| layers.jml.contains(word));
    let has_elements = ["\\seq", "\\dl_", "\\array2seq", "\\map", "seq<"].into_iter().any(mentions);
    loop {
        let copies = Probes { untyped, contracts, program, has_elements }.copies();
        if copies.is_empty() {
            return Ok(Types::new());
        }
        let (expressions, errors) = javac(&copies)?;
        tracing::debug!(expressions = expressions.len(), errors = errors.len(), "typed the JML");
        // After a syntax error javac types nothing, and its later errors are echoes of the first.
        let is_syntax_error = expressions.is_empty() && !errors.is_empty();
        if is_syntax_error && blame(contracts, program, &copies, &errors[..1]) {
            continue;
        }
        // A wrong declaration makes its uses wrong too, so they are typed again without it.
        let (in_declarations, others): (Vec<_>, Vec<_>) = errors.iter().partition(|error| {
            let conjunct = copies.conjunct_at(error).map(|id| &contracts.conjuncts[id]);
            conjunct.is_some_and(|it| matches!(it.role, Role::Declaration))
        });
        let is_final = in_declarations.is_empty();
        for error in if is_final { others } else { in_declarations } {
            blame_type_error(untyped, contracts, &copies, error);
        }
        if is_final {
            return Ok(by_written_span(contracts, &copies, &expressions));
        }
    }
}

/// An error outside all probes comes from a member that was made public, and does no harm.
fn blame_type_error(
    untyped: &Untyped,
    contracts: &mut Contracts,
    copies: &Copies,
    error: &CompileError,
) {
    let Some(id) = copies.conjunct_at(error).filter(|&id| contracts.is_checked(id)) else { return };
    let exprs = untyped.drafts.get(&id).into_iter().flat_map(|draft| draft.expr.descendants());
    let undeclared = exprs.filter_map(Expr::member_name).find(|name| {
        contracts.members_named(name).any(|member| !contracts.is_checked(member.declaration))
    });
    let conjunct = &mut contracts.conjuncts[id];
    let mut problem = javac_problem(copies, error, undeclared, conjunct.clause.span.start);
    // These may use JML's own syntax and library, which javac does not know.
    problem.is_mistake &=
        !matches!(conjunct.role, Role::Declaration) && !untyped.blocks.contains_key(&id);
    conjunct.problem = Some(problem);
}

/// javac names an expression by its place in the copy, and the marks lead back to the JML.
fn by_written_span(
    contracts: &Contracts,
    copies: &Copies,
    expressions: &[TypedExpression],
) -> Types {
    let by_span: HashMap<_, _> = expressions.iter().map(|it| ((it.file, it.span), it)).collect();
    let members = expressions.iter().filter(|it| it.member.is_some());
    let by_end: HashMap<_, _> = members.map(|it| ((it.file, it.span.end), it)).collect();
    let mut types = Types::new();
    for (&file, copy) in &copies.0 {
        let mut written_in = file;
        // In reverse, the mark of a conjunct comes before the marks inside it.
        for &(at, mark) in copy.marks().iter().rev() {
            let (span, found) = match mark {
                Mark::Expression(span) => (span, by_span.get(&(file, at))),
                Mark::Word(span) => (span, by_end.get(&(file, at.end))),
                Mark::Conjunct(id) => {
                    written_in = contracts.conjuncts[id].clause.file;
                    continue;
                }
                Mark::Source(_) | Mark::SkippedAssumption(_) => continue,
            };
            types.extend(found.map(|&it| ((written_in, span), it.clone())));
        }
    }
    types
}

/// The block of a model method as Java on one line. Each piece that is a word comes with its place.
pub fn pieces_of(block: &JavaBlock, jml: &str) -> Vec<(String, Option<Span>)> {
    let (mut pieces, mut done) = (Vec::new(), block.span.start);
    let last = (Span::new(block.span.end, block.span.end), String::new());
    for (replaced, java) in block.replaced.iter().chain([&last]) {
        for word in words(jml, Span::new(done, replaced.start)) {
            pieces.push((jml[done..word.start].replace('\n', " "), None));
            pieces.push((word.of(jml).to_owned(), Some(word)));
            done = word.end;
        }
        pieces.push((jml[done..replaced.start].replace('\n', " ") + java, None));
        done = replaced.end;
    }
    pieces
}

struct Probes<'a> {
    untyped: &'a Untyped,
    contracts: &'a Contracts,
    program: &'a Program,
    /// Whether the JML may have sequences or maps.
    has_elements: bool,
}

impl Probes<'_> {
    fn copies(&self) -> Copies {
        let Self { contracts, program, .. } = *self;
        let mut edits = Edits::default();
        for conjunct in
            contracts.conjuncts.all().filter(|it| self.needs_probe(it) && !it.is_in_code())
        {
            self.write_method(conjunct, edits.members_of(program, conjunct.scope.class));
        }
        for (id, spec) in &contracts.methods {
            for point in &spec.points {
                self.write_point(program.classes[id.class].file, point, &mut edits);
            }
        }
        for member in contracts.members.iter().filter(|it| contracts.is_checked(it.declaration)) {
            self.declare(member, edits.members_of(program, member.class));
        }
        edits.add_imports(contracts, program);
        if !edits.is_empty() {
            for &(declaration, _) in
                contracts.modifiers.iter().filter(|it| it.1 == Modifier::SpecPublic)
            {
                self.make_public(declaration, &mut edits);
            }
        }
        edits.apply(program)
    }

    fn needs_probe(&self, conjunct: &Conjunct) -> bool {
        conjunct.problem.is_none()
            && (self.untyped.drafts.contains_key(&conjunct.id)
                || matches!(conjunct.role, Role::Thrown(_)))
    }

    fn write_method(&self, conjunct: &Conjunct, code: &mut Code) {
        // A constructor's frame is evaluated at entry, but may name the fields of its object.
        let is_frame = matches!(conjunct.role, Role::Assignable);
        let moment = if is_frame { Moment::Midway } else { conjunct.role.moment() };
        let name = format!("type{}", conjunct.id);
        let header = Header::new(&conjunct.scope.signature, moment);
        let header = header.declare(Visibility::Private, "void", &name, &[]);
        self.write_probe(
            conjunct.id,
            &format!("{header} throws java.lang.Throwable {{"),
            "}",
            code,
        );
    }

    /// The probes of a loop's clauses stand in its body, where they see the variables of its header.
    fn write_point(&self, file: FileId, point: &Point, edits: &mut Edits) {
        let (position, ids) = match point {
            Point::Statement(position, ids) => (*position, ids.clone()),
            Point::Loop(spec) => (Position::Before(spec.shape.body), spec.conjuncts().collect()),
            Point::BlockFrame(block, ids) => (Position::At(block.start), ids.clone()),
            Point::NonNull(..) | Point::LostAssumption(_) => return,
        };
        let mut code = Code::default();
        for id in ids.into_iter().filter(|&id| self.needs_probe(&self.contracts.conjuncts[id])) {
            // The agent reports the types under such a label, as it does those in generated methods.
            let opening = format!("{GENERATED}{id}: try {{");
            self.write_probe(id, &opening, "} catch (java.lang.Throwable $e) {}", &mut code);
        }
        edits.insert_statements(file, position, code);
    }

    fn write_probe(&self, id: ConjunctId, opening: &str, closing: &str, code: &mut Code) {
        code.marked(Mark::Conjunct(id), |code| {
            code.push(opening);
            java::write_statements(
                code,
                &self.contracts.conjuncts[id],
                self.untyped.drafts.get(&id),
                self.has_elements,
            );
            code.push(closing);
        });
    }

    /// Declares a ghost or model member under its own name, so that javac resolves its uses.
    fn declare(&self, member: &Member, code: &mut Code) {
        let (ty, name) = (&member.ty.java().text, &member.name);
        code.marked(Mark::Conjunct(member.declaration), |code| {
            let MemberKind::Method { body, .. } = member.kind else {
                let modifiers = if member.is_static { "public static" } else { "public" };
                return code.push(&format!("{modifiers} {ty} {name} = {COMPUTED}.any();"));
            };
            let declaration = &self.contracts.conjuncts[member.declaration];
            let header = Header::new(&declaration.scope.signature, Moment::Midway);
            code.push(&header.declare_as(
                Visibility::public_in(self.program, member.class),
                ty,
                name,
                &[],
            ));
            code.push(" throws java.lang.Throwable");
            let body = body.filter(|&id| self.contracts.is_checked(id));
            let Some((id, block)) = body.and_then(|id| Some((id, self.untyped.blocks.get(&id)?)))
            else {
                return code.push("{ throw null; }");
            };
            code.push(&format!("{{ {GENERATED}{id}: "));
            code.marked(Mark::Conjunct(id), |code| {
                for (text, word) in
                    pieces_of(block, &self.untyped.layers[declaration.clause.file].jml)
                {
                    match word {
                        Some(word) => code.marked(Mark::Word(word), |code| code.push(&text)),
                        None => code.push(&text),
                    }
                }
            });
            code.push("}");
        });
    }

    /// A `spec_public` member is public only in this copy. In the copy that runs, that could change
    /// which method overrides which.
    fn make_public(&self, declaration: Declaration, edits: &mut Edits) {
        let program = self.program;
        let (class, modifiers, span) = match declaration {
            Declaration::Field { class, index } => {
                let field = &program.classes[class].fields[index];
                (class, &field.modifiers, field.span)
            }
            Declaration::Method(id) if !program.method(id).is_constructor() => {
                (id.class, &program.method(id).modifiers, program.method(id).span)
            }
            Declaration::Method(_) | Declaration::Class(_) | Declaration::Parameter(..) => return,
        };
        let Some(span) = span.filter(|_| !modifiers.has("public")) else { return };
        let file = program.classes[class].file;
        let keyword = ["private", "protected"].into_iter().find(|word| modifiers.has(word));
        let written = modifiers.span.zip(keyword).and_then(|(span, keyword)| {
            let start = span.start + span.of(&self.untyped.layers[file].code).find(keyword)?;
            Some(Span::new(start, start + keyword.len()))
        });
        edits.replace(file, written.unwrap_or(Span::new(span.start, span.start)), "public ");
    }
}
