use super::parse;
use crate::contract::model::Problem;
use crate::contract::source::jml::comments::Layers;
use crate::contract::source::jml::syntax::{
    Annotation, ClauseKind, Expr, ExprKind, ItemKind, SpecCase,
};
use crate::java::Span;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn annotation(text: &str) -> Annotation {
    parse(text, Span::new(0, text.len()), None)
}

fn problems(text: &str) -> Vec<Problem> {
    fn collect(cases: Vec<SpecCase>, problems: &mut Vec<Problem>) {
        for case in cases {
            for clause in case.clauses {
                if let ClauseKind::Unchecked(problem, _) = clause.kind {
                    problems.push(problem);
                }
            }
            collect(case.nested, problems);
        }
    }
    let annotation = annotation(text);
    let mut problems = annotation.unchecked.into_iter().map(|(_, problem)| problem).collect();
    collect(annotation.cases, &mut problems);
    problems
}

/// The first clause's expression, with parentheses around every operator and quantifier.
fn grouped(expression: &str) -> String {
    fn write(expr: &Expr, text: &str) -> String {
        let parts: Vec<_> = expr.children().into_iter().map(|child| write(child, text)).collect();
        match &expr.kind {
            ExprKind::Binary(op, ..) => format!("({} {op} {})", parts[0], parts[1]),
            ExprKind::Quantified(_) => format!("Q({})", parts.join("; ")),
            ExprKind::Conditional(..) => format!("If({})", parts.join(", ")),
            ExprKind::Cast(ty, _) => format!("As({}, {})", ty.0, parts[0]),
            ExprKind::Integer(value, ty) => format!("{value}:{}", ty.name()),
            _ => expr.span.of(text).to_owned(),
        }
    }
    let text = format!("ensures {expression}; ensures next;");
    match &annotation(&text).cases[0].clauses[..] {
        [first, _] => match &first.kind {
            ClauseKind::Ensures(expr) => write(expr, &text),
            other => panic!("{other:?}"),
        },
        other => panic!("{other:?}"),
    }
}

#[test]
fn operators_group_as_in_jml() {
    for (text, expected) in [
        ("a ==> b ==> c", "(a ==> (b ==> c))"),
        ("a <== b <== c", "((a <== b) <== c)"),
        ("a || b ==> c <==> d ? e : f", "If((((a || b) ==> c) <==> d), e, f)"),
        ("a <= b < c <= d", "(((a <= b) && (b < c)) && (c <= d))"),
        ("a < b == c < d", "((a < b) == (c < d))"),
        ("a >>> b > c >> d", "((a >>> b) > (c >> d))"),
        ("a - b - c * d", "((a - b) - (c * d))"),
        ("(a) - (long) -b + (List<int[]>) (c)", "((a - As(long, -b)) + As(List<int[]>, c))"),
        ("\\forall int i; a; b ==> c", "Q(a; (b ==> c))"),
        ("a ==> \\exists int i; b && c", "(a ==> Q((b && c)))"),
        ("\\forall int i; a; set.contains(i)", "Q(a; set.contains(i))"),
        (
            "-2147483648 + 0xFFFFFFFF + 2147483648 + 'a'",
            "(((-2147483648:int + -1:int) + 2147483648:long) + 97:char)",
        ),
    ] {
        assert_eq!(grouped(text), expected);
    }
}

