//! The programs in `tests/programs`. A line that ends in `// finds KIND` must give that finding,
//! and one that ends in `// notes KIND` that note. There must be no other of either.

use crate::support::shown::expect_reproducible;
use crate::support::{Run, Sandbox, repository};
use std::collections::BTreeSet;
use std::fs;

/// Fuzzes a program such as `inputs/Arguments`, and compares the result with its marked lines.
fn check(program: &str, runs: u32) -> Run {
    check_with(program, runs, &[])
}

fn check_with(program: &str, runs: u32, options: &[&str]) -> Run {
    let file = repository(&format!("tests/programs/{program}.java"));
    let source = fs::read_to_string(&file).unwrap();
    let sandbox = Sandbox::with(file.file_name().unwrap().to_str().unwrap(), &source);
    let run = sandbox.fuzz(runs, &[options, &["--verbose"]].concat());
    for (key, marker) in [("findings", "// finds "), ("notes", "// notes ")] {
        let marked = source.lines().zip(1_u64..).filter_map(|(line, number)| {
            let kinds = line.split_once(marker)?.1.split(" //").next()?.split(", ");
            Some(kinds.map(move |kind| (Some(number), kind)))
        });
        let actual = run
            .list(key)
            .iter()
            .map(|entry| (entry["line"].as_u64(), entry["kind"].as_str().unwrap()));
        assert_eq!(
            actual.collect::<BTreeSet<_>>(),
            marked.flatten().collect(),
            "{key} in:\n{}",
            run.text
        );
    }

    expect_reproducible(&sandbox, &run, &source);
    run
}

/// The Java of each finding, without indentation and the name of the top-level class.
fn briefly(run: &Run, class: &str) -> Vec<String> {
    let brief = |java: &String| java.replace("    ", "").replace(&format!("{class}."), "");
    run.java().iter().map(brief).collect()
}

#[test]
fn arithmetic_in_specifications_agrees_with_big_integers() {
    check("expressions/Arithmetic", 400_000);
}

#[test]
fn quantifiers_run_over_every_finite_range() {
    check("expressions/Quantifiers", 400_000);
}

#[test]
fn old_values_come_from_the_entry() {
    check("expressions/OldValues", 200_000);
}

#[test]
fn heap_dialects_have_their_values_and_samples_only_refute() {
    check("expressions/Heap", 50_000)
        .expect(1, &["so it is only sampled", "a field `nxt`", "it went from "]);
}

#[test]
fn exact_numbers_collections_and_labels_have_their_values() {
    let remarks = ["this run overflows at Exact.java:", "this run computes NaN at Exact.java:"];
    check("expressions/Exact", 30_000).expect(1, &remarks);
}

/// The binary trees with so many nodes, each as the bits of a walk that gives 1 for a node.
fn tree_shapes(nodes: usize) -> Vec<String> {
    let with_left = |left: usize| {
        let rights = tree_shapes(nodes - 1 - left);
        let join =
            |left: String| rights.iter().map(|right| format!("1{left}{right}")).collect::<Vec<_>>();
        tree_shapes(left).into_iter().flat_map(join).collect::<Vec<_>>()
    };
    if nodes == 0 { vec!["0".to_owned()] } else { (0..nodes).flat_map(with_left).collect() }
}

/// No call changes these structures, so each branch needs fields that are set.
#[test]
fn any_state_reaches_each_small_tree_and_heap() {
    let (trees, digits) = (tree_shapes(4), || 0..=3);
    let triples =
        digits().flat_map(|a| digits().flat_map(move |b| digits().map(move |c| [a, b, c])));
    let heaps: Vec<_> = triples.filter(|[a, b, c]| a >= b && a >= c).collect();
    // The fourth Catalan number, and the sum of the first four squares.
    assert_eq!((trees.len(), heaps.len()), (14, 30));
    let cases = |labels: Vec<String>| {
        labels.iter().map(|it| format!("case {it}: return {it};")).collect::<Vec<_>>().concat()
    };
    let source = fs::read_to_string(repository("tests/programs/contracts/Shapes.java")).unwrap();
    let source = source
        .replace("/* trees */", &cases(trees.iter().map(|it| format!("0b{it}")).collect()))
        .replace(
            "/* heaps */",
            &cases(heaps.iter().map(|[a, b, c]| format!("1{a}{b}{c}")).collect()),
        );
    let run = Sandbox::with("Shapes.java", &source).fuzz(250_000, &["--any-state"]);
    let branches = &run.summary["branches"];
    assert_eq!(branches["covered"], branches["total"], "{}", run.text);
}

