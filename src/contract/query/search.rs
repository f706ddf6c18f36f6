//! What contracts tell the instrumenter and the search.

use crate::contract::model::{
    Conjunct, ConjunctId, Contracts, Declaration, ExprKind, Literal, MethodSpec, Modifier, Role,
    TwoRun,
};
use crate::input::Dictionary;
use crate::java::{Location, MethodId, Program};

/// The numbers and strings that are written in the contracts which bind a class.
pub fn constants(contracts: &Contracts, program: &Program, class: usize) -> Dictionary {
    let of_methods = program.methods_of(class).flat_map(|id| contracts.conjuncts_of(program, id));
    let of_classes = program.with_supertypes(class).flat_map(|it| contracts.conjuncts_of_class(it));
    let mut found = Dictionary::default();
    for expr in of_methods.chain(of_classes).flat_map(Conjunct::descendants) {
        match &expr.kind {
            ExprKind::Integer(value, _) => found.integers.push(*value),
            ExprKind::Literal(Literal::Floating(text)) => {
                found.floats.extend(text.trim_end_matches(['f', 'd']).parse::<f64>());
            }
            ExprKind::Literal(Literal::String(units)) => found.strings.push(units.clone()),
            _ => {}
        }
    }
    found
}

/// A class in some of whose code integer overflow is a finding.
pub struct OverflowScope {
    pub class: usize,
    pub by_default: bool,
    /// The first and the last line of each method that differs from the default.
    pub exceptions: Vec<(usize, usize)>,
}

/// `everywhere` is the user's option. `code_safe_math` and `code_java_math` both win over it.
pub fn overflow_scopes(
    contracts: &Contracts,
    program: &Program,
    everywhere: bool,
) -> Vec<OverflowScope> {
    let choice = |declaration| {
        let is_checked = contracts.has_modifier(declaration, Modifier::CodeSafeMath);
        (is_checked || contracts.has_modifier(declaration, Modifier::CodeJavaMath))
            .then_some(is_checked)
    };
    let scope = |class: usize| {
        let by_default =
            Declaration::scopes(program, class, None).find_map(choice).unwrap_or(everywhere);
        let differing = program
            .methods_of(class)
            .filter(|&id| choice(Declaration::Method(id)) == Some(!by_default));
        let (file, spans) =
            (program.file_of(class), differing.filter_map(|id| program.method(id).span));
        let exceptions = spans.map(|it| (file.line_of(it.start), file.line_of(it.end))).collect();
        OverflowScope { class, by_default, exceptions }
    };
    (0..program.classes.len())
        .map(scope)
        .filter(|it| it.by_default || !it.exceptions.is_empty())
        .collect()
}

/// A `relates` or `determines` clause, as the search and the reports know it.
pub struct TwoRunClause {
    /// The first conjunct that judges a pair. It has a verdict for each pair that is compared.
    pub first_claim: ConjunctId,
    /// The conjuncts that a pair must meet to be compared.
    pub given: Vec<ConjunctId>,
    /// For the receiver, if there is one, and for each parameter: whether the calls may differ in it.
    pub is_free: Vec<bool>,
    pub is_checked: bool,
    /// Whether it is a `determines`, under which any other state may differ too.
    pub frees_all_state: bool,
    pub location: Location,
    pub text: String,
}

/// A method's own and inherited clauses.
pub fn two_run_clauses(
    contracts: &Contracts,
    program: &Program,
    id: MethodId,
) -> Vec<TwoRunClause> {
    let all = contracts.two_runs_of(program, id).into_iter();
    all.map(|clause| two_run_clause(contracts, program, clause)).collect()
}

/// The clauses of all methods that can be checked.
pub fn checked_two_run_clauses(contracts: &Contracts, program: &Program) -> Vec<TwoRunClause> {
    let all = contracts.methods.values().flat_map(MethodSpec::two_runs);
    all.map(|clause| two_run_clause(contracts, program, clause))
        .filter(|it| it.is_checked)
        .collect()
}

fn two_run_clause(contracts: &Contracts, program: &Program, clause: &TwoRun) -> TwoRunClause {
    let checked = clause.claims.iter().copied().find(|&id| contracts.is_checked(id));
    let first = &contracts.conjuncts[clause.claims[0]];
    TwoRunClause {
        first_claim: checked.unwrap_or(first.id),
        given: clause.given.clone(),
        is_free: clause.is_free.clone(),
        is_checked: checked.is_some(),
        frees_all_state: matches!(first.role, Role::SameOutput),
        location: first.clause.location(program),
        text: first.clause.text.to_string(),
    }
}
