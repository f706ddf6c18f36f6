//! How to ask Maven: it loads the agent's `maven` package as an extension, which writes the facts.

use super::Tool;
use crate::jvm::{Launcher, QUICK_JIT};
use crate::project::read::encoding;
use roxmltree::Node;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

pub const MAVEN: Tool = Tool {
    name: "Maven",
    program: "mvn",
    wrapper: "mvnw",
    goal: "compile",
    build_files: &["pom.xml"],
    variables: &["MAVEN_", "M2_"],
    root_of,
    prepare,
    scripts,
    complaint,
};

/// The topmost folder whose `pom.xml` lists this module, directly or through other aggregators.
fn root_of(module: &Path) -> PathBuf {
    let aggregator = |root: &'_ Path, above: &'_ Path| lists(above, root).then(|| above.to_owned());
    let above = module.ancestors().skip(1);
    above.fold(module.to_owned(), |root, above| aggregator(&root, above).unwrap_or(root))
}

fn lists(aggregator: &Path, module: &Path) -> bool {
    let bytes = fs::read(aggregator.join("pom.xml")).unwrap_or_default();
    let text = encoding::decode(&bytes, None).text;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let Ok(pom) = roxmltree::Document::parse_with_options(text.trim_start(), options) else {
        return false;
    };
    let is_entry = |node: &Node<'_, '_>| matches!(node.tag_name().name(), "module" | "subproject");
    let named: Vec<_> = pom.descendants().filter(is_entry).filter_map(|it| it.text()).collect();
    let says = |name: &str, value: &str| {
        let mut children = pom.root_element().children();
        children.any(|it| it.tag_name().name() == name && it.text().map(str::trim) == Some(value))
    };
    // Maven 4 finds the subprojects itself, in the folders just below a POM that names none.
    if named.is_empty() && says("packaging", "pom") && !says("modelVersion", "4.0.0") {
        return module.parent() == Some(aggregator);
    }
    let mut paths = named.iter().filter_map(|it| aggregator.join(it.trim()).canonicalize().ok());
    paths.any(|path| path == module || (path.is_file() && path.parent() == Some(module)))
}

/// The goal is `compile`, so that a module finds its siblings' classes though none is installed.
#[expect(clippy::unnecessary_wraps, reason = "its type is that of every tool's")]
fn prepare(command: &mut Command, launcher: &Launcher) -> io::Result<()> {
    let mut extension = OsString::from("-Dmaven.ext.class.path=");
    extension.push(launcher.agent_jar());
    // Maven ends too soon for the optimising JIT to pay off. The user's options come last, so they
    // win.
    let mut options = OsString::from(format!("{QUICK_JIT} "));
    options.extend(env::var_os("MAVEN_OPTS"));
    // A module that the build cache restores is not compiled, and so would not be reported.
    command.arg("-Dmaven.build.cache.enabled=false");
    command.args(["--batch-mode", "--quiet", "compile"]).arg(extension).env("MAVEN_OPTS", options);
    Ok(())
}

fn scripts(root: &Path) -> Vec<PathBuf> {
    let personal = env::home_dir().into_iter();
    let personal =
        personal.flat_map(|home| [".mavenrc", ".m2/toolchains.xml"].map(|name| home.join(name)));
    personal.chain([root.join(".mvn")]).collect()
}

/// Maven's errors, without the advice on its own options that follows them.
fn complaint(log: &str) -> Vec<&str> {
    let lines = log.lines().skip_while(|line| !line.starts_with("[ERROR]"));
    let said = lines.map(|line| line.trim_start_matches("[ERROR] ").trim_end());
    said.take_while(|line| !line.starts_with("To see the full stack trace"))
        .map(|line| line.split("-> [Help").next().unwrap_or(line).trim_end())
        .filter(|line| !line.is_empty())
        .collect()
}