#[test]
fn every_level_of_jml_parses_without_a_mistake() {
    for text in [
        "public normal_behaviour pre a; post b; assigns x, a[*], b[i .. j], c[0..n-1], this.*; also exceptional_behavior signals (E); signals_only \\nothing;",
        "requires_redundantly a; modifies \\nothing; diverges false; measured_by n; pure function",
        "old int a[] = b.clone(), c = 1; {| requires a; also requires b; {| ensures c; |} |}",
        "public static invariant a; instance invariant b; constraint c >= \\old(c); initially d; axiom e;",
        "public model instance int level; private represents level = 100 - x; in level, other; represents m \\such_that m > 0;",
        "ghost int[] seen = {1, 2}, more; set seen[0] = 1; set n++; set n += 2;",
        "requires n > 0; ensures \\result > 0; public static pure model <T> int f(int n) { if (n > 0) { return 1; } return 0; }",
        "maintaining a; loop_invariant b; decreases c; decreasing d; loop_writes i, a[*]; assert e : \"why\"; assume f; unreachable;",
        "ensures \\fresh(\\result) && \\invariant_for(this) && \\typeof(a) <: \\type(int[]) && \\nonnullelements(a) && \\not_modified(x);",
        "ensures (\\let \\bigint a = 1, b = 2; a + b > (\\count int i; 0 <= i < 2; true)) && (* it's; fine *) && new Foo(1).ok();",
        "nullable_by_default spec_pure strictly_pure helper spec_public non_null",
        "ghost \\seq s; model \\locset footprint; accessible \\inv : footprint; ensures s == \\seq_concat(\\old(s), \\seq_singleton(x)) && a.\\inv && \\reach(n, N, next).has(m);",
        "ensures \\subset(f, (\\infinite_union int i; 0 <= i; \\singleton(a[i])));",
        "relates \\result ==> \\other(\\result) \\given \\other(fuel) >= fuel; determines \\result, a \\by b, c;",
        "ensures Arrays.stream(a).allMatch(x -> x > 0) && List.<String>of().stream().map(String::length) != int.class;",
        "requires a\nensures b",
    ] {
        let mistakes: Vec<_> =
            problems(text).into_iter().filter(|problem| problem.is_mistake).collect();
        assert_eq!(mistakes, [], "{text}");
    }
}

#[test]
fn a_broken_clause_is_pointed_at_and_spares_its_neighbours() {
    let text = "requires a; ensures (\\forall int i; 0 <= i; b[i] > * 0); ensures c;";
    let [problem] = &problems(text)[..] else { panic!("{:?}", problems(text)) };
    assert_eq!((problem.offset, problem.is_mistake), (text.find('*').unwrap(), true));
    assert_eq!(problem.reason.to_string(), "expected an expression, found `*`");
    assert_eq!(annotation(text).cases[0].clauses.len(), 3);
}

#[test]
fn a_set_may_call_a_builtin() {
    let set = &annotation("set \\typeof(o);").items[0].kind;
    assert!(matches!(set, ItemKind::Set(_, Ok(_))), "{set:?}");
}

#[test]
fn a_modifier_between_clauses_does_not_split_their_case() {
    assert_eq!(annotation("requires a; pure ensures b;").cases.len(), 1);
}

#[test]
fn the_contract_of_a_broken_model_method_stays_with_it() {
    for declaration in [
        "memoized model int f(int n);",
        "public modle int f(int n);",
        "model int f int n);",
        "model @Pure fast int[] f(int n) { return null; }",
    ] {
        let read = annotation(&format!("ensures a; {declaration}"));
        assert!(read.cases.is_empty() && !read.unchecked.is_empty(), "{declaration}");
    }
}

#[test]
fn endless_nesting_is_refused() {
    for piece in [
        "(",
        "!",
        "a + ",
        "a && (",
        "switch (a) { default -> ",
        "a.",
        "(int) ",
        "\\old(",
        "a < (b < ",
        "new A<",
        "\\forall int i; ",
    ] {
        let text = format!("ensures {} a;", piece.repeat(5000));
        assert!(problems(&text)[0].is_mistake, "{piece}");
    }
    assert!(problems(&"{| ".repeat(5000))[0].is_mistake);
}

const FRAGMENTS: &str = "requires ensures signals signals_only old also {| |} normal_behavior model ghost \
    invariant assignable set represents in maps return ++ += \\count \\type \\into \\forall \\sum \\let \\old \\result \\lbl \\fresh \\bigint int new \
    switch case default instanceof else assume && || nullable class a b ( ) [ ] { } ; , . .. < > >= ==> ? : :: -> = * - ! 0 0x 1e 1.5f ' '\\ \" \"\\u (* *) é \\ \n //@ /*@ */ @";

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_parsed_with_its_problems_inside_it(
        fragments in prop::collection::vec(prop::sample::select(FRAGMENTS.split(' ').collect::<Vec<_>>()), 0..24),
        separator in prop::sample::select(&["", " "][..]),
        noise in "\\PC{0,8}",
    ) {
        let source = format!("/*@ {}{noise}", fragments.join(separator));
        let layers = Layers::of(&source);
        prop_assert_eq!(layers.jml.len(), source.len());
        for problem in problems(&layers.jml) {
            prop_assert!(source.is_char_boundary(problem.offset));
        }
    }
}
