//! Writes the checks of annotations. They lie in a *companion*: a generated class beside the
//! annotated one, with only static methods. So they need no source, and serve for a jar too.
//!
//! A method without JML has its hooks in the companion as well. The hooks of any other method call
//! the companion's `requires` and `ensures`.

use super::conjuncts::{ConjunctWriter, declare};
use super::{Context, Output, VALIDITY};
use crate::contract::model::{
    AnnotatedClass, AnnotatedMethod, ConjunctId, Moment, Role, Signature, SpecType,
};
use crate::contract::runtime::{BEANS, CHECKED_CALL, COUNTS, EXPLANATION, GENERATED};
use crate::contract::weave::{Code, Header, Visibility, emit, open};
use crate::java::{MethodId, Program};
use crate::jvm::Names;

/// The binary name of a class's companion, which is also its qualified name.
pub fn name(program: &Program, class: usize) -> String {
    format!("{}{}", program.classes[class].binary_name, Names::COMPANION)
}

/// The source file of a companion with these members.
pub fn source(program: &Program, class: usize, members: &Code) -> Code {
    let (name, mut code) = (name(program, class), Code::default());
    let (package, simple) = name.rsplit_once('.').unwrap_or(("", &name));
    if !package.is_empty() {
        emit!(code, "package {package};");
    }
    code.block(&format!("public final class {simple}"), members);
    code
}

/// Writes the methods that evaluate the conjuncts of all annotations.
pub(super) fn write(cx: Context<'_>, out: &mut Output) {
    for (&id, spec) in cx.contracts.methods.iter().filter(|(_, it)| !it.annotated.is_empty()) {
        let mut writer = ConjunctWriter::new(cx, out);
        write_method(&mut writer, id, &spec.annotated);
        let members = std::mem::take(&mut writer.members);
        out.companions.entry(id.class).or_default().append(&members);
    }
    for (&class, spec) in &cx.contracts.classes {
        let mut writer = ConjunctWriter::new(cx, out);
        write_class(&mut writer, &spec.annotated);
        let members = std::mem::take(&mut writer.members);
        if !members.is_empty() {
            out.companions.entry(class).or_default().append(&members);
        }
    }
}

/// The header of a method that judges some conjuncts, which all have one signature.
fn head(
    writer: &ConjunctWriter<'_>,
    first: ConjunctId,
    result: &str,
    name: &str,
    more: &[&str],
) -> String {
    let conjunct = writer.conjunct(first);
    let header = Header::new(&conjunct.scope.signature, conjunct.role.moment());
    declare(header, Visibility::Public, result, name, &[&["int $at"], more].concat())
}

fn write_method(writer: &mut ConjunctWriter<'_>, id: MethodId, own: &AnnotatedMethod) {
    if let Some(&first) = own.preconditions.first() {
        let mut code = Code::default();
        for &id in &own.preconditions {
            let next = writer.result(id, "$applies").map_or_else(
                || format!("{CHECKED_CALL}.MAYBE"),
                |result| format!("$call.require($applies, {id}, {result})"),
            );
            emit!(code, "if ($applies != {CHECKED_CALL}.NO) $applies = {next};");
        }
        code.line("return $applies;");
        let head = head(writer, first, "int", &format!("requires{}", id.index), &["int $applies"]);
        writer.members.block(&head, &code);
    }
    write_judge(writer, &format!("ensures{}", id.index), &own.postconditions);
    write_judge(writer, &format!("nonNull{}", id.index), &own.non_null_results);
}

/// Writes a method that reports each of some conjuncts that is false.
fn write_judge(writer: &mut ConjunctWriter<'_>, name: &str, conjuncts: &[ConjunctId]) {
    let Some(&first) = conjuncts.first() else { return };
    let mut code = Code::statement(&format!("int $applies = {VALIDITY};"));
    for &id in conjuncts {
        let check = writer.clause(&[id], "$applies");
        // A loop that calls a getter would otherwise read the whole list on each turn.
        if matches!(writer.conjunct(id).role, Role::NonNullResult { level: 1.. }) {
            code.append(&check.under("if ($call.isOutermost())"));
        } else {
            code.append(&check);
        }
    }
    let head = head(writer, first, "void", name, &[]);
    writer.members.block(&head, &code);
}

