use super::expression::Atom;
use super::mutate::{mutate_tree, replace_text};
use super::rules::Item;
use super::shrink::reductions;
use super::tree::Node;
use super::*;
use fastrand::Rng;

const SUMS: &str = r#"{
    "<start>": ["<sum>"],
    "<sum>": ["<product>", "<sum>+<product>"],
    "<product>": ["<factor>", "<factor>/<product>"],
    "<factor>": ["<digit>", "(<sum>)"],
    "<digit>": ["0", "1", "2"]
}"#;

const LISTS: &str = r#"{"[start]": "<list>", "[grammar]": {
    "<list>": [["[", "<blanks>", "<items>", "]"]],
    "<items>": [[], ["<item>", "<more>"]],
    "<more>": [[], [",", "<blanks>", "<item>", "<more>"]],
    "<item>": [["<list>"], ["nil"], ["'", "<letter>"], ["<", "item>"]],
    "<letter>": [["é"], ["\\"], ["\n"]],
    "<blanks>": [[], [" ", "<blanks>"]]
}}"#;

/// It has cycles, and any text has endless derivations.
const TANGLE: &str = r#"{
    "<start>": ["<start><start>", "<a>", ""],
    "<a>": ["<start>", "a<b>", "<b><b>x"],
    "<b>": ["", "<a>b"]
}"#;

fn grammar(json: &str) -> Grammar {
    Grammar::from_json(json).unwrap()
}

/// A tree as plain recursion sees it.
struct Plain {
    node: Node,
    children: Vec<Plain>,
}

impl Plain {
    fn of(grammar: &Grammar, tree: &Tree) -> Self {
        let mut nodes = tree.0.iter().copied();
        let plain = Self::read(grammar, &mut nodes);
        assert_eq!(nodes.next(), None);
        plain
    }

    fn read(grammar: &Grammar, nodes: &mut impl Iterator<Item = Node>) -> Self {
        let node = nodes.next().unwrap();
        let mut children = Vec::new();
        for item in node.rule().iter().flat_map(|&rule| &grammar.rules[rule].items) {
            if let Item::Symbol(symbol) = item {
                let child = Self::read(grammar, nodes);
                assert_eq!(grammar.symbol_of(child.node), *symbol);
                children.push(child);
            }
        }
        Self { node, children }
    }

    fn fits(&self, grammar: &Grammar, pattern: &Self) -> bool {
        if pattern.node.rule().is_none() {
            return grammar.symbol_of(self.node) == grammar.symbol_of(pattern.node);
        }
        let mut pairs = self.children.iter().zip(&pattern.children);
        self.node == pattern.node && pairs.all(|(child, part)| child.fits(grammar, part))
    }

    fn holds(&self, grammar: &Grammar, pattern: &Self) -> bool {
        self.fits(grammar, pattern) || self.children.iter().any(|it| it.holds(grammar, pattern))
    }

    fn satisfies(&self, grammar: &Grammar, expression: &Expression<Pattern>) -> bool {
        match expression {
            Expression::Holds(pattern) => self.holds(grammar, &Self::of(grammar, &pattern.0)),
            Expression::Not(inner) => !self.satisfies(grammar, inner),
            Expression::All(parts) => parts.iter().all(|part| self.satisfies(grammar, part)),
            Expression::Any(parts) => parts.iter().any(|part| self.satisfies(grammar, part)),
        }
    }
}

fn any_pattern(grammar: &Grammar, rng: &mut Rng) -> Pattern {
    let tree = grammar.generate(rng, 12).tree;
    let mut pattern =
        Pattern(Tree(tree.0[grammar.extent(&tree, rng.usize(..tree.0.len()))].into()));
    for _ in 0..rng.usize(..4) {
        pattern = pattern.with_hole(grammar, rng.usize(..pattern.nodes())).unwrap_or(pattern);
    }
    pattern
}

fn any_expression(grammar: &Grammar, depth: u32, rng: &mut Rng) -> Expression<Pattern> {
    let kind = if depth == 0 { 0 } else { rng.u32(..5) };
    let mut part = || any_expression(grammar, depth - 1, rng);
    match kind {
        1 | 2 => Expression::Not(part().into()),
        3 => Expression::All(vec![part(), part()]),
        4 => Expression::Any(vec![part(), part()]),
        _ => Expression::Holds(any_pattern(grammar, rng)),
    }
}

fn specialized(grammar: &Grammar, text: &str) -> anyhow::Result<Option<Grammar>> {
    let mut no_finding = |_: &str| unreachable!();
    grammar.specialize(&Expression::parse(text)?.resolve(grammar, &mut no_finding)?)
}

