//! What makes a finding the same one after an edit elsewhere: its kind, its method, and the text of
//! its line. Ids are hashes of this, and users commit them, so it must never change.

use super::{difference, excuse};
use crate::finding::FindingKind;
use crate::java::{Location, SourceFile, is_primitive_type};
use crate::observe::Difference;
use crate::project::Project;
use crate::worker::Failure;

/// `detail` is the class of an exception, or the method of a failure without a line.
pub fn of(
    project: &Project,
    kind: FindingKind,
    failure: &Failure,
    (location, detail): (&Location, &str),
) -> String {
    let (program, kind_name) = (&project.program, kind.name());
    let is_only_class = kind == FindingKind::Exception && detail == failure.exception;
    let detail = if is_only_class { excuse::family(failure) } else { detail };
    let file = program.files.iter().position(|file| file.at_line(location.line) == *location);
    let (Some(id), Some(line)) = (file, location.line) else {
        let name = location.file.rsplit('/').next().unwrap_or_default();
        return format!("{kind_name} {name} {:?} {detail}", location.line);
    };
    let (file, method) = (&program.files[id], program.method_at(id, line));
    let start = method.and_then(|it| program.location_of(it).line).unwrap_or(1);
    let clause = project.conjunct(failure.conjunct).filter(|it| it.location == *location);
    let clause = clause.filter(|_| !matches!(kind, FindingKind::Exception | FindingKind::Law));
    let owner = match (clause.map(|it| it.method), method) {
        (Some(owner), _) if !owner.is_empty() => owner,
        (None, Some(method)) => program.display_name(method),
        _ => program.classes_in(id).take(1).map(|it| program.classes[it].name.clone()).collect(),
    };
    if file.text.is_empty() {
        return format!("{kind_name} {owner} +{} {detail}", line - start);
    }
    // Overloads that are copies of each other, but for their types, have one fault between them.
    let joins_overloads = kind == FindingKind::Exception;
    let owner = owner.split('(').next().filter(|_| joins_overloads).unwrap_or(&owner);
    let text = gist(file, line, joins_overloads);
    let alike = (start..line).filter(|&it| gist(file, it, joins_overloads) == text).count();
    format!("{kind_name} {owner} {text} {alike} {detail}")
}

/// A difference is the same one as long as the same method differs in the same way.
pub fn of_difference(method: &str, seen: &Difference) -> String {
    format!("{} {method} {}", FindingKind::Difference.name(), difference::flavour(seen))
}

/// A line without blanks, and without a comment at its end that is no JML.
fn gist(file: &SourceFile, line: usize, erases_primitives: bool) -> String {
    let text = file.line(line);
    let parts =
        text.rsplit_once("//").filter(|(_, end)| !end.starts_with('@') && !end.contains('"'));
    let code = parts.map_or(text, |(code, _)| code);
    let words = code.split_inclusive(|c: char| !c.is_alphanumeric()).map(|piece| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        if erases_primitives && is_primitive_type(word) { &piece[word.len()..] } else { piece }
    });
    words.flat_map(str::split_whitespace).collect()
}
