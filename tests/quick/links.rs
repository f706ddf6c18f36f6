//! The links between the Markdown pages, and from the code to those pages.

use crate::{files_ending_in, read, repository};
use std::path::{Path, PathBuf};

fn files_of_the_agent() -> impl Iterator<Item = PathBuf> {
    files_ending_in("java").filter(|file| file.starts_with("java-agent"))
}

/// The lines of a page that are outside its code blocks.
fn prose(page: &str) -> Vec<&str> {
    let mut is_code = false;
    let is_prose = |line: &&str| {
        let is_fence = line.trim_start().starts_with("```");
        is_code ^= is_fence;
        !is_code && !is_fence
    };
    page.lines().filter(is_prose).collect()
}

/// The target of each `[text](target)` that is not within a code span.
fn link_targets(page: &str) -> Vec<String> {
    let outside_spans: String = prose(page).join("\n").split('`').step_by(2).collect();
    let links = outside_spans.split("](").skip(1);
    links.filter_map(|rest| Some(rest.split_once(')')?.0.to_owned())).collect()
}

/// The anchors that GitHub gives to a page's headings: `summaryjson` for `## summary.json`.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    prose(page).into_iter().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// Whether a target such as `jml.md#null` exists, as seen from a page.
fn resolves(page: &Path, target: &str) -> bool {
    let (name, anchor) = target.split_once('#').unwrap_or((target, ""));
    let file = if name.is_empty() { page.to_owned() } else { page.with_file_name(name) };
    repository().join(&file).exists()
        && (anchor.is_empty() || anchors(&read(file)).iter().any(|own| own == anchor))
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in files_ending_in("md") {
        for target in link_targets(&read(&page)) {
            if !target.contains("://") && !resolves(&page, &target) {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn every_source_file_that_a_page_or_a_comment_names_exists() {
    let mut broken = Vec::new();
    for file in files_ending_in("md").chain(files_ending_in("rs")).chain(files_of_the_agent()) {
        let text = read(&file);
        let words =
            text.split(|letter: char| !letter.is_alphanumeric() && !"/._-".contains(letter));
        for word in words.map(|word| word.trim_end_matches('.')) {
            let (path, is_ours) = (Path::new(word), |start| word.starts_with(start));
            let is_rust = is_ours("src/") && path.extension().is_some_and(|end| end == "rs");
            if (is_rust || is_ours("java-agent/src/")) && !repository().join(path).exists() {
                broken.push(format!("{}: {word}", file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these files do not exist:\n{}", broken.join("\n"));
}

#[test]
fn no_generated_class_outlives_its_definition() {
    for file in files_of_the_agent() {
        let java = read(&file);
        let Some(rest) = java.strip_prefix("// Generated from ") else { continue };
        let definition = read(rest.split_once(". Edit").unwrap().0);
        let class = file.file_stem().unwrap().to_str().unwrap();
        assert!(definition.contains(class), "delete {}", file.display());
    }
}

#[test]
fn every_page_that_the_code_names_exists() {
    let mut broken = Vec::new();
    for file in files_ending_in("rs") {
        let text = read(&file);
        let words =
            text.split(|letter: char| !letter.is_alphanumeric() && !"/.-#".contains(letter));
        for word in words.filter(|word| word.starts_with("docs/") && word.contains(".md")) {
            if !resolves(Path::new("README.md"), word.trim_end_matches('.')) {
                broken.push(format!("{}: {word}", file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these pages do not exist:\n{}", broken.join("\n"));
}

#[test]
fn links_and_headings_in_code_do_not_count() {
    let page = "# A `b.c`, d\n[`one`](x.md#y) `[two](z)`\n```\n# e\n[three](z)\n```\n[four](#f)";
    assert_eq!(link_targets(page), ["x.md#y", "#f"]);
    assert_eq!(anchors(page), ["a-bc-d"]);
    assert!(resolves(Path::new("docs/usage.md"), "jml.md#null"));
    assert!(!resolves(Path::new("docs/usage.md"), "#null"));
}
