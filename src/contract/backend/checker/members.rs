//! The members that contracts add to a class, or need opened: ghost fields, the methods that stand
//! for model fields, and the accessors of `spec_public` members.

use super::body::{as_statements, statement};
use super::conjuncts::ConjunctWriter;
use super::{Context, Output, VALIDITY, model_methods};
use crate::contract::model::{
    Body, Conjunct, ConjunctId, Contracts, Declaration, Member, MemberKind, MemberRef, Modifier,
    Moment, Role, Signature, Target,
};
use crate::contract::runtime::{CHECKED_CALL, COMPUTED, GENERATED};
use crate::contract::weave::{Code, Header, Mark, Visibility, emit};
use crate::java::{ClassKind, MethodId, Primitive, Program, Type};
use crate::note::contract::{Feature, Unchecked};
use std::collections::HashSet;

/// Which ghost and model members have a value that a check can rely on.
pub struct Availability<'a> {
    contracts: &'a Contracts,
    /// The names that a `set` which is not run would change: a local variable with its method, and
    /// a field with None.
    missed: HashSet<(Option<MethodId>, &'a str)>,
    /// The declarations of the model fields that some class defines.
    represented: HashSet<ConjunctId>,
}

impl<'a> Availability<'a> {
    pub fn new(contracts: &'a Contracts) -> Self {
        let mut missed = HashSet::new();
        for conjunct in contracts.conjuncts.all().filter(|it| it.problem.is_some()) {
            let Role::Set(names) = &conjunct.role else { continue };
            missed.extend(names.iter().map(|name| (conjunct.scope.method, name.as_str())));
            if !conjunct.sets_local_variable() {
                missed.extend(names.iter().map(|name| (None, name.as_str())));
            }
        }
        let definitions = contracts.represents.iter().filter(|&&id| contracts.is_checked(id));
        let fields = definitions.filter_map(|&id| represented(contracts, &contracts.conjuncts[id]));
        Self { contracts, missed, represented: fields.map(|(it, _)| it.declaration).collect() }
    }

    fn check_member(&self, member: &Member) -> Result<(), Unchecked> {
        let (contracts, name) = (self.contracts, member.name.clone());
        // An abstract model method is usable if some class overrides it with a body.
        let has_body = |other: &Member| {
            matches!(other.kind, MemberKind::Method { body: Some(body), .. } if contracts.is_checked(body))
                && other.arity() == member.arity()
        };
        match member.kind {
            _ if !contracts.is_checked(member.declaration) => {
                Err(Feature::DeclarationOf(name).into())
            }
            MemberKind::Ghost { .. } => self.check_ghost(None, &name),
            MemberKind::ModelField if self.represented.contains(&member.declaration) => Ok(()),
            MemberKind::ModelField => Err(Unchecked::NoRepresents(name)),
            MemberKind::Method { .. } if contracts.members_named(&name).any(has_body) => Ok(()),
            MemberKind::Method { .. } => Err(Unchecked::NoModelBody(name)),
        }
    }

    /// For a ghost variable of a method, or with None for a ghost field.
    pub fn check_ghost(&self, method: Option<MethodId>, name: &str) -> Result<(), Unchecked> {
        let is_missed = self.missed.contains(&(method, name));
        if is_missed { Err(Unchecked::SetNotRun(name.to_owned())) } else { Ok(()) }
    }
}

/// The model field that a `represents` clause defines, and its type in the defining class.
fn represented<'a>(
    contracts: &'a Contracts,
    clause: &'a Conjunct,
) -> Option<(&'a Member, &'a Type)> {
    let Body::Assignment { target, .. } = &clause.body else { return None };
    let Target::Spec(id) = target.member()?.target else { return None };
    let member = &contracts.members[id];
    matches!(member.kind, MemberKind::ModelField).then_some((member, target.java_type()))
}

/// The name in the copy that runs, where the member must hide nothing from the program's own code.
pub fn java_name(member: &Member) -> String {
    match member.kind {
        MemberKind::Ghost { .. } => format!("{GENERATED}ghost${}", member.name),
        MemberKind::ModelField => format!("{GENERATED}model{}", member.declaration),
        MemberKind::Method { .. } => format!("{GENERATED}method${}", member.name),
    }
}