#[test]
fn any_state_keeps_to_the_invariants_and_what_is_assumed_away_is_no_finding() {
    check_with(
        "contracts/AnyState",
        100_000,
        &["--any-state", "--assume-no-overflow", "--assume-finite"],
    )
    .expect(1, &["Needs --any-state"]);
}

#[test]
fn exceptions_are_judged_by_the_cases_that_apply() {
    check("contracts/Exceptions", 100_000);
}

#[test]
fn checks_fit_every_kind_of_declaration() {
    check("contracts/Declarations", 200_000);
}

#[test]
fn classes_keep_their_promises_at_every_exit() {
    check("contracts/Invariants", 100_000);
}

#[test]
fn subtypes_are_held_to_what_they_inherit() {
    check("contracts/Inheritance", 100_000);
}

#[test]
fn lambdas_constants_and_inherited_methods_answer_for_their_interfaces() {
    check("contracts/Implementers", 100_000);
}

#[test]
fn patterns_switches_and_shifts_have_their_values() {
    check("expressions/Expressions", 200_000);
}

#[test]
fn a_modifier_about_null_speaks_of_what_follows_it() {
    check("contracts/Nulls", 50_000);
}

#[test]
fn what_a_library_may_have_changed_is_compared_or_said() {
    check("contracts/Handed", 50_000);
}

#[test]
fn frames_forbid_only_changes_to_what_was_there() {
    check("contracts/Frames", 300_000);
}

#[test]
fn jml_in_code_is_checked_where_it_stands() {
    check("contracts/InCode", 200_000);
}

#[test]
fn ghost_and_model_members_have_values() {
    check("contracts/Models", 100_000);
}

#[test]
fn what_is_not_checked_is_said_and_never_gives_a_finding() {
    check("expressions/Unchecked", 50_000).expect(
        1,
        &[
            "did you mean `requires`?",
            "`n` has no finite range",
            "cannot find symbol: variable missing",
        ],
    );
}

#[test]
fn unruly_programs_are_survived_and_judged() {
    check("misbehaving/Unruly", 20_000);
}

#[test]
fn an_input_that_is_only_large_is_no_hang() {
    let run = Sandbox::with(
        "Slow.java",
        fs::read(repository("tests/programs/misbehaving/Slow.java")).unwrap(),
    )
    .fuzz(20_000, &[]);
    run.expect(0, &["Slow.java:5: slow"]);
}

#[test]
fn search_meets_narrow_preconditions_and_magic_values() {
    check("search/Needles", 1_500_000);
}

#[test]
fn every_kind_of_argument_is_shrunk_and_printed_exactly() {
    let expected = [
        "Arguments.flag(true);",
        "Arguments.small((byte) -128, (short) 300);",
        "Arguments.letter('\\n');",
        "Arguments.wide(Long.MIN_VALUE);",
        "Arguments.fraction(Float.NaN, -0.0);",
        "Arguments.boxed(7, 'a');",
        "Arguments.text(\"\\\"\\\\\\ud800\");",
        "Arguments.absent(null);",
        "Arguments.cube(new long[][][] {{{5L}}});",
        "Arguments.names(new String[] {\"\", \"\"});",
        "Arguments.identity(new String(\"x\"));",
        "Arguments.Suit.SPADES.beats(Arguments.Suit.HEARTS);",
        "Arguments arguments = new Arguments(3); arguments.scaled(2);",
    ];
    assert_eq!(check("inputs/Arguments", 2_000_000).java(), expected);
}

#[test]
fn sequences_are_shrunk_and_printed_as_a_person_would_write_them() {
    let expected = [
        "Shelf shelf = new Shelf(); for (int i = 0; i < 41; i++) { shelf.put(0); }",
        "Guests guests = new Guests(); for (int i = 0; i < 30; i++) { guests.admit(i); }",
        "Purse purse = new Purse(); purse.takeAll(purse);",
        "long[] from = {1L}; move(from, from);",
        "Door door = new Door(); try { door.pass(); } catch (IllegalStateException expected) { } door.open();",
        "Fuse fuse = new Fuse(); fuse.add(1); fuse.test();",
        "Train train = new Train(); Train.Car car = train.new Car(); car.board(); car.board(); train.perRider(car);",
        "Reversible reversible = new Reversible(); reversible.turnBack(); reversible.read();",
        "Order.Builder builder = new Order.Builder(); builder.items(7); Order order = builder.build(); order.share();",
    ];
    assert_eq!(briefly(&check("inputs/Sequences", 300_000), "Sequences"), expected);
}

