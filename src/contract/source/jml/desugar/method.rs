//! The contract of a method: its spec cases, its purity, and the rules against null.

use super::nullness::{allowed, forbidden};
use super::{Maker, body};
use crate::contract::model::{
    Behavior, Body, Declaration, MethodSpec, Origin, Problem, Role, Signals, Signature, SpecCase,
    TwoRun,
};
use crate::contract::source::jml::attach::{InCode, header_end};
use crate::contract::source::jml::keywords;
use crate::contract::source::jml::syntax::{self, ClauseKind, Consequence, Expr, ExprKind};
use crate::java::{FileId, MethodId, Nesting, Span};
use crate::note::contract::{Feature, Unchecked};
use std::sync::Arc;

/// The cases come with their file, which may be a `.jml` file.
pub(super) fn add(
    maker: &mut Maker<'_>,
    id: MethodId,
    (file, cases): (FileId, Vec<syntax::SpecCase>),
    in_code: Vec<InCode>,
) {
    let (program, attached) = (maker.read.program, maker.read.attached);
    let (class, method) = (&program.classes[id.class], program.method(id));
    add_nullable(maker, id);
    let Some(span) = method.span else { return };
    let (mut spec, first) = (MethodSpec::default(), maker.next_id());
    (maker.file, maker.scope.method) = (file, Some(id));
    maker.scope.signature = Signature::of(method).into();
    for written in cases {
        // Stray text must not become a case without a precondition, which would admit any input.
        let is_stray = is_only_mistakes(&written);
        let case = spec_case(maker, written, &mut spec.may_diverge);
        spec.cases.extend((!is_stray).then_some(case));
    }
    let scopes = [Declaration::Method(id), Declaration::Class(id.class)].into_iter();
    let mut modifiers = scopes.flat_map(|scope| attached.modifiers_of(scope));
    if let Some(pure) = modifiers.find(|modifier| keywords::is_purity(&modifier.word)) {
        maker.file = pure.file;
        spec.purity = Some(maker.add(Role::Pure, pure.span, Body::Implied).id);
    }
    maker.file = class.file;
    // javac passes such a constructor the captured variables too, in an order of its own.
    let has_hidden_parameters = method.is_constructor() && class.nesting == Nesting::Local;
    // The rule against null is only checked in a class with JML, and not where a library's method
    // sets the rules, as for `equals`.
    if attached.classes_with_jml.contains(&id.class)
        && method.body.is_some()
        && !has_hidden_parameters
        && program.overridden(id).all(|overridden| overridden.is_some())
    {
        add_non_null_rules(maker, &mut spec, id, span);
    }
    spec.points = in_code.into_iter().flat_map(|each| body::points(maker, each)).collect();
    spec.conjuncts = maker.added_since(first);

    if !spec.conjuncts.is_empty() && maker.contracts.is_skipped(program, id) {
        for &id in &spec.conjuncts {
            let conjunct = &mut maker.contracts.conjuncts[id];
            if !conjunct.role.is_precondition() && conjunct.clause.origin == Origin::Jml {
                conjunct.refuse(Unchecked::SkippedByModifier);
            }
        }
    }
    if has_hidden_parameters {
        maker.refuse(spec.conjuncts, &Feature::JmlOfLocalConstructor.into());
    } else if !spec.conjuncts.is_empty() || !spec.cases.is_empty() {
        maker.contracts.methods.insert(id, spec);
    }
}

fn add_nullable(maker: &mut Maker<'_>, id: MethodId) {
    let (rules, nullable) = (maker.read.null_rules(), &mut maker.contracts.nullable);
    for index in 0..maker.read.program.method(id).parameters.len() {
        nullable.extend(allowed(Declaration::Parameter(id, index), rules.of_parameter(id, index)));
    }
    nullable.extend(allowed(Declaration::Method(id), rules.of_result(id)));
}