/// Whether a member is a ghost field of an interface. It is read as `name()`, and set by `name(value)`.
pub fn has_accessors(program: &Program, member: &Member) -> bool {
    matches!(member.kind, MemberKind::Ghost { .. })
        && program.classes[member.class].kind == ClassKind::Interface
}

/// The Java for a member's name in the class `from`: all of a field, or a method up to its arguments.
pub(super) fn java_use(
    cx: Context<'_>,
    out: &mut Output,
    from: usize,
    used: &MemberRef,
) -> Result<String, Unchecked> {
    let (declaration, class, brackets) = match used.target {
        Target::Library => return Ok(used.name.clone()),
        Target::Spec(id) => {
            let member = &cx.contracts.members[id];
            cx.availability.check_member(member)?;
            let is_computed =
                matches!(member.kind, MemberKind::ModelField) || has_accessors(cx.program, member);
            return Ok(java_name(member) + if is_computed { "()" } else { "" });
        }
        Target::Field { class, index } => (Declaration::Field { class, index }, class, "()"),
        Target::Method(id) => (Declaration::Method(id), id.class, ""),
    };
    if class == from || !cx.contracts.has_modifier(declaration, Modifier::SpecPublic) {
        return Ok(used.name.clone());
    }
    out.accessors.insert(declaration);
    Ok(accessor_name(declaration) + brackets)
}

fn accessor_name(declaration: Declaration) -> String {
    match declaration {
        Declaration::Field { class, index } => format!("{GENERATED}field{class}_{index}"),
        Declaration::Method(id) => format!("{GENERATED}method{}_{}", id.class, id.index),
        Declaration::Class(_) | Declaration::Parameter(..) => unreachable!("only members are used"),
    }
}

/// Making the member itself public could change which method overrides which.
pub(super) fn write_accessor(cx: Context<'_>, out: &mut Output, declaration: Declaration) {
    let (program, name) = (cx.program, accessor_name(declaration));
    if let Declaration::Field { class, index } = declaration {
        let field = &program.classes[class].fields[index];
        let modifiers = if field.modifiers.has("static") { "public static" } else { "public" };
        let code = out.edits.members_of(program, class);
        emit!(code, "{modifiers} {} {name}() {{ return {}; }}", field.ty.text, field.name);
    } else if let Declaration::Method(id) = declaration {
        let (method, visibility) = (program.method(id), Visibility::public_in(program, id.class));
        let signature = Signature::of(method);
        let head = Header::new(&signature, Moment::Entry).declare_as(
            visibility,
            &method.result.text,
            &name,
            &[],
        );
        let arguments: Vec<_> = method.parameters.iter().map(|it| it.name.as_str()).collect();
        let code = out.edits.members_of(program, id.class);
        emit!(
            code,
            "{head} throws java.lang.Throwable {{ return {}({}); }}",
            method.name,
            arguments.join(", ")
        );
    }
}

/// Writes all ghost and model members.
pub(super) fn write(cx: Context<'_>, out: &mut Output) {
    let Context { program, contracts, .. } = cx;
    // The declaration of each model field that is defined, with the class that defines it.
    let mut defined = HashSet::new();
    for clause in contracts.represents.iter().map(|&id| &contracts.conjuncts[id]) {
        let class = clause.scope.class;
        let refusal = match represented(contracts, clause) {
            None => Unchecked::RepresentsNoModelField,
            Some((field, _)) if !contracts.is_checked(field.declaration) => {
                Feature::RepresentedField.into()
            }
            Some((field, _)) if field.is_static && field.class != class => {
                Unchecked::RepresentsInheritedStatic
            }
            Some((field, _)) if !program.with_supertypes(class).any(|it| it == field.class) => {
                Unchecked::RepresentsForeignField
            }
            Some((field, _)) if !defined.insert((field.declaration, class)) => {
                Unchecked::RepresentsTwice
            }
            // Even a clause that cannot be evaluated gets its method, to hide an inherited one.
            Some((field, ty)) => {
                model_field(&mut ConjunctWriter::new(cx, out), field, class, ty, Some(clause.id));
                continue;
            }
        };
        out.refusals.extend(clause.problem.is_none().then_some((clause.id, refusal)));
    }
    for member in contracts.members.iter().filter(|it| contracts.is_checked(it.declaration)) {
        let writer = &mut ConjunctWriter::new(cx, out);
        match member.kind {
            MemberKind::Ghost { .. } if has_accessors(program, member) => {
                ghost_of_interface(writer, member);
            }
            MemberKind::Ghost { initial } => ghost_field(writer, member, initial),
            MemberKind::ModelField if defined.contains(&(member.declaration, member.class)) => {}
            MemberKind::ModelField => {
                model_field(writer, member, member.class, member.ty.java(), None);
            }
            MemberKind::Method { body, .. } => model_methods::write(writer, member, body),
        }
    }
}

