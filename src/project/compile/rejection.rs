//! The error for sources that javac rejects, with the likeliest remedy.

use crate::error::setup_error;
use crate::java::{CompileError, SourceFile};
use crate::jvm::jdk_refusal;
use crate::project::read::layout;
use crate::project::tool::BuildToolProject;

const MOST_ERRORS_SHOWN: usize = 10;

pub fn compile_failure(
    files: &[SourceFile],
    errors: &[CompileError],
    project: Option<&BuildToolProject>,
) -> anyhow::Error {
    let in_jdk = errors.iter().find(|error| error.code == "compiler.err.package.in.other.module");
    if let Some(file) = in_jdk.and_then(|error| error.file) {
        return jdk_refusal(format!("the package of {}", files[file].path.display()));
    }
    let describe = |error: &CompileError| {
        let Some(file) = error.file.map(|file| &files[file]) else { return error.message.clone() };
        let (first, details) = error.message.split_once('\n').unwrap_or((&error.message, ""));
        let text = format!(
            "{}: error: {first}\n{}\n{details}",
            file.at_offset(error.offset),
            file.excerpt(error.offset)
        );
        text.trim_end().to_owned()
    };
    let mut lines: Vec<_> = errors.iter().take(MOST_ERRORS_SHOWN).map(describe).collect();
    if errors.len() > MOST_ERRORS_SHOWN {
        lines.push(format!("and {} more errors", errors.len() - MOST_ERRORS_SHOWN));
    }
    let cause = format!("the sources do not compile\n{}", lines.join("\n"));
    setup_error(cause, remedy(files, errors, project))
}

fn remedy(
    files: &[SourceFile],
    errors: &[CompileError],
    project: Option<&BuildToolProject>,
) -> String {
    let any = |code: &str| errors.iter().any(|error| error.code.starts_with(code));
    let has_duplicates = any("compiler.err.duplicate.class");
    if project.is_some() && has_duplicates {
        "two modules declare the same class: give the folder of one of them".to_owned()
    } else if let Some(project) = project {
        let tool = project.tool_name();
        format!("correct the sources; if {tool} compiles them, give the folder of a single module")
    } else if has_duplicates {
        match layout::project_among(files) {
            Some(root) => format!(
                "the stubs of a JMLKelinci project clash with its program; give that folder alone: {}",
                root.display()
            ),
            None => "two files declare the same class: give only one of their folders, or --exclude the other".to_owned(),
        }
    } else if any("compiler.err.doesnt.exist") || any("compiler.err.cant.resolve") {
        let usual = "correct the sources; if they use other files or libraries, give those too, or use --classpath";
        match files.first().and_then(|file| BuildToolProject::around(&file.path)) {
            Some(project) => format!(
                "{usual}; or give {} to have {} say what they need",
                project.root().display(),
                project.tool_name()
            ),
            None => usual.to_owned(),
        }
    } else {
        "correct the sources, or --exclude the file".to_owned()
    }
}
