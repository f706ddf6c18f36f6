//! `jmlfuzz report`, and the details that a run leaves for it.

use crate::support::browser::Browser;
use crate::support::{Run, Sandbox, repository};
use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

const DETAILS: &str = "fuzzer-out/details.json";
const FORMATS: [&str; 4] = ["html", "sarif", "junit", "jacoco"];

/// Even its path is markup.
const FILE: &str = "a <b> & \"c\"/Post.java";

const POST: &str = r#"package mail;
public class Post {
    /*@ normal_behavior
      @   requires 0 < grams && grams <= 500;
      @   ensures \result == 3 && \result < grams + 3;
      @ also normal_behavior
      @   requires grams > 500 && grams < 0;
      @   ensures \result == 9;
      @ also exceptional_behavior
      @   requires grams == 0;
      @   assignable \nothing;
      @   signals_only IllegalStateException;
      @*/
    public static int postage(int grams) {
        if (grams == 0) throw new IllegalStateException();
        if (grams > 500) {
            return 9;
        }
        return 3;
    }
    //@ ensures \result != 7;
    //@ accessible \nothing;
    //@ assignable \everything;
    public static int same(byte x) { return x; }
    //@ requires false;
    public static void closed(int x) {}
    public static void shout(boolean loud) { // </td></table><script>document.title = 'run'</script>
        if (loud) throw new Error("<img src=x onerror=alert(1)>]]>\033[2J\0\ud800\uffff\u202e[a](b){0}");
    }
    public static void turn(boolean twice) {
        //@ maintaining 0 <= i && i <= 2;
        //@ decreases 2 - i;
        for (int i = 0; i < 2; i++) {}
    }
}"#;

const SHOUT: &str = r"<img src=x onerror=alert(1)>]]>\u{1b}[2J\u{0}?\u{ffff}\u{202e}[a](b){0}";

/// One run serves most tests.
static RUN: LazyLock<(Run, Value)> = LazyLock::new(|| {
    let sandbox = Sandbox::with(FILE, POST);
    let run = sandbox.fuzz(40_000, &["--fail-on", "no-valid-input"]);
    run.expect(1, &[]);
    (run, details_in(&sandbox))
});

fn details_in(sandbox: &Sandbox) -> Value {
    serde_json::from_slice(&fs::read(sandbox.path(DETAILS)).unwrap()).unwrap()
}

/// A folder with nothing else in it: no source, and no summary.
fn with_details(details: &Value) -> Sandbox {
    Sandbox::with(DETAILS, details.to_string())
}

/// Without a JDK in reach.
fn report(sandbox: &Sandbox, format: &str) -> String {
    let mut command = sandbox.command(&["report", "--format", format, "--dest", "-"]);
    let run = sandbox.finish(command.env("PATH", "").env_remove("JAVA_HOME"));
    run.expect(0, &[]).text.clone()
}

fn xml(text: &str) -> Document<'_> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).unwrap()
}

fn element<'a>(within: Node<'a, 'a>, tag: &str, (key, value): (&str, &str)) -> Node<'a, 'a> {
    let found = within
        .descendants()
        .find(|node| node.has_tag_name(tag) && node.attribute(key) == Some(value));
    found.unwrap_or_else(|| panic!("no {tag} with {key}={value}"))
}

fn entry<'a>(details: &'a Value, kind: &str, line: u32) -> &'a Value {
    let contracts = details["contracts"].as_array().unwrap().iter();
    let mut entries = contracts.flat_map(|contract| contract["entries"].as_array().unwrap());
    entries.find(|entry| entry["kind"] == kind && entry["place"]["line"] == line).unwrap()
}

fn calls(name: &str) -> (u64, u64) {
    let target = RUN.0.list("targets").iter().find(|target| target["name"] == name).unwrap();
    (target["calls"].as_u64().unwrap(), target["valid_calls"].as_u64().unwrap())
}