fn ghost_field(writer: &mut ConjunctWriter<'_>, field: &Member, initial: Option<ConjunctId>) {
    // A transient field leaves the serial form of the class as it is.
    let (modifier, block) = if field.is_static { ("static", "static") } else { ("transient", "") };
    writer.members.marked(Mark::Conjunct(field.declaration), |code| {
        emit!(code, "public {modifier} {};", declarator(field));
    });
    if let Some((id, call)) = initial.and_then(|id| Some((id, statement(writer, &[id], "null")?))) {
        writer
            .members
            .marked(Mark::Conjunct(id), |code| code.block(block, &as_statements([&call])));
    }
    writer.add_members_to(field.class);
}

fn declarator(field: &Member) -> String {
    let value = field.ty.empty_value().map(|empty| format!(" = {empty}")).unwrap_or_default();
    format!("{} {}{value}", field.ty.carrier(), java_name(field))
}

/// The field itself goes into each class that is the first in its line to implement the interface.
/// Any other object, such as a lambda or a record, has no value for it.
fn ghost_of_interface(writer: &mut ConjunctWriter<'_>, field: &Member) {
    let (program, ty, name) = (writer.cx.program, field.ty.carrier(), java_name(field));
    let can_hold = |class: usize| {
        matches!(program.classes[class].kind, ClassKind::Class | ClassKind::Enum)
            && program.classes[class].span.is_some()
            && program.with_supertypes(class).any(|it| it == field.class)
    };
    let is_first =
        |&class: &usize| program.with_supertypes(class).all(|it| can_hold(it) == (it == class));
    for class in (0..program.classes.len()).filter(is_first) {
        writer.members.marked(Mark::Conjunct(field.declaration), |code| {
            emit!(code, "private transient {};", declarator(field));
            emit!(code, "public {ty} {name}() {{ return {name}; }}");
            emit!(code, "public void {name}({ty} $value) {{ {name} = $value; }}");
        });
        writer.add_members_to(class);
    }
    writer.members.marked(Mark::Conjunct(field.declaration), |code| {
        emit!(code, "default {ty} {name}() {{ throw {COMPUTED}.UNKNOWN; }}");
        emit!(code, "default void {name}({ty} $value) {{}}");
    });
    writer.add_members_to(field.class);
}

/// A model field is a method, which each class with a `represents` clause overrides.
fn model_field(
    writer: &mut ConjunctWriter<'_>,
    field: &Member,
    class: usize,
    ty: &Type,
    definition: Option<ConjunctId>,
) {
    let signature = Signature::of_class(field.is_static);
    let ty = if field.ty.is_unbounded() { field.ty.carrier() } else { &ty.text };
    let visibility =
        if class == field.class { Visibility::public_in } else { Visibility::overriding_in };
    let visibility = visibility(writer.cx.program, class);
    let head =
        Header::new(&signature, Moment::Midway).declare_as(visibility, ty, &java_name(field), &[]);
    let mut body = computing(writer, ty, definition);
    body.line("return $result;");
    let blamed = definition.filter(|&id| writer.is_checked(id)).unwrap_or(field.declaration);
    writer.members.marked(Mark::Conjunct(blamed), |code| code.block(&head, &body));
    writer.add_members_to(class);
}

/// Statements that leave the value of a definition in `$result`, or throw if there is none.
pub(super) fn computing(
    writer: &mut ConjunctWriter<'_>,
    ty: &str,
    definition: Option<ConjunctId>,
) -> Code {
    let result = definition.and_then(|id| writer.result(id, VALIDITY));
    let result = result.unwrap_or_else(|| format!("{CHECKED_CALL}.UNKNOWN"));
    let is_integer = Type::named(ty).primitive().and_then(Primitive::range).is_some();
    let mut code = Code::statement(&format!("{CHECKED_CALL} $call = null;"));
    code.line("int $at = 0;");
    emit!(
        code,
        "{ty} $result = ({ty}) {COMPUTED}.{}({result});",
        if is_integer { "word" } else { "object" }
    );
    code
}