#[test]
fn a_specialized_grammar_generates_and_matches_just_what_a_plain_matcher_accepts() {
    let (mut rng, mut verdicts) = (Rng::with_seed(1), [0; 2]);
    for base in [SUMS, LISTS].map(grammar) {
        for _ in 0..400 {
            let expression = any_expression(&base, 3, &mut rng);
            let satisfies = |text: &[u8]| {
                Plain::of(&base, &base.parse(text).unwrap().tree).satisfies(&base, &expression)
            };
            // Through its file, as `grammar specialize` hands it on.
            let narrow = base.specialize(&expression).unwrap().map(|it| grammar(&it.to_json()));
            for _ in 0..20 {
                let mut texts = vec![base.generate(&mut rng, 40).text];
                if let Some(narrow) = &narrow {
                    let made = narrow.generate(&mut rng, 40);
                    let mutant =
                        narrow.sentence(mutate_tree(narrow, &made.tree, &made.tree, &mut rng));
                    assert!(satisfies(&made.text) && satisfies(&mutant.text), "{expression:?}");
                    // Its neighbours lie on both sides of the boundary.
                    let tree = base.parse(&made.text).unwrap().tree;
                    texts.push(base.sentence(mutate_tree(&base, &tree, &tree, &mut rng)).text);
                }
                for text in texts.iter().filter(|text| text.len() < 100) {
                    let matches = narrow.as_ref().is_some_and(|it| it.parse(text).is_ok());
                    assert_eq!(matches, satisfies(text), "{expression:?} on {text:?}");
                    verdicts[usize::from(matches)] += 1;
                }
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 5000), "{verdicts:?}");
}

#[test]
fn whatever_is_generated_mutated_or_reduced_is_a_tree_whose_text_parses() {
    let mut rng = Rng::with_seed(2);
    for grammar in [SUMS, LISTS, TANGLE].map(grammar) {
        for _ in 0..300 {
            let (made, other) = (grammar.generate(&mut rng, 30), grammar.generate(&mut rng, 30));
            assert!(made.text.len() <= 30);
            let mut trees = vec![mutate_tree(&grammar, &made.tree, &other.tree, &mut rng)];
            trees.extend(replace_text(&grammar, &made, None, &other.text, &mut rng));
            trees.extend(reductions(&grammar, &made.tree, rng.usize(..made.tree.0.len())).take(4));
            for tree in trees {
                Plain::of(&grammar, &tree);
                let text = grammar.sentence(tree).text;
                if text.len() < 60 {
                    assert_eq!(grammar.sentence(grammar.parse(&text).unwrap().tree).text, text);
                }
            }
        }
    }
}

#[test]
fn a_written_pattern_is_read_as_itself() {
    let mut rng = Rng::with_seed(3);
    for grammar in [SUMS, LISTS].map(grammar) {
        for _ in 0..1000 {
            let pattern = any_pattern(&grammar, &mut rng);
            let written = pattern.written(&grammar);
            assert_eq!(Pattern::read(&grammar, &written), Ok(vec![pattern]), "{written}");
            let quoted = Expression::parse(&format!("'{written}'")).unwrap();
            assert_eq!(quoted, Expression::Holds(Atom::Written(written)));
        }
    }
}

#[test]
fn a_text_outside_the_grammar_is_rejected_where_it_leaves() {
    let sums = grammar(SUMS);
    assert_eq!(sums.parse(b"1+(2/)+0").err(), Some(Rejection::After(5)));
    assert_eq!(sums.parse_file(b"1+2\r\n").unwrap().text, b"1+2");
    let deep = ["(".repeat(50_000), ")".repeat(50_000)].join("0");
    assert_eq!(sums.sentence(sums.parse(deep.as_bytes()).unwrap().tree).text, deep.as_bytes());
}

#[test]
fn parentheses_group_unless_they_are_a_patterns_own() {
    use Expression::{All, Any, Holds, Not};
    let written = |text: &str| Holds(Atom::Written(text.to_owned()));
    let (id, twice) = (Holds(Atom::Finding("3fa1c2".to_owned())), written("((<sum>))"));
    for (text, expected) in [
        ("((<sum>))", twice.clone()),
        ("not(3fa1c2)", Not(id.clone().into())),
        (
            "not (((<sum>)) or <digit>/0)",
            Not(Any(vec![twice.clone(), written("<digit>/0")]).into()),
        ),
        ("3fa1c2 or ('a or b') and ((<sum>))", Any(vec![id, All(vec![written("a or b"), twice])])),
        ("nothing order", written("nothing order")),
    ] {
        assert_eq!(Expression::parse(text).unwrap(), expected, "{text}");
    }
    for wrong in ["", "not", "0 and", "(0 or 1", "0)", "'0", &"not ".repeat(100_000)] {
        assert!(Expression::parse(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_contradiction_gives_no_grammar_and_a_blow_up_is_refused() {
    let sums = grammar(SUMS);
    assert!(specialized(&sums, "((<sum>)) and not (<sum>)").unwrap().is_none());
    let depths = (1..=9).flat_map(|depth| {
        ["0", "1", "2"].map(|digit| ["(".repeat(depth), ")".repeat(depth)].join(digit))
    });
    let all: Vec<_> = depths.collect();
    let refusal = specialized(&sums, &all.join(" and ")).unwrap_err().to_string();
    assert!(refusal.contains("more than 100000 rules"), "{refusal}");
    assert!(specialized(&sums, &format!("not ({})", all.join(" or "))).unwrap().is_some());
}

#[test]
fn a_faulty_grammar_is_refused_with_the_symbol_at_fault() {
    let doubling = (0..30).map(|n| format!(r#""<s{n}>": ["<s{0}><s{0}>"], "#, n + 1));
    let huge =
        format!(r#"{{{} "<s30>": ["x"], "<start>": ["<s0>"]}}"#, doubling.collect::<String>());
    for (json, cause) in [
        (r#"{"<start>": ["a<gone>"]}"#, "<gone> is not defined, and <start> uses it"),
        (r#"{"<start>": [["<gone>"]]}"#, "<gone> is not defined"),
        (r#"{"<start>": ["", "<x>"], "<x>": ["<x>a"]}"#, "no text can be derived from <x>"),
        (r#"{"<start>": []}"#, "no text can be derived from <start>"),
        (r#"{"<begin>": ["a"]}"#, "the start symbol <start> is not defined"),
        (r#"{"<start>": [[1]]}"#, "[1] cannot be an alternative of <start>"),
        (r#"{"<start>": "a"}"#, "the alternatives of <start> are not in a list"),
        (r#"{"start": ["a"]}"#, "`start` is not in angle brackets"),
        (&huge, "even the smallest <s0>"),
    ] {
        let fault = Grammar::from_json(json).unwrap_err().0;
        assert!(fault.contains(cause), "{fault}");
    }
    let operators = grammar(r#"{"<start>": [["a <=> b < c > <<e>>", {"prob": 1}]], "<e>": ["d"]}"#);
    assert_eq!(operators.smallest().text, b"a <=> b < c > <d>");
}

const SCRIPTS: &str = include_str!("../../examples/optimiser/script.json");

/// Reads a script as its interpreter would. Gives how many names are used, and how many shadowed.
fn resolve(script: &[u8]) -> Result<[usize; 2], String> {
    let text =
        String::from_utf8_lossy(script).replace(';', " ; ").replace('(', " ( ").replace(')', " ) ");
    let words: Vec<_> = text.split_whitespace().collect();
    let (mut scopes, mut pending, mut counts) = (vec![Vec::<(&str, &str)>::new()], None, [0; 2]);
    for (at, &word) in words.iter().enumerate() {
        let known = scopes.iter().flatten().rfind(|it| it.0 == word).map(|it| it.1);
        let before = |back: usize| at.checked_sub(back).map_or("", |at| words[at]);
        let is_name = word.len() <= 2 && word.starts_with(char::is_alphabetic);
        match word {
            "{" => scopes.push(Vec::new()),
            "}" => drop(scopes.pop()),
            ";" => {
                scopes.truncate(scopes.len() - usize::from(matches!(pending, Some((_, "fun")))));
                scopes.last_mut().unwrap().extend(pending.take());
            }
            _ if is_name && ["let", "fun"].contains(&before(1)) => {
                let is_in_scope = scopes.last().unwrap().iter().any(|it| it.0 == word);
                if is_in_scope || (known.is_some() && before(1) == "fun") {
                    return Err(format!("{word} is declared again in {text}"));
                }
                counts[1] += usize::from(known.is_some());
                pending = Some((word, before(1)));
            }
            _ if is_name && before(3) == "fun" => scopes.push(vec![(word, "let")]),
            _ if is_name && known != Some(if words[at + 1] == "(" { "fun" } else { "let" }) => {
                return Err(format!("{word} is not declared in {text}"));
            }
            _ => counts[0] += usize::from(is_name),
        }
    }
    Ok(counts)
}

#[test]
fn with_scopes_each_use_is_bound_in_all_that_is_generated_mutated_reduced_or_specialized() {
    let (scripts, mut rng) = (grammar(SCRIPTS), Rng::with_seed(1));
    assert!(resolve(b"{ let a = 1; } print a;").is_err());
    let printing = specialized(&scripts, "print b7;").unwrap().unwrap();
    let printing = grammar(&printing.to_json());
    let mut counts = [0; 2];
    for (grammar, wanted) in [(&scripts, ""), (&printing, "print b7;")] {
        let mut mate = grammar.smallest();
        for _ in 0..60 {
            let sentence = grammar.generate(&mut rng, 300);
            let mut trees: Vec<_> = reductions(grammar, &sentence.tree, 0).take(20).collect();
            trees.extend(
                (0..10).map(|_| mutate_tree(grammar, &sentence.tree, &mate.tree, &mut rng)),
            );
            trees.extend(replace_text(grammar, &sentence, None, b"c", &mut rng));
            for tree in trees.into_iter().chain([mate.tree]) {
                let text = grammar.sentence(tree).text;
                let [uses, shadows] = resolve(&text).unwrap();
                counts = [counts[0] + uses, counts[1] + shadows];
                assert!(String::from_utf8(text).unwrap().contains(wanted));
            }
            mate = sentence;
        }
    }
    assert!(counts[0] > 2000 && counts[1] > 20, "{counts:?}");
}

#[test]
fn a_name_is_shrunk_in_all_its_places_at_once() {
    let scripts = grammar(SCRIPTS);
    let sentence = scripts.parse(b"let h7 = 1; let b = 2; print h7 + h7 + b + h7;").unwrap();
    let mut texts =
        reductions(&scripts, &sentence.tree, usize::MAX).map(|it| scripts.sentence(it).text);
    assert!(texts.any(|text| text == b"let a = 1; let b = 2; print a + a + b + a;"));
}

#[test]
fn a_faulty_mark_or_prob_is_refused_with_its_symbol() {
    let refusal = |json: &str| Grammar::from_json(json).unwrap_err().0;
    let marked = |marks: &str| {
        refusal(&format!(
            r#"{{"<start>": ["<a><b>"], "<a>": ["x"], "<b>": ["x"], "[scopes]": {{{marks}}}}}"#
        ))
    };
    assert_eq!(marked(r#""<c>": "scope""#), "<c> is not defined, and [scopes] marks it");
    assert_eq!(
        marked(r#""<a>": {"declares": "v", "shadow": true}"#),
        r#"{"declares":"v","shadow":true} cannot be the mark of <a>"#
    );
    assert_eq!(
        marked(r#""<a>": {"uses": "v"}"#),
        "the mark of <a> names the kind `v`, which no symbol declares"
    );
    assert_eq!(
        marked(r#""<a>": {"uses": "v"}, "<b>": {"declares": "v"}"#),
        "no text was found in which each name is declared before its use"
    );
    assert_eq!(
        refusal(r#"{"<start>": [["a", {"prob": 7}]]}"#),
        "a prob of <start> is 7, and not from 0 to 1"
    );
}

#[test]
fn alternatives_come_up_by_their_prob_and_keep_it_under_a_pattern() {
    let words = grammar(
        r#"{"<start>": [["<letter><start>", {"prob": 0.9}], ""],
            "<letter>": [["a", {"prob": 0.6}], "b", [["c"], {"prob": null}], ["d", {"prob": 0}]]}"#,
    );
    let shares = |grammar: &Grammar| {
        let text: Vec<_> =
            (0..2000).flat_map(|index| grammar.generate_nth(1, index, 4096).text).collect();
        let tenths = |letter| {
            (10.0 * text.iter().filter(|&&it| it == letter).map(|_| 1.0).sum::<f64>()
                / text.len() as f64)
                .round()
        };
        ((text.len() as f64 / 2000.0).round() as u32, b"abcd".map(|letter| tenths(letter) as u32))
    };
    assert_eq!(shares(&words), (9, [6, 2, 2, 0]));
    let without_a = specialized(&words, "not a").unwrap().unwrap();
    assert_eq!(shares(&grammar(&without_a.to_json())), (9, [0, 5, 5, 0]));
}

#[test]
fn what_a_lexer_skips_takes_little_of_the_text_and_keeps_words_apart() {
    let words =
        ('a'..='n').map(|letter| format!(r#""<skip>{letter}{letter}""#)).collect::<Vec<_>>();
    let lists = grammar(&format!(
        r##"{{"<start>": ["", "<item><start>"], "<item>": ["<word>", "<skip>(<start><skip>)"],
            "<word>": [{}], "<skip>": ["", "<skip><skip>", " ", "\n", "#<comment>\n"],
            "<comment>": ["", "#<comment>"]}}"##,
        words.join(", ")
    ));
    let text: Vec<_> = (0..300)
        .flat_map(|index| [lists.generate_nth(1, index, 4096).text, vec![b')']])
        .flatten()
        .collect();
    let count = |wanted: &[u8]| text.iter().filter(|byte| wanted.contains(byte)).count();
    assert!((1..text.len() / 20).contains(&count(b"#")) && count(b" \n#") < text.len() / 3);
    let joined = text.windows(3).filter(|three| three.iter().all(u8::is_ascii_alphabetic)).count();
    assert!(joined < text.len() / 100, "{joined} of {}", text.len());
}