#[test]
fn a_failure_that_needs_static_state_comes_with_the_calls_that_make_it() {
    let expected = [
        "for (int i = 0; i < 7; i++) { Tickets.issue(); }",
        "Roster.dismiss(); Office.head();",
        "for (int i = 0; i < 3; i++) { Lamps.light(); }",
        "Alarm.trip(); Alarm.trip();",
    ];
    assert_eq!(briefly(&check("inputs/Statics", 200_000), "Statics"), expected);
}

#[test]
fn objects_come_from_constants_where_no_constructor_is_at_hand() {
    let expected = [
        "Colour.BLACK.darkness();",
        "for (int i = 0; i < 3; i++) { Registry.INSTANCE.register(); }",
        "invert(Rule.DROP);",
    ];
    assert_eq!(briefly(&check("inputs/Constants", 100_000), "Constants"), expected);
}

#[test]
fn values_of_the_jdk_are_made_as_they_are_printed() {
    let expected = [
        "second(new ArrayList<>(List.<String>of(\"a\")).stream().collect(Collectors.toCollection(Stack::new)));",
        "top(new Stack<>());",
        "sum(OptionalInt.of(0), OptionalLong.of(0L), OptionalDouble.empty());",
        "lower(Locale.forLanguageTag(\"tr\"));",
        "width(StandardCharsets.UTF_16);",
        "flags(BitSet.valueOf(new byte[] {1}));",
        "scan(new Scanner(\"\"));",
        "age(new Date(0L), Clock.fixed(Instant.ofEpochSecond(0L), ZoneOffset.ofTotalSeconds(0)), MonthDay.from(LocalDate.of(1, 1, 1)), OffsetTime.of(LocalTime.of(0, 0, 0), ZoneOffset.ofTotalSeconds(0)));",
        "copy(new BufferedInputStream(new ByteArrayInputStream(new byte[] {})), new DataOutputStream(new ByteArrayOutputStream()));",
        "print(new PrintStream(new ByteArrayOutputStream()), new PrintWriter(new StringWriter()), new BufferedWriter(new StringWriter()));",
        "unchecked(new IOException(\"\"));",
        "price(new BigDecimal(\"12345.67\"));",
    ];
    assert_eq!(briefly(&check("inputs/Library", 400_000), "Library"), expected);
}

#[test]
fn structured_arguments_are_well_typed_and_printed_as_they_were_run() {
    let expected = [
        "refuse(new ArrayList<>(List.of(new Square(0), Dot.ONLY)));",
        "climb(new Tree(0, new ArrayList<>(List.of(new Tree(5, new ArrayList<>())))));",
        "follow(new Link(0, new Link(0, new Link(0, null))));",
        "lengths(new Pair<>(\"\", new Pair<>(0L, new int[] {})));",
        "largest(new ArrayList<>(), new Integer[] {});",
        "initial(Optional.of(\"\"));",
        "Map<String, Set<Integer>> groups = new HashMap<>(); groups.put(\"\", new HashSet<>()); groups.put(\"a\", new HashSet<>()); balance(groups);",
        "Collection<Integer> collection = new ArrayList<>(); pick(collection);",
        "describe(\"\", 0.0);",
        "narrow(BigInteger.valueOf(1L).shiftLeft(63).add(BigInteger.valueOf(0L)));",
        "cents(new BigDecimal(\"0.001\"));",
        "anniversary(LocalDate.of(4, 2, 29));",
        "perSecond(Duration.ofSeconds(0L));",
        "header(new ByteArrayInputStream(new byte[] {42}), new BufferedReader(new StringReader(\"\")));",
    ];
    assert_eq!(briefly(&check("inputs/Structures", 600_000), "Structures"), expected);
}

#[test]
fn pairs_of_calls_are_judged_by_their_clauses_and_shrunk_together() {
    let found = briefly(&check("contracts/Relations", 600_000), "Relations");
    assert_eq!(found[0], "Tariff.postage(5000, true); Tariff.postage(5001, true);");
    assert_eq!(found[2], "Tariff.strictly(0); Tariff.strictly(0);");
}

#[test]
fn compared_operands_of_every_kind_are_reached() {
    check("search/Compared", 3_000_000);
}

#[test]
fn an_argument_that_must_equal_a_computed_value_gets_it_also_while_shrinking() {
    let found = briefly(&check("search/Sealed", 60_000), "Sealed");
    let lengths = found.iter().map(|java| java.matches(',').count());
    assert_eq!(lengths.collect::<Vec<_>>(), [3, 1, 3, 2], "{found:?}");
}

#[test]
fn texts_come_from_expressions_and_keys_but_never_from_settings() {
    check("search/Texts", 100_000);
}

#[test]
fn every_method_of_a_choosy_class_is_called_and_its_parser_returns() {
    check("search/Choosy", 40_000);
}