fn add_non_null_rules(maker: &mut Maker<'_>, spec: &mut MethodSpec, id: MethodId, span: Span) {
    let (rules, method) = (maker.read.null_rules(), maker.read.program.method(id));
    let name_end = header_end(&maker.read.layers[maker.file].code, method, span);
    let at_name = Span::new(name_end.saturating_sub(1), name_end);
    for (index, parameter) in method.parameters.iter().enumerate() {
        for level in forbidden(rules.of_parameter(id, index)) {
            let role = Role::NonNullParameter { index, level };
            spec.non_null_parameters.push(maker.non_null(role, parameter.span.unwrap_or(at_name)));
        }
    }
    for level in forbidden(rules.of_result(id)) {
        spec.non_null_results.push(maker.non_null(Role::NonNullResult { level }, at_name));
    }
}

fn is_only_mistakes(case: &syntax::SpecCase) -> bool {
    let is_mistake = |kind: &ClauseKind| matches!(kind, ClauseKind::Unchecked(it, Consequence::None | Consequence::Frame) if it.is_mistake);
    case.behavior.is_none()
        && case.nested.is_empty()
        && case.clauses.iter().all(|clause| is_mistake(&clause.kind))
}

fn spec_case(maker: &mut Maker<'_>, written: syntax::SpecCase, may_diverge: &mut bool) -> SpecCase {
    let syntax::SpecCase { binds_only_own_body, follows_also, .. } = written;
    let (behavior, keyword) = written.behavior.unzip();
    let start =
        keyword.or(written.clauses.first().map(|it| it.span)).map(|it| (maker.file, it.start));
    let mut case =
        SpecCase { behavior, start, binds_only_own_body, follows_also, ..SpecCase::default() };
    let first = maker.next_id();
    if let Some((Behavior::Exceptional, span)) = written.behavior {
        case.ensures.push(vec![maker.add(Role::MustThrow, span, Body::Unreachable).id]);
    }
    for clause in written.clauses {
        *may_diverge |= matches!(
            clause.kind,
            ClauseKind::MayDiverge | ClauseKind::Unchecked(_, Consequence::Termination)
        );
        add_clause(maker, &mut case, clause);
    }
    case.counted_as = (first < maker.next_id()).then_some(first);
    case.nested = written.nested.into_iter().map(|it| spec_case(maker, it, may_diverge)).collect();
    case.conjuncts = maker.added_since(first);
    case
}

fn add_clause(
    maker: &mut Maker<'_>,
    case: &mut SpecCase,
    syntax::Clause { span, kind }: syntax::Clause,
) {
    let (names, class) = (maker.read.type_names, maker.scope.class);
    let thrown =
        |types: &[_]| Role::Thrown(types.iter().map(|ty| names.resolve(class, ty)).collect());
    match kind {
        ClauseKind::Requires(expr) => case.entry.extend(maker.split(&Role::Requires, span, &expr)),
        ClauseKind::Old(variable, value) => {
            let id = maker.single(Role::Old, span, value);
            maker.declare(&[id], Some(&variable));
            case.entry.push(id);
        }
        ClauseKind::Ensures(expr) => case.ensures.push(maker.split(&Role::Ensures, span, &expr)),
        ClauseKind::Signals { exception, variable, predicate } => {
            let exception = maker.add(thrown(&[exception]), span, Body::Implied).id;
            let predicate =
                predicate.map_or(Vec::new(), |it| maker.split(&Role::Signals, span, &it));
            maker.declare(&predicate, variable.as_ref());
            case.signals.push(Signals { exception, predicate });
        }
        ClauseKind::SignalsOnly(types) => {
            case.signals_only.push(maker.add(thrown(&types), span, Body::Implied).id);
        }
        ClauseKind::Assignable(list) => {
            case.assignable.push(maker.frame(Role::Assignable, span, list));
        }
        ClauseKind::Measure(measure) => {
            case.measures.push(maker.single(Role::Measure, span, measure));
        }
        ClauseKind::MayDiverge => {
            maker.add(Role::Other, span, Body::Everything);
        }
        ClauseKind::Relates { claim, given } => {
            case.two_runs.extend(relates(maker, span, &claim, given.as_ref()));
        }
        ClauseKind::Determines { outputs, inputs } => {
            case.two_runs.extend(determines(maker, span, outputs, inputs));
        }
        ClauseKind::Unchecked(problem, consequence) => {
            let (role, list) = match consequence {
                Consequence::Validity => (Role::Requires, &mut case.entry),
                Consequence::Exceptions => (thrown(&[]), &mut case.signals_only),
                Consequence::Frame => (Role::Assignable, &mut case.assignable),
                Consequence::None | Consequence::Termination => (Role::Other, &mut Vec::new()),
            };
            list.push(maker.unchecked(role, span, problem));
        }
    }
}

