//! Writes a model method, with the checks of its own contract.
//!
//! A body that is a block is plain Java, to which a `\bigint` is a long. So such a block gets a method
//! of its own, and calls each model method through a twin that takes and gives longs.

use super::conjuncts::ConjunctWriter;
use super::members::{computing, java_name, java_use};
use crate::contract::model::{
    Body, ConjunctId, JavaPiece, Member, MemberRef, Moment, Parameter, Signature, SpecType, Target,
};
use crate::contract::runtime::{CHECKED_CALL, GENERATED, MODEL_CONTRACTS, WIDE};
use crate::contract::weave::{Code, Header, Mark, Visibility, emit, open};
use crate::note::contract::{Feature, Unchecked};

const TWIN: &str = "$java";

pub(super) fn write(writer: &mut ConjunctWriter<'_>, method: &Member, body: Option<ConjunctId>) {
    let written = &*writer.conjunct(method.declaration).scope.signature;
    let visibility = Visibility::public_in(writer.cx.program, method.class);
    let head = |signature: &Signature, visibility, result: &str, name: &str| {
        let head = Header::new(signature, Moment::Midway).declare_as(visibility, result, name, &[]);
        format!("{head} throws java.lang.Throwable")
    };
    let (name, result, in_java) = (java_name(method), method.ty.carrier(), &method.ty.java().text);
    let mut code = Code::default();
    let mut value = match body.map(|id| writer.conjunct(id)).filter(|it| it.problem.is_none()) {
        Some(block) if let Body::Java(pieces) = &block.body => {
            let own = format!("{GENERATED}method$block{}", block.id);
            code.push(&head(written, Visibility::Private, in_java, &own));
            match java_block(writer, method, written, pieces) {
                Ok(java) => code.marked(Mark::Conjunct(block.id), |code| code.line(&java)),
                Err(reason) => writer.out.refusals.push((block.id, reason)),
            }
            let call = format!("{own}({})", arguments(written, as_long));
            let mut value = Code::statement(&format!("{CHECKED_CALL} $call;"));
            value.line("int $at = 0;");
            emit!(value, "{result} $result = {};", as_wide(&method.ty, &call));
            value
        }
        _ => computing(writer, result, body),
    };
    if method.cases.is_empty() {
        value.line("return $result;");
    } else {
        value = with_contract(writer, method, written, &value);
    }
    code.block(&head(&written.carried(), visibility, result, &name), &value);
    if has_twin(method, written) {
        open!(code, "{}", head(written, visibility, in_java, &format!("{name}{TWIN}")));
        let call = format!("{name}({})", arguments(written, as_wide));
        emit!(code, "return {};", as_long(&method.ty, &call));
        code.close();
    }
    writer.members.marked(Mark::Conjunct(method.declaration), |members| members.append(&code));
    writer.add_members_to(method.class);
}

fn types<'m>(method: &'m Member, signature: &'m Signature) -> impl Iterator<Item = &'m SpecType> {
    signature.parameters.iter().map(|it| &it.ty).chain([&method.ty])
}

fn has_twin(method: &Member, signature: &Signature) -> bool {
    types(method, signature).any(SpecType::is_unbounded)
        && !types(method, signature).any(SpecType::is_real)
}

fn as_long(ty: &SpecType, value: &str) -> String {
    if ty.is_unbounded() { format!("{value}.exactly()") } else { value.to_owned() }
}

fn as_wide(ty: &SpecType, value: &str) -> String {
    if ty.is_unbounded() { format!("{WIDE}.of({value})") } else { value.to_owned() }
}

fn arguments(signature: &Signature, convert: fn(&SpecType, &str) -> String) -> String {
    let all = signature.parameters.iter().map(|Parameter { name, ty }| convert(ty, name));
    all.collect::<Vec<_>>().join(", ")
}

fn java_block(
    writer: &mut ConjunctWriter<'_>,
    method: &Member,
    signature: &Signature,
    pieces: &[JavaPiece],
) -> Result<String, Unchecked> {
    let contracts = writer.cx.contracts;
    let mut member = |used: &MemberRef| {
        let java = java_use(writer.cx, writer.out, method.class, used)?;
        let Target::Spec(id) = used.target else { return Ok(java) };
        let other = &contracts.members[id];
        let signature = &contracts.conjuncts[other.declaration].scope.signature;
        match other.arity() {
            _ if types(other, signature).any(SpecType::is_real) => Err(Feature::RealInBlock.into()),
            Some(_) if has_twin(other, signature) => Ok(java + TWIN),
            Some(_) => Ok(java),
            None => Ok(as_long(&other.ty, &java)),
        }
    };
    if types(method, signature).any(SpecType::is_real) {
        return Err(Feature::RealInBlock.into());
    }
    let piece = |piece: &JavaPiece| match piece {
        JavaPiece::Text(text) => Ok(text.clone()),
        JavaPiece::Member(used) => member(used),
    };
    pieces.iter().map(piece).collect()
}

/// Returns the `$result` that the statements of `value` declare.
fn with_contract(
    writer: &mut ConjunctWriter<'_>,
    method: &Member,
    signature: &Signature,
    value: &Code,
) -> Code {
    let yes = format!("{CHECKED_CALL}.YES");
    let mut code = Code::statement(&format!("int $depth = {MODEL_CONTRACTS}.enter();"));
    code.open("try");
    code.append(value);
    let objects = signature.parameters.iter().filter(|it| it.ty.java().is_reference());
    let receiver = if method.is_static { "null" } else { "this" };
    let nulls = objects.map(|it| format!(" || {} == null", it.name)).collect::<Vec<_>>().concat();
    emit!(code, "$call = {MODEL_CONTRACTS}.begin({receiver}, false{nulls});");
    code.open("if ($call != null) try");
    emit!(code, "int $applies = {yes};");
    for case in &method.cases {
        let tests: Option<Vec<_>> = case
            .entry
            .iter()
            .map(|&id| Some(format!(" && {} == 0", writer.result(id, &yes)?)))
            .collect();
        if let Some(tests) = tests {
            let claims = case.ensures.iter().map(|it| writer.clause(it, &yes)).collect();
            code.block(&format!("if (true{})", tests.concat()), &claims);
        } else {
            let checked = case.conjuncts.iter().filter(|&&id| writer.cx.contracts.is_checked(id));
            writer
                .out
                .refusals
                .extend(checked.map(|&id| (id, Unchecked::PreconditionOfModelMethod)));
        }
    }
    code.chain("finally");
    emit!(code, "{MODEL_CONTRACTS}.end();");
    code.close();
    code.line("return $result;");
    code.chain("finally");
    emit!(code, "{MODEL_CONTRACTS}.leave($depth);");
    code.close();
    code
}
