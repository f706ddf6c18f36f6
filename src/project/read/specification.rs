//! A specification that is kept apart from the sources, for `--spec` and `--each`.

use super::sources::{Sources, check_root, files_in, has_extension, is_java};
use crate::contract::Layers;
use crate::error::setup_error;
use crate::java::{Class, Method, Program, SourceFile, Span};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

impl Sources {
    /// Adds a specification that is kept apart from the sources. A Java file in it that has the name
    /// of a source counts as a `.jml` file, so that a model solution can hold the contracts.
    pub fn specified_by(mut self, paths: &[PathBuf]) -> Result<Self> {
        if paths.is_empty() {
            return Ok(self);
        }
        paths.iter().try_for_each(|path| check_root(path))?;
        // The specification may lie among the sources.
        let real: Vec<_> =
            paths.iter().map(|path| path.canonicalize()).collect::<Result<_, _>>()?;
        self.java.retain(|file| {
            !file.canonicalize().is_ok_and(|it| real.iter().any(|path| it.starts_with(path)))
        });
        let files = paths.iter().flat_map(|path| files_in(path));
        let (specifying, others): (Vec<_>, Vec<_>) =
            files.filter(|file| is_java(file) || has_extension(file, "jml")).partition(|file| {
                !is_java(file) || self.java.iter().any(|own| own.file_name() == file.file_name())
            });
        if specifying.is_empty() && others.is_empty() {
            return Err(setup_error(
                "the specification holds no file",
                "give .jml or .java files, or a folder of them",
            ));
        }
        self.java.extend(others);
        Ok(Self { jml: specifying, ..self })
    }
}

/// Blanks the JML comments of a source, so that it cannot weaken the specification.
pub fn without_jml(file: SourceFile) -> SourceFile {
    let (mut text, Layers { annotations, code, .. }) = (file.text.clone(), Layers::of(&file.text));
    for span in annotations.iter().rev() {
        let comment = span.of(&file.text);
        // JML's Java annotations are code too.
        if span.of(&code).trim().is_empty() {
            text.replace_range(span.start..span.end, &comment.replace(|c| c != '\n', " "));
        }
    }
    SourceFile::new(file.path, &text)
}

/// The text of a specification with the names that the program gives to the parameters. A method
/// stays as it is if one of those names means something else in its contract.
pub fn with_names_of(program: &Program, text: &str, outline: &[Class]) -> String {
    let mut edits = Vec::new();
    for class in outline {
        let Some(own) = program.class_index(&class.binary_name) else { continue };
        for method in &class.methods {
            let is_alike =
                |it: &&Method| it.name == method.name && it.descriptor == method.descriptor;
            let (Some(own), Some(span)) =
                (program.classes[own].methods.iter().find(is_alike), method.span)
            else {
                continue;
            };
            let ends =
                class.members.iter().map(|member| member.end).filter(|&end| end <= span.start);
            let start = ends.max().or(class.span.map(|it| it.start)).unwrap_or(0);
            edits.extend(renamings(
                text,
                Span::new(start, method.body.map_or(span.end, |it| it.start)),
                method,
                own,
            ));
        }
    }
    edits.sort();
    let mut renamed = text.to_owned();
    for (span, name) in edits.into_iter().rev() {
        renamed.replace_range(span.start..span.end, name);
    }
    renamed
}

fn renamings<'p>(text: &str, within: Span, from: &Method, to: &'p Method) -> Vec<(Span, &'p str)> {
    let Layers { jml, code, .. } = Layers::of(text);
    let mut edits = Vec::new();
    for layer in [jml, code] {
        for word in crate::contract::words(&layer, within) {
            let position =
                |method: &Method| method.parameters.iter().position(|it| it.name == word.of(text));
            match position(from) {
                _ if layer[..word.start].trim_end().ends_with(['.', '\\'])
                    && !layer[..word.start].trim_end().ends_with("..") => {}
                Some(index) => edits.push((word, to.parameters[index].name.as_str())),
                None if position(to).is_some() => return Vec::new(),
                None => {}
            }
        }
    }
    edits.sort();
    edits.dedup();
    edits
}

/// The name of a Java file of the specification that a submission should have had. Left to itself, that
/// file would be compiled with the submission, and the model solution would be judged in its place.
///
/// A file is expected if another submission has it, or if it and the submission do not name each other.
pub fn missing_file(
    specification: &[PathBuf],
    submission: &Path,
    all: &[PathBuf],
) -> Option<String> {
    let sources = |path: &Path| files_in(path).filter(|file| is_java(file)).collect::<Vec<_>>();
    let has =
        |files: &[PathBuf], file: &Path| files.iter().any(|it| it.file_name() == file.file_name());
    let names = |user: &Path, used: &Path| {
        let (text, class) =
            (fs::read(user).unwrap_or_default(), used.file_stem().unwrap_or_default());
        text.split(|byte| !byte.is_ascii_alphanumeric() && byte.is_ascii() && *byte != b'_')
            .any(|word| word == class.as_encoded_bytes())
    };
    let (own, given) =
        (sources(submission), specification.iter().flat_map(|it| sources(it)).collect::<Vec<_>>());
    let of_others: Vec<_> = all.iter().flat_map(|it| sources(it)).collect();
    let is_missing = |file: &&PathBuf| {
        // A helper may serve only the other files of the specification.
        let is_helper = || given.iter().any(|it| it != *file && names(it, file));
        !has(&own, file)
            && (has(&of_others, file)
                || !(is_helper() || own.iter().any(|it| names(it, file) || names(file, it))))
    };
    Some(given.iter().find(is_missing)?.file_name()?.to_string_lossy().into_owned())
}