/// The agent's `Beans` looks `validate` up by name.
fn write_class(writer: &mut ConjunctWriter<'_>, own: &AnnotatedClass) {
    write_judge(writer, "fields", &own.non_null_fields);
    let Some(&first) = own.properties.first() else { return };
    let mut code = Code::statement("long $total = 0, $result;");
    for &id in &own.properties {
        let result = writer.result(id, VALIDITY).unwrap_or(format!("{CHECKED_CALL}.UNKNOWN"));
        let shown = writer.out.checking.shown.len();
        writer.out.checking.shown.push(writer.conjunct(id).text.to_string());
        open!(code, "if (!{BEANS}.isSettled($total))");
        emit!(code, "$result = {result};");
        emit!(code, "if ($result >= 0) {COUNTS}.judged({id}, $result == 0);");
        emit!(
            code,
            "if ($result > 0 && {EXPLANATION}.wanted()) {EXPLANATION}.show({shown}, false);"
        );
        emit!(code, "$total = {BEANS}.add($total, $result);");
        code.close();
    }
    code.line("return $total;");
    let head = head(writer, first, "long", "validate", &[]);
    writer.members.block(&head, &code);
}

/// What annotations add to the hooks of one method.
#[derive(Default)]
pub(super) struct Calls {
    /// These leave in `$nonNull` whether the arguments are valid.
    pub pre: Code,
    pub post: Code,
    /// The checks of the receiver's fields. A static hook has the receiver in `$this`.
    pub fields: Code,
}

impl Calls {
    pub fn is_empty(&self) -> bool {
        self.pre.is_empty() && self.post.is_empty() && self.fields.is_empty()
    }

    /// For hooks with the parameters of a signature. A method inherits its annotations.
    pub fn of(cx: Context<'_>, id: MethodId, hook: &Signature) -> Self {
        let Context { program, contracts, .. } = cx;
        let (mut calls, mut has_null_rule) = (Self::default(), false);
        for (owner, spec) in contracts.inherited_specs(program, id) {
            let call = |name: &str, conjuncts: &[ConjunctId], more: &[&str]| {
                let first = &contracts.conjuncts[*conjuncts.first()?];
                let passed = passed(hook, &first.scope.signature, first.role.moment());
                let arguments =
                    ["$call", "0"].iter().chain(more).map(|&it| it.to_owned()).chain(passed);
                let (class, arguments) =
                    (self::name(program, owner.class), arguments.collect::<Vec<_>>());
                Some(format!("{class}.{GENERATED}{name}{}({});", owner.index, arguments.join(", ")))
            };
            let own = &spec.annotated;
            if let Some(call) = call("requires", &own.preconditions, &["$nonNull"]) {
                emit!(calls.pre, "$nonNull = {call}");
            }
            // One null is one finding, at the nearest declaration that forbids it.
            let non_null = call("nonNull", &own.non_null_results, &[]).filter(|_| !has_null_rule);
            has_null_rule |= non_null.is_some();
            for call in non_null.into_iter().chain(call("ensures", &own.postconditions, &[])) {
                calls.post.line(&call);
            }
        }
        calls.fields = field_checks(cx, id, if hook.is_static { "$this" } else { "this" });
        calls
    }
}

/// An override may have narrower types than the method whose annotations it inherits.
fn passed(hook: &Signature, checker: &Signature, moment: Moment) -> Vec<String> {
    let names = hook.parameters.iter().map(|it| it.name.as_str()).chain(["$result"]);
    let result = checker.result.iter().filter(|_| moment == Moment::Return);
    let types = checker.parameters.iter().map(|it| &it.ty).chain(result);
    let cast = |(name, ty): (&str, &SpecType)| match ty.java() {
        ty if ty.is_reference() => format!("({}) (java.lang.Object) {name}", ty.text),
        _ => name.to_owned(),
    };
    names.zip(types).map(cast).collect()
}

/// Fields are checked when the fuzzer's own call ends. The program's calls may come in the middle of
/// some work, and no method can change a final field.
fn field_checks(
    Context { program, contracts, .. }: Context<'_>,
    id: MethodId,
    receiver: &str,
) -> Code {
    let (method, mut code) = (program.method(id), Code::default());
    if method.is_static() || method.is_private() || !program.has_code(id) {
        return code;
    }
    for class in program.with_supertypes(id.class) {
        let may_be_null = |&conjunct: &ConjunctId| {
            let Role::NonNullField { index, .. } = contracts.conjuncts[conjunct].role else {
                return false;
            };
            method.is_constructor() || !program.classes[class].fields[index].modifiers.has("final")
        };
        if contracts
            .classes
            .get(&class)
            .is_some_and(|it| it.annotated.non_null_fields.iter().any(may_be_null))
        {
            emit!(
                code,
                "if ($call.isOutermost()) {}.{GENERATED}fields($call, 0, {receiver});",
                name(program, class)
            );
        }
    }
    code
}
