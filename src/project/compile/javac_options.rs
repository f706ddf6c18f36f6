//! The language level and the options with which javac compiles a project's sources.

use crate::error::setup_error;
use crate::jvm::Jdk;
use crate::project::tool::Module;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Newer JDKs refuse an older language level.
const OLDEST_LEVEL: u32 = 8;

/// The generated checks use `var`, and reach private members without the accessor methods that
/// javac adds below Java 11.
const LEVEL_OF_CHECKS: u32 = 11;

const PREVIEW: &str = "--enable-preview";

/// The default is the JDK's own language level, with no further options.
#[derive(Clone, Default)]
pub struct JavacOptions {
    level: Option<u32>,
    is_release: bool,
    keeps_parameter_names: bool,
    /// The options that both `javac` and `java` need, such as `--enable-preview`.
    jvm_args: Vec<String>,
    /// The jar that holds Lombok.
    pub lombok: Option<String>,
    /// Each `lombok.config` that Lombok would read, whether or not it exists.
    pub lombok_settings: BTreeSet<PathBuf>,
}

impl JavacOptions {
    /// The modules are compiled together, at the highest level among them.
    pub fn of(modules: &[Module], jdk: &Jdk) -> Result<Self> {
        let newest = modules.iter().max_by_key(|module| module.level.unwrap_or(jdk.release()));
        let level = newest.and_then(|module| module.level);
        if let Some(level) = level.filter(|&level| level > jdk.release()) {
            return Err(setup_error(
                format!("the project is written for Java {level}, and the JDK is {}", jdk.version),
                format!("set JAVA_HOME to a JDK, {level} or later"),
            ));
        }
        let jvm_args: BTreeSet<_> =
            modules.iter().flat_map(|each| jvm_args(&each.options)).collect();
        let lombok = modules.iter().rev().find_map(|module| module.lombok.as_ref());
        let files = modules.iter().flat_map(|module| &module.written).filter(|_| lombok.is_some());
        let folders: BTreeSet<_> = files.flat_map(|file| file.ancestors().skip(1)).collect();
        Ok(Self {
            level,
            // javac refuses to export a package of the JDK under `--release`.
            is_release: modules.iter().all(|module| module.is_release) && jvm_args.is_empty(),
            keeps_parameter_names: modules
                .iter()
                .any(|module| module.options.iter().any(|option| option == "-parameters")),
            jvm_args: jvm_args.into_iter().collect(),
            lombok: lombok.map(|jar| jar.to_string_lossy().into_owned()),
            lombok_settings: folders.iter().map(|folder| folder.join("lombok.config")).collect(),
        })
    }

    pub fn options_for_originals(&self) -> Vec<String> {
        self.options(OLDEST_LEVEL)
    }

    pub fn options_for_copies(&self) -> Vec<String> {
        self.options(LEVEL_OF_CHECKS)
    }

    /// With named modules, `--add-exports` becomes `--add-opens`: the agent can pass a package of
    /// the JDK on to those modules only if the package is open.
    pub fn options_for_java(&self, has_named_modules: bool) -> Vec<String> {
        let flag = if has_named_modules { "--add-opens" } else { "--add-exports" };
        self.jvm_args.iter().map(|option| option.replace("--add-exports", flag)).collect()
    }

    fn options(&self, least_level: u32) -> Vec<String> {
        let flag = if self.is_release { "--release" } else { "-source" };
        let level = self.level.map(|level| [flag.to_owned(), level.max(least_level).to_string()]);
        let names = self.keeps_parameter_names.then(|| "-parameters".to_owned());
        level.into_iter().flatten().chain(names).chain(self.jvm_args.iter().cloned()).collect()
    }
}

/// Keeps those of javac's options that decide which parts of the JDK the code may use. Exports go
/// to `ALL-UNNAMED`, since jmlfuzz compiles all sources on the class path.
fn jvm_args(options: &[String]) -> Vec<String> {
    let words: Vec<_> = options.iter().flat_map(|option| option.splitn(2, '=')).collect();
    let values = |flag| words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1]);
    let is_of_jdk = |module: &&str| module.starts_with("java.") || module.starts_with("jdk.");
    let packages = values("--add-exports").filter_map(|value| value.split('=').next());
    let exports =
        packages.filter(is_of_jdk).map(|each| format!("--add-exports={each}=ALL-UNNAMED"));
    let modules = values("--add-modules").flat_map(|value| value.split(','));
    let modules = modules.filter(is_of_jdk).map(|module| format!("--add-modules={module}"));
    exports.chain(modules).chain(words.contains(&PREVIEW).then(|| PREVIEW.to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_about_the_jdk_are_taken_over() {
        let options = "-Werror --add-exports java.base/sun.nio.ch=shop --add-exports=lib/a=shop \
                       --add-modules jdk.incubator.vector,shop --enable-preview -Akey=value";
        let options: Vec<_> = options.split_whitespace().map(str::to_owned).collect();
        let expected = [
            "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-modules=jdk.incubator.vector",
            "--enable-preview",
        ];
        assert_eq!(jvm_args(&options), expected);
    }
}