#[test]
fn the_counts_of_clauses_cases_and_rejections_add_up_to_the_calls() {
    let details = &RUN.1;
    let checks = |line| &entry(details, "clause", line)["checks"];
    let counted = |verdicts, failed| json!({"state": "counted", "verdicts": verdicts, "failed": failed, "cut": 0});
    let [light, heavy, empty] =
        [3, 6, 9].map(|line| entry(details, "case", line)["entered"].as_u64().unwrap());
    let (all, valid) = calls("mail.Post#postage(int)");
    assert!(light > 0 && empty > 0 && valid < all);
    assert_eq!((light + empty, heavy), (valid, 0));
    assert_eq!(*checks(4), counted(all, all - light));
    assert_eq!(*checks(5), counted(light, 0));
    assert_eq!(*checks(8), counted(0, 0));
    for line in [9, 11, 12] {
        assert_eq!(*checks(line), counted(empty, 0), "line {line}");
    }
    let rejections = details["rejections"].as_array().unwrap().iter();
    let own = rejections.filter(|each| each["method"] == "mail.Post#postage(int)");
    assert_eq!(own.map(|each| each["calls"].as_u64().unwrap()).sum::<u64>(), all - valid);

    let (same, turns) = (calls("mail.Post#same(byte)").0, calls("mail.Post#turn(boolean)").0);
    assert_eq!(checks(21)["verdicts"], same);
    assert!((1..same).contains(&checks(21)["failed"].as_u64().unwrap()));
    assert_eq!([&checks(22)["state"], &checks(23)["state"]], ["unchecked", "uncounted"]);
    assert_eq!((checks(31), checks(32)), (&counted(3 * turns, 0), &counted(3 * turns, 0)));
    assert_eq!(details["timeline"].as_array().unwrap().last().unwrap()["runs"], 40_000);
}

#[test]
fn chromium_shows_the_page_wide_and_narrow_and_runs_nothing_in_it() {
    let sandbox = with_details(&RUN.1);
    sandbox.jmlfuzz(&["report"]).expect(0, &["Wrote fuzzer-out/report.html"]);
    let mut browser = Browser::open(&sandbox.path("fuzzer-out/report.html"));
    browser.set_screen(1400, "light");
    assert_eq!(browser.texts("h1"), ["2 findings"]);
    assert_eq!(
        browser.texts(".finding h3")[1],
        format!("exception not allowed: java.lang.Error: {SHOUT}")
    );
    assert_eq!(browser.texts(".finding pre")[..2], ["mail.Post.same((byte) 7);", "\\result = 7"]);
    assert_eq!(browser.texts("#notes li").len(), RUN.0.list("notes").len());
    assert!(browser.texts("#inputs p")[0].contains("The conjunct that rejects most is "));
    assert!(
        browser.texts("#never-entered li")[0].ends_with("which needs grams > 500 and grams < 0")
    );
    let clauses = browser.texts("#clauses tr");
    for row in [
        "ensures \\result == 9; line 8 never checked",
        "accessible \\nothing; `accessible` is not supported line 22 unchecked",
        "assignable \\everything; it forbids nothing line 23 no counter",
    ] {
        assert!(clauses.iter().any(|own| own == row), "no {row:?} in {clauses:#?}");
    }
    let lines = [
        "15 ✓ 2/2 if (grams == 0) throw new IllegalStateException();",
        "16 ◐ 1/2 if (grams > 500) {",
        "17 ✗ return 9;",
    ];
    assert_eq!(browser.texts("#f0-15.covered, #f0-16.partly, #f0-17.missed"), lines);
    assert!(
        browser.texts("#f0-27")[0].ends_with("</table><script>document.title = 'run'</script>")
    );
    assert_eq!(
        browser.evaluate("document.querySelector('.curve').getBoundingClientRect().width > 900"),
        true
    );
    assert_eq!(
        browser
            .evaluate("[...document.links].every(a => document.getElementById(a.hash.slice(1)))"),
        true
    );
    assert_eq!(browser.texts("script, img, iframe, link, [style], [onerror]").len(), 0);

    let background = "getComputedStyle(document.body).backgroundColor";
    let light = browser.evaluate(background);
    for (width, scheme) in [(1400, "light"), (360, "dark")] {
        browser.set_screen(width, scheme);
        let fits = "document.documentElement.scrollWidth <= document.documentElement.clientWidth";
        assert_eq!(browser.evaluate(fits), true, "at {width} px");
    }
    assert_ne!(browser.evaluate(background), light);
    let count =
        |method: &str| browser.events.iter().filter(|event| event["method"] == method).count();
    assert_eq!((count("Network.requestWillBeSent"), count("Log.entryAdded")), (1, 0));

    let inject = "document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'})); typeof ran";
    assert_eq!(browser.evaluate(inject), "undefined");
}

