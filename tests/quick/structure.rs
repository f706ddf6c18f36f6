//! The shape of the repository: folders stay small, and modules import only from lower layers.

use crate::{files, files_ending_in, read};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const MOST_FILES_IN_A_FOLDER: usize = 20;

#[test]
fn no_folder_has_more_than_twenty_files() {
    let files = files();
    let mut counts = BTreeMap::<&Path, usize>::new();
    for file in &files {
        *counts.entry(file.parent().unwrap()).or_default() += 1;
    }
    counts.retain(|_, count| *count > MOST_FILES_IN_A_FOLDER);
    assert!(counts.is_empty(), "split these folders by topic: {counts:#?}");
}

#[test]
fn imports_point_down_the_table_of_modules() {
    let layers = layers(&read("docs/architecture.md"));
    let sources: Vec<_> = files_ending_in("rs").filter(|file| file.starts_with("src")).collect();
    let modules: BTreeSet<_> = sources.iter().filter_map(|file| module_of(file)).collect();
    let mut faults = Vec::new();
    for module in modules.iter().filter(|module| !layers.contains_key(**module)) {
        faults.push(format!("`{module}` is missing from the table"));
    }
    for module in layers.keys().filter(|module| !modules.contains(module.as_str())) {
        faults.push(format!("`{module}` is in the table, but not in src"));
    }
    for file in &sources {
        let Some(own_row) = module_of(file).and_then(|module| layers.get(module)) else { continue };
        for imported in imports(&read(file)) {
            if layers.get(&imported).is_some_and(|row| row < own_row) {
                faults.push(format!("{} imports `{imported}`, which is above it", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "against docs/architecture.md:\n{}", faults.join("\n"));
}

/// The top-level module of a file: `input` for `src/input/driver.rs`. The crate roots have none.
fn module_of(file: &Path) -> Option<&str> {
    let name = file.iter().nth(1)?.to_str()?.trim_end_matches(".rs");
    (name != "lib" && name != "main").then_some(name)
}

/// The row of each module in the table whose header starts with `| Module`. The highest layer is
/// row 0. Modules that share a row's first cell may import each other.
fn layers(page: &str) -> BTreeMap<String, usize> {
    let table = page.lines().skip_while(|line| !line.starts_with("| Module"));
    let rows = table.take_while(|line| line.starts_with('|')).skip(2);
    let mut layers = BTreeMap::new();
    for (number, row) in rows.enumerate() {
        let names = row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        layers.extend(names.map(|name| (name.to_owned(), number)));
    }
    layers
}

/// The first name of each path that starts with `crate::`, in a `use` or anywhere else in the code.
/// Lines of comment are left out, so that documentation may link to a higher layer.
fn imports(source: &str) -> BTreeSet<String> {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join(" ");
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => members(group),
        None => vec![rest],
    });
    let is_in_name = |letter: &char| letter.is_alphanumeric() || *letter == '_';
    let names = paths.map(|path| path.trim_start().chars().take_while(is_in_name).collect());
    names.filter(|name: &String| !name.is_empty()).collect()
}

/// Where each member of a group starts. For `a::{b, c}, d};` that is at `a` and at `d`.
fn members(group: &str) -> Vec<&str> {
    let (mut members, mut depth) = (vec![group], 0);
    for (at, letter) in group.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => members.push(&group[at + 1..]),
            _ => {}
        }
    }
    members
}

#[test]
fn grouped_imports_and_inline_paths_are_seen() {
    let source = "use crate::a::X;
        use crate::{b::{self, no}, c,
            d::Y,
        };
        /// See [`crate::no`].
        pub(crate) fn f(x: u8, no: u8) { crate::e::g(x, no) }";
    assert_eq!(Vec::from_iter(imports(source)), ["a", "b", "c", "d", "e"]);
}

#[test]
fn modules_in_one_cell_share_a_layer() {
    let page = "| Module | Job |\n|---|---|\n| `a` | Uses `no` |\n| `b`, `c` | |\n\n| `no` | |";
    let expected = [("a", 0), ("b", 1), ("c", 1)].map(|(name, row)| (name.to_owned(), row));
    assert_eq!(layers(page), BTreeMap::from(expected));
}
