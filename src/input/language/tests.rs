use super::{Language, Source, units};
use crate::input::samples::table;
use crate::input::{Dictionary, Form, Generator};
use std::collections::BTreeSet;

/// The distinct results of a thousand calls.
fn sample(mut write: impl FnMut(&mut Generator<'_>) -> Vec<i64>) -> BTreeSet<String> {
    let (mut table, dictionary) =
        (table(&[(Form::Static, "String")], false), Dictionary::default());
    table.max_len = 200;
    let mut rng = fastrand::Rng::with_seed(1);
    let generator = &mut Generator::new(&table, &dictionary, &mut rng, 8);
    let spelt = |text: Vec<i64>| {
        String::from_utf16(&text.iter().map(|&unit| unit as u16).collect::<Vec<_>>()).unwrap()
    };
    (0..1000).map(|_| spelt(write(generator))).collect()
}

fn texts(expression: &str, flags: i32) -> BTreeSet<String> {
    let language = Language::of(Source::Regex(expression.into(), flags)).expect(expression);
    sample(|generator| language.text(generator))
}

#[test]
fn each_construct_of_java_gives_exactly_its_texts() {
    let cases: [(&str, i32, &[&str]); 21] = [
        ("^(a|bc)?$", 0, &["", "a", "bc"]),
        (r"\Q(a+\E\.\<\-", 0, &["(a+.<-"]),
        ("a?+b{1,2}+(?>c)d??", 0, &["abbc", "abbcd", "abc", "abcd", "bbc", "bbcd", "bc", "bcd"]),
        (r"(?=.*(x))(?<!y)\ba(?!z)\Z", 0, &["a"]),
        (r"[\d&&[^1-8]]", 0, &["0", "9"]),
        (r"[\p{XDigit}&&\P{Lower}&&\D&&[^B-E]]", 0, &["A", "F"]),
        (r"[\p{javaLowerCase}&&\p{IsAlphabetic}&&\pL&&[A-Za]]", 0, &["a"]),
        (r"[\p{InGreek}&&[aα]]", 0, &["α"]),
        (r"[[\w-.]&&[^\w]]", 0, &["-", "."]),
        (r"[]~~][:b:]", 0, &["]:", "]b", "~:", "~b"]),
        (r"[(*+]", 0, &["(", "*", "+"]),
        (r"\x41\u0042\0103\x{44}\t\cA\ud83d\ude00", 0, &["ABCD\t\u{1}😀"]),
        (r"(a|b)-\1", 0, &["a-a", "b-b"]),
        (r#"(x)(?<quote>['"])y\k<quote>"#, 0, &["x\"y\"", "x'y'"]),
        ("(?iu:a)b", 0, &["Ab", "ab"]),
        ("(?m)a(?-i)b", 2, &["Ab", "ab"]),
        ("a b # c\n d", 4, &["abd"]),
        (r"(?x) a \  b", 0, &["a b"]),
        (r"a.\d", 16, &[r"a.\d"]),
        (r"\R", 0, &["\n", "\r", "\r\n"]),
        ("a{3}}", 0, &["aaa}"]),
    ];
    for (expression, flags, wanted) in cases {
        assert_eq!(Vec::from_iter(&texts(expression, flags)), wanted, "{expression}");
    }
}

#[test]
fn runs_of_digits_are_short_and_long() {
    let lengths: BTreeSet<_> = texts(r"\d+", 0).iter().map(String::len).collect();
    assert!([1, 2, 10, 20].iter().all(|length| lengths.contains(length)), "{lengths:?}");
}

#[test]
fn a_broken_expression_is_no_language_and_a_huge_one_is_cut_off() {
    for broken in ["(", "a)", "[a", "*", "a{", "(?", "[z-a]"] {
        assert_eq!(Language::of(Source::Regex(broken.into(), 0)), None, "{broken}");
    }
    assert!(texts("(a{99999}){99999}", 0).iter().all(|text| text.len() == 200));
    let nested = Language::of(Source::Regex("((a*)*)*b".into(), 0)).unwrap();
    assert!(nested.spans(&units(&"a".repeat(1000))).is_empty());
}

#[test]
fn a_varied_text_stays_in_its_language_and_keeps_its_other_parts() {
    let language = Language::of(Source::Regex(r"(\d+)\.(\d+)(-[a-z]+)?".into(), 0)).unwrap();
    let old = units("4711.815-beta");
    let spans = language.spans(&old);
    let varied = sample(|generator| language.varied(&old, &spans, generator));
    for text in &varied {
        assert!(!language.spans(&units(text)).is_empty(), "{text}");
        let kept = ["4711.", ".815", "-beta"].iter().filter(|part| text.contains(**part));
        assert!(kept.count() >= 2, "{text}");
    }
    assert!(varied.len() > 200 && varied.contains("4711.815"), "{varied:?}");
    assert!(language.spans(&units("4711.815-")).is_empty());
}
