//! A program that is given as jars and class folders.

use super::class_path;
use super::sources_jar::{self, SourcesJars};
use crate::error::setup_error;
use crate::java::{Class, Location, Program, SourceFile};
use crate::jvm::jdk_refusal;
use crate::note::{BuildNote, Note};
use crate::project::Options;
use crate::project::compile::compiler::{Compiler, Copied, TooNew, Unreadable};
use anyhow::Result;
use std::collections::BTreeSet;

/// Copies the classes into a jar, and describes them.
pub fn read(
    compiler: &mut Compiler<'_>,
    options: &Options,
    libraries: &[String],
    jar: &str,
    notes: &mut Vec<Note>,
) -> Result<Program> {
    let given = &options.layout.sources;
    let copied = compiler.copy_classes(&class_path::absolute(given)?, jar)?;
    notes.extend(check(copied, compiler.release())?);
    let class_path = [&[jar.to_owned()], libraries].concat();
    let mut classes = compiler.describe_classes(&class_path)?;
    if classes.is_empty() {
        let shown: Vec<_> = given.iter().map(|path| path.display().to_string()).collect();
        return Err(setup_error(
            format!("no classes in {}", shown.join(", ")),
            "give a jar with class files; one of sources must be unpacked first",
        ));
    }
    let mut sources = SourcesJars::beside(given, options.encoding);
    let files = give_files(&mut classes, &mut sources);
    let mut program = Program::new(files, classes);
    let is_documented = sources_jar::document(&mut program, compiler, &class_path)?;
    if options.layout.driver.is_none() && options.old.is_none() {
        let note = if is_documented { BuildNote::NoJml } else { BuildNote::NoJmlOrJavadoc };
        notes.push(Note::new(note, None));
    }
    Ok(program)
}

/// Gives a note for each class that is left out.
fn check(copied: Copied, release: u32) -> Result<Vec<Note>> {
    let newest = copied.too_new.iter().map(|class| class.release).max();
    if let (0, Some(newest)) = (copied.classes, newest) {
        return Err(setup_error(
            format!("the classes are compiled for Java {newest}, and the JDK is {release}"),
            format!("set JAVA_HOME to a JDK, {newest} or later"),
        ));
    } else if let (0, Some(class)) = (copied.classes, copied.of_jdk.first()) {
        return Err(jdk_refusal(class.replace('/', ".")));
    }
    let left_out = |class: &str, why: BuildNote| {
        let location = Location { file: format!("{class}.class"), line: None };
        Ok(Note::new(why, Some(location)))
    };
    let too_new = copied.too_new.iter().map(|TooNew { class, release: needed }| {
        left_out(class, BuildNote::ClassTooNew { needed: *needed, release })
    });
    let of_jdk = copied.of_jdk.iter().map(|class| left_out(class, BuildNote::ClassOfJdk));
    let note = |Unreadable { entry, class, reason }| match class {
        Some(class) => {
            let location = Location { file: entry, line: None };
            Ok(Note::new(BuildNote::UnreadableClass { class, reason }, Some(location)))
        }
        None => Err(setup_error(
            format!("cannot read {entry}: {reason}"),
            "check that it is a whole jar or a class folder, and that you may read it",
        )),
    };
    copied.unreadable.into_iter().map(note).chain(too_new).chain(of_jdk).collect()
}

/// One for each source that the classes name. Its text is empty unless a jar of sources has it.
fn give_files(classes: &mut [Class], sources: &mut SourcesJars) -> Vec<SourceFile> {
    let paths: BTreeSet<_> = classes.iter().filter_map(|each| each.compiled_from.clone()).collect();
    let paths: Vec<_> = paths.into_iter().collect();
    for class in classes {
        class.file = paths.partition_point(|path| Some(path) < class.compiled_from.as_ref());
    }
    let file = |path: String| {
        let text = sources.text_of(&path).unwrap_or_default();
        SourceFile::new(path.into(), &text)
    };
    paths.into_iter().map(file).collect()
}
