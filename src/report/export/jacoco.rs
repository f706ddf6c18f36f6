//! JaCoCo's XML report, version 1.1.

use super::lines::{Merged, merge};
use super::markup::fill;
use crate::error::setup_error;
use crate::report::Details;
use crate::worker::{ClassCoverage, Counters, LineCoverage};
use anyhow::Result;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
struct Package<'a> {
    name: &'a str,
    classes: Vec<&'a ClassCoverage>,
    sources: Vec<Source<'a>>,
    counters: Counters,
}

#[derive(Serialize)]
struct Source<'a> {
    name: &'a str,
    lines: Vec<(usize, LineCoverage)>,
    counters: Counters,
}

pub fn render(details: &Details) -> Result<String> {
    if details.is_remote {
        return Err(setup_error(
            "the latest run has no line coverage: a Kelinci server tells none, nor does a command",
            "fuzz the driver's sources with --driver, or choose another --format",
        ));
    }
    let (measured, unmeasured): (Vec<_>, Vec<_>) =
        details.classes().partition(|class| class.is_measured);
    let mut by_package: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for class in measured {
        by_package.entry(class.package()).or_default().push(class);
    }
    let packages: Vec<_> =
        by_package.into_iter().map(|(name, classes)| package(name, classes)).collect();
    let counters: Counters = packages.iter().map(|package| package.counters).sum();
    let context = context! {
        seed => details.seed,
        started => details.started,
        ended => details.ended,
        unmeasured => unmeasured.len(),
        packages => Serde(packages),
        totals => Serde(counters),
    };
    fill(&[("jacoco.xml", include_str!("jacoco.xml"))], context)
}

fn package<'a>(name: &'a str, classes: Vec<&'a ClassCoverage>) -> Package<'a> {
    let mut by_source: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &class in &classes {
        by_source.entry(class.source.as_deref()).or_default().push(class);
    }
    let without_source = by_source.remove(&None).unwrap_or_default();
    let source = |(name, classes): (Option<&'a str>, Vec<&ClassCoverage>)| {
        let Merged { lines, counters } = merge(classes.into_iter());
        Some(Source { name: name?, lines: lines.into_iter().collect(), counters })
    };
    let sources: Vec<_> = by_source.into_iter().filter_map(source).collect();
    let of_sources = sources.iter().map(|source| source.counters);
    let counters = of_sources.chain(without_source.iter().map(|class| class.counters)).sum();
    Package { name, classes, sources, counters }
}