/// The two calls may differ in the parameters that `\given` names inside `\other`.
fn relates(
    maker: &mut Maker<'_>,
    clause: Span,
    claim: &Expr,
    given: Option<&Expr>,
) -> Option<TwoRun> {
    let others = given.into_iter().flat_map(Expr::descendants);
    let others: Vec<_> = others.filter(|expr| matches!(expr.kind, ExprKind::Other(_))).collect();
    let is_free = for_each_operand(&maker.scope.signature, |name| {
        name != "this" && others.iter().flat_map(|it| it.descendants()).any(|it| is_named(it, name))
    });
    if !others.is_empty() && !is_free.contains(&true) {
        return refuse(maker, clause, Unchecked::NothingMayDiffer);
    }
    with_second_call(maker, clause, |maker| {
        let claims = maker.split(&Role::Relates, clause, claim);
        let given = given.map_or(Vec::new(), |given| maker.split(&Role::Given, clause, given));
        TwoRun { given, claims, is_free }
    })
}

/// The two calls may differ in all that `\by` does not list. An operand that it lists by its bare
/// name is built the same way twice, and needs no check.
fn determines(
    maker: &mut Maker<'_>,
    clause: Span,
    outputs: Vec<Expr>,
    mut inputs: Vec<Expr>,
) -> Option<TwoRun> {
    if outputs.is_empty() {
        return None;
    }
    let is_free = for_each_operand(&maker.scope.signature, |name| {
        inputs.extract_if(.., |input| is_named(input, name)).count() == 0
    });
    with_second_call(maker, clause, |maker| {
        let mut each = |role: Role, operands: Vec<Expr>| {
            operands.into_iter().map(|it| maker.single(role.clone(), clause, it)).collect()
        };
        let claims = each(Role::SameOutput, outputs);
        TwoRun { given: each(Role::SameInput, inputs), claims, is_free }
    })
}

fn for_each_operand(signature: &Signature, test: impl FnMut(&str) -> bool) -> Vec<bool> {
    let parameters = signature.parameters.iter().map(|it| it.name.as_str());
    (!signature.is_static).then_some("this").into_iter().chain(parameters).map(test).collect()
}

fn with_second_call(
    maker: &mut Maker<'_>,
    clause: Span,
    make: impl FnOnce(&mut Maker<'_>) -> TwoRun,
) -> Option<TwoRun> {
    let (program, single) = (maker.read.program, Arc::clone(&maker.scope.signature));
    if single.is_constructor || !program.is_nameable(maker.scope.class) {
        return refuse(maker, clause, Unchecked::NoPairs);
    }
    maker.scope.signature = single.paired(&program.classes[maker.scope.class].ty).into();
    let two_run = make(maker);
    maker.scope.signature = single;
    Some(two_run)
}

fn refuse(maker: &mut Maker<'_>, clause: Span, reason: Unchecked) -> Option<TwoRun> {
    maker.unchecked(Role::Other, clause, Problem::unsupported(clause.start, reason));
    None
}

fn is_named(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(own) if own == name)
}
