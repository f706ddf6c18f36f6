//! `diff` on pairs of versions whose authors say whether they are equivalent.

use crate::common::pool;
use crate::{Bench, items, plain, text};
use anyhow::{Context, Result};
use serde_json::Value;
use std::fs;
use std::path::Path;
use wildmatch::WildMatch;

const SIDES: [&str; 2] = ["old", "new"];

pub struct Pair {
    name: String,
    is_equivalent: bool,
    /// For each side, the names and the texts of its files.
    files: [Vec<(String, String)>; 2],
    package: String,
    /// What the dataset is about, as `--target` takes it.
    target: String,
}

enum Outcome {
    Same,
    /// Whether plain Java shows each finding too.
    Differs {
        is_confirmed: bool,
    },
    NotRun(String),
}

fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The dataset gives the two versions other class names, and a few other packages, so both get one
/// name here.
pub fn of_eqbench(checkout: &Path) -> Result<Vec<Pair>> {
    let (root, mut pairs) = (checkout.join("benchmarks"), Vec::new());
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let folder = entry?.into_path();
        if !folder.join("oldV.java").exists() {
            continue;
        }
        let side = |name: &str| -> Result<_> {
            let code = read(&folder.join(format!("{name}.java")))?
                .replace("oldV", "Version")
                .replace("newV", "Version");
            Ok(vec![("Version.java".to_owned(), code)])
        };
        let mut files = [side("oldV")?, side("newV")?];
        let [package, other] = files.each_ref().map(|side| {
            let declared =
                side[0].1.split_once("package ").and_then(|(_, rest)| rest.split(';').next());
            declared.unwrap_or_default().trim().to_owned()
        });
        files[1][0].1 = files[1][0].1.replacen(&other, &package, 1);
        // Where a pair has a client of a library, only the client is marked as equivalent or not.
        let has = |name: &&str| {
            [format!(" {name}("), format!(" {name} (")].iter().any(|it| files[0][0].1.contains(it))
        };
        let entry_point = ["snippet", "client", "main", "f"].into_iter().find(has);
        pairs.push(Pair {
            name: folder.strip_prefix(&root)?.display().to_string(),
            is_equivalent: folder.ends_with("Eq"),
            package,
            target: entry_point.map_or("*".to_owned(), |name| format!("Version#{name}")),
            files,
        });
    }
    Ok(pairs)
}

/// The buggy version is the old one. The correct one is moved to its package.
pub fn of_quixbugs(checkout: &Path) -> Result<Vec<Pair>> {
    const PACKAGE: &str = "java_programs";
    let (buggy, correct) = (checkout.join(PACKAGE), checkout.join("correct_java_programs"));
    let mut pairs = Vec::new();
    for entry in walkdir::WalkDir::new(&correct).sort_by_file_name() {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let Some(class) = file.strip_suffix(".java") else { continue };
        let side = |folder: &Path| -> Result<Vec<_>> {
            let all = [(folder, &*file), (&buggy, "Node.java"), (&buggy, "WeightedEdge.java")];
            let moved = |(folder, name): (&Path, &str)| {
                Ok((
                    name.to_owned(),
                    read(&folder.join(name))?.replace("correct_java_programs", PACKAGE),
                ))
            };
            all.into_iter().map(moved).collect()
        };
        let (name, files) = (class.to_owned(), [side(&buggy)?, side(&correct)?]);
        pairs.push(Pair {
            target: name.clone(),
            name,
            is_equivalent: false,
            files,
            package: PACKAGE.to_owned(),
        });
    }
    Ok(pairs)
}

pub fn score(bench: &Bench<'_>, mut pairs: Vec<Pair>) -> Result<()> {
    let only = &bench.options.only;
    pairs.retain(|pair| {
        only.is_empty() || only.iter().any(|it| WildMatch::new(it).matches(&pair.name))
    });
    anyhow::ensure!(!pairs.is_empty(), "no pair is in the checkout, or --only matches none");
    let outcomes = pool::map(&pairs, bench.options.jobs, |pair| {
        compare(bench, pair).unwrap_or_else(|error| Outcome::NotRun(format!("{error:#}")))
    });
    println!(
        "| Pairs | All | With a finding | Of those, shown by plain Java | Not run |\n|---|--:|--:|--:|--:|"
    );
    let all = || pairs.iter().zip(&outcomes);
    for (label, is_equivalent) in [("Marked as different", false), ("Marked as equivalent", true)] {
        let count = |test: fn(&Outcome) -> bool| {
            all().filter(|(pair, it)| pair.is_equivalent == is_equivalent && test(it)).count()
        };
        let counts = [
            count(|_| true),
            count(|it| matches!(it, Outcome::Differs { .. })),
            count(|it| matches!(it, Outcome::Differs { is_confirmed: true })),
            count(|it| matches!(it, Outcome::NotRun(_))),
        ];
        println!("| {label} | {} |", counts.map(|it| it.to_string()).join(" | "));
    }
    for (Pair { name, is_equivalent, .. }, outcome) in all() {
        match outcome {
            Outcome::Same if !is_equivalent => println!("{name}: missed"),
            Outcome::Differs { is_confirmed: false } => {
                println!("{name}: plain Java shows no difference");
            }
            Outcome::Differs { .. } if *is_equivalent => {
                println!("{name}: differs, in plain Java too");
            }
            Outcome::NotRun(why) => {
                println!("{name}: not run: {}", why.lines().nth(1).unwrap_or(why));
            }
            _ => {}
        }
    }
    Ok(())
}

fn compare(bench: &Bench<'_>, pair: &Pair) -> Result<Outcome> {
    let folder = bench.root.join(&pair.name);
    for (side, files) in SIDES.iter().zip(&pair.files) {
        fs::create_dir_all(folder.join(side))?;
        files.iter().try_for_each(|(name, code)| fs::write(folder.join(side).join(name), code))?;
    }
    let words = ["diff", SIDES[0], SIDES[1], "--target", &pair.target, "--fail-fast"];
    let summary = bench.fuzz(&folder, &words, "out", bench.options.seed)?;
    let findings: Vec<&Value> = items(&summary["findings"]).collect();
    let mut is_confirmed = true;
    for finding in &findings {
        let java: Vec<_> = items(&finding["java"]).map(text).collect();
        let [old, new] = SIDES.map(|side| plain::run(&folder.join(side), &pair.package, &java));
        is_confirmed &= old? != new?;
    }
    Ok(if findings.is_empty() { Outcome::Same } else { Outcome::Differs { is_confirmed } })
}