#[test]
fn the_terminal_shows_what_a_program_says_as_text() {
    RUN.0.expect(1, &[SHOUT]);
    assert!(!RUN.0.text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'));
}

#[test]
fn junit_passes_only_what_was_fuzzed_without_a_finding() {
    let text = report(&with_details(&RUN.1), "junit");
    let document = xml(&text);
    let root = document.root_element();
    let outcome = |name| element(root, "testcase", ("name", name)).first_element_child().unwrap();
    let tags =
        ["postage(int)", "same(byte)", "closed(int)"].map(|name| outcome(name).tag_name().name());
    assert_eq!(tags, ["system-out", "failure", "skipped"]);
    assert!(
        outcome("same(byte)")
            .text()
            .unwrap()
            .contains("where \\result = 7\nmail.Post.same((byte) 7);")
    );
    assert!(outcome("shout(boolean)").attribute("message").unwrap().ends_with(SHOUT));
    let note = element(root, "failure", ("type", "no-valid-input"));
    assert!(note.parent().unwrap().attribute("name").unwrap().starts_with(FILE));
    let suite = element(root, "testsuite", ("name", "mail.Post"));
    assert_eq!(suite.attribute("file"), Some(FILE));
    for (node, total, tag) in
        [(root, "tests", "testcase"), (root, "failures", "failure"), (suite, "skipped", "skipped")]
    {
        let count = node.descendants().filter(|node| node.has_tag_name(tag)).count();
        assert_eq!(node.attribute(total).unwrap(), count.to_string());
    }
}

#[test]
fn junit_has_only_what_the_schema_of_jenkins_allows() {
    let text = report(&with_details(&RUN.1), "junit");
    for node in xml(&text).descendants().filter(Node::is_element) {
        let (parent, required, optional): (_, &[_], &[_]) = match node.tag_name().name() {
            "testsuites" => ("", &[], &["name", "time", "tests", "failures", "errors"]),
            "testsuite" => {
                ("testsuites", &["name", "tests", "failures", "errors"], &["skipped", "file"])
            }
            "testcase" => ("testsuite", &["name"], &["classname", "time"]),
            "failure" | "skipped" => ("testcase", &[], &["type", "message"]),
            "system-out" => ("testcase", &[], &[]),
            other => panic!("{other} is not known to be allowed"),
        };
        assert_eq!(node.parent().unwrap().tag_name().name(), parent);
        assert!(required.iter().all(|&name| node.has_attribute(name)), "{node:?}");
        let is_allowed = |name| required.contains(&name) || optional.contains(&name);
        assert!(node.attributes().all(|attribute| is_allowed(attribute.name())), "{node:?}");
    }
}

/// Checks what GitHub's code scanning requires, and gives the file and the line of each result.
fn places_for_github(sarif: &str) -> Vec<(String, u64)> {
    let log: Value = serde_json::from_str(sarif).unwrap();
    let (run, mut alerts) = (&log["runs"][0], BTreeSet::new());
    let text =
        |value: &Value| value.as_str().filter(|text| !text.is_empty()).expect(sarif).to_owned();
    let place = |result: &Value| {
        let mut rules = run["tool"]["driver"]["rules"].as_array().unwrap().iter();
        let rule = rules.find(|rule| rule["id"] == result["ruleId"]).unwrap();
        for part in [&rule["shortDescription"], &rule["fullDescription"], &rule["help"]] {
            assert!(text(&part["text"]).len() <= 1024);
        }
        let physical = &result["locations"][0]["physicalLocation"];
        let region = ["startLine", "startColumn", "endLine", "endColumn"];
        let region = region.map(|name| physical["region"][name].as_u64().expect(sarif));
        assert!(!region.contains(&0), "{sarif}");
        let uri = text(&physical["artifactLocation"]["uri"]);
        let hash = text(&result["partialFingerprints"]["primaryLocationLineHash"]);
        assert!(alerts.insert((text(&rule["id"]), uri.clone(), hash)), "{sarif}");
        (uri, region[0])
    };
    run["results"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn sarif_gives_github_a_line_a_fingerprint_and_a_path_from_the_root_for_each_result() {
    let source = r#"class Shop {
        static int pick(int n) { return "ab".charAt(n) / n; }
        static void quit() { System.exit(1); }
    }"#;
    let sandbox = Sandbox::with("code/Shop.java", source);
    sandbox.write(".git/HEAD", "");
    fs::create_dir(sandbox.path("module")).unwrap();
    std::os::unix::fs::symlink("../code", sandbox.path("module/src")).unwrap();
    let mut run = sandbox.command(&["run", "src", "-j1", "--runs=500", "-o", "../fuzzer-out"]);
    sandbox.finish(run.current_dir(sandbox.path("module"))).expect(1, &["3 findings"]);
    let mut details = details_in(&sandbox);
    // A hang or an exit may have no line.
    details["findings"][2]["place"]["line"] = Value::Null;
    let places = places_for_github(&report(&with_details(&details), "sarif"));
    assert_eq!(places, [2, 2, 3].map(|line| ("code/Shop.java".to_owned(), line)));
}

#[test]
fn jacoco_has_each_line_and_the_branches_of_the_summary() {
    let text = report(&with_details(&RUN.1), "jacoco");
    let document = xml(&text);
    let package = element(document.root(), "package", ("name", "mail"));
    let source = element(package, "sourcefile", ("name", "Post.java"));
    let number = |node: Node<'_, '_>, key| node.attribute(key).unwrap().parse::<u64>().unwrap();
    let line =
        |nr| ["mi", "ci", "mb", "cb"].map(|key| number(element(source, "line", ("nr", nr)), key));
    assert_eq!([line("16"), line("17")], [[0, 3, 1, 1], [2, 0, 0, 0]]);
    assert_eq!(number(element(package, "method", ("name", "postage")), "line"), 15);
    for node in
        [element(package, "class", ("name", "mail/Post")), source, package, document.root_element()]
    {
        let own = node.children().find(|child| child.attribute("type") == Some("BRANCH")).unwrap();
        let (covered, missed) = (number(own, "covered"), number(own, "missed"));
        assert_eq!(
            json!({"covered": covered, "total": covered + missed}),
            RUN.0.summary["branches"]
        );
    }
}

#[test]
fn sarif_has_findings_as_results_and_no_link_or_placeholder_from_a_program() {
    let log: Value = serde_json::from_str(&report(&with_details(&RUN.1), "sarif")).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][1]);
    assert_eq!(log["version"], "2.1.0");
    assert_eq!([&result["ruleId"], &run["tool"]["driver"]["rules"][0]["id"]], ["exception"; 2]);
    let artifact =
        json!({"uri": "a%20%3Cb%3E%20%26%20%22c%22/Post.java", "uriBaseId": "%SRCROOT%"});
    let end = POST.lines().nth(27).unwrap().len() + 1;
    let region = json!({"startLine": 28, "startColumn": 1, "endLine": 28, "endColumn": end});
    let place = json!({"artifactLocation": artifact, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    let text = result["message"]["text"].as_str().unwrap();
    assert!(text.ends_with("[a]\\u0028b){{0}}\nmail.Post.shout(true);"), "{text}");
    let notes = run["invocations"][0]["toolExecutionNotifications"].as_array().unwrap();
    assert_eq!(notes.len(), RUN.0.list("notes").len());
}

#[test]
fn a_missing_torn_foreign_or_newer_file_is_an_error_with_a_remedy() {
    let sandbox = Sandbox::empty();
    sandbox.jmlfuzz(&["report"]).expect(2, &["no run has ended in fuzzer-out", "help:"]);
    sandbox.write("fuzzer-out/summary.json", "{}");
    sandbox.jmlfuzz(&["report"]).expect(2, &["left no details.json", "help:"]);
    let whole = RUN.1.to_string();
    for content in [&whole.as_bytes()[..whole.len() / 2], b"", b"[1]", b"\xff", br#"{"format": 1}"#]
    {
        sandbox.write(DETAILS, content);
        sandbox.jmlfuzz(&["report"]).expect(2, &["details.json is damaged", "help:"]);
    }
    sandbox.write(DETAILS, r#"{"format": 2}"#);
    sandbox.jmlfuzz(&["report"]).expect(2, &["has format 2", "help:"]);
    assert!(!sandbox.path("fuzzer-out/report.html").exists());
}

#[test]
fn no_number_in_the_file_makes_a_report_panic() {
    fn set_numbers(value: &mut Value, number: u64) {
        match value {
            Value::Number(_) => *value = number.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| set_numbers(item, number)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| set_numbers(field, number));
            }
            _ => {}
        }
    }
    for number in [0, u64::MAX] {
        let mut details = RUN.1.clone();
        set_numbers(&mut details, number);
        set_numbers(&mut details["files"], number.min(u32::MAX.into()));
        details["format"] = 1.into();
        let sandbox = with_details(&details);
        for format in FORMATS {
            assert!(report(&sandbox, format).contains("jmlfuzz"));
        }
    }
}

#[test]
fn a_report_replaces_a_report_and_nothing_else() {
    let sandbox = Sandbox::with("elsewhere/details.json", RUN.1.to_string());
    sandbox.write("jmlfuzz.toml", "output = 'elsewhere'");
    for format in FORMATS.into_iter().chain(["html"]) {
        sandbox.jmlfuzz(&["report", "--format", format, "--dest", "new/one"]).expect(0, &[]);
    }
    sandbox.write("mine.html", "mine");
    for dest in ["mine.html", "elsewhere/details.json"] {
        sandbox.jmlfuzz(&["report", "--dest", dest]).expect(2, &["is no report of jmlfuzz's"]);
    }
    sandbox.jmlfuzz(&["report", "--dest", "new"]).expect(2, &["not a regular file"]);
    assert_eq!(fs::read(sandbox.path("mine.html")).unwrap(), b"mine");
}

#[test]
fn a_large_project_gives_a_bounded_page_that_says_what_it_leaves_out() {
    let mut details = RUN.1.clone();
    let file = |index| json!({"path": format!("F{index}.java"), "text": "int x;\n".repeat(2000), "classes": []});
    details["files"].as_array_mut().unwrap().splice(..0, (0..100).map(file));
    let page = report(&with_details(&details), "html");
    assert!(page.len() < 3 << 20, "{}", page.len());
    assert!(
        page.contains("return 9;")
            && page.contains("F99.java")
            && page.contains("Its text is left out")
    );
}

#[test]
fn a_driver_s_rejections_are_those_of_its_stubs() {
    let sandbox = Sandbox::copy_of(&repository("examples/projects/jmlkelinci"));
    let run = sandbox.fuzz(3000, &[]);
    let (details, valid) = (details_in(&sandbox), run.summary["valid_runs"].as_u64().unwrap());
    assert_eq!(details["rejections"][0]["place"]["file"], "jml/Bill.java");
    let stub = details["contracts"].as_array().unwrap().last().unwrap();
    assert_eq!(stub["entries"][0]["entered"], valid);
    let page = report(&sandbox, "html");
    assert!(page.contains(" in jml/</code>") && page.contains("class=\"covered\""), "{page}");
}

/// After a run with `--connect` that found a crash.
pub fn assert_a_server_is_reported(sandbox: &Sandbox) {
    let page = report(sandbox, "html");
    assert!(page.contains("new byte[] {7, 101}") && page.contains("a server tells no lines"));
    assert!(!page.contains("100%)"), "a server does not tell which inputs were valid");
    assert!(places_for_github(&report(sandbox, "sarif"))[0].0.contains("crashes/"));
    assert_eq!(xml(&report(sandbox, "junit")).root_element().attribute("failures"), Some("1"));
    sandbox.jmlfuzz(&["report", "--format", "jacoco"]).expect(2, &["no line coverage"]);
}
