//! A JVM encodes file names and arguments as its locale says, and no option changes that. Without a
//! locale it knows only ASCII, and cannot open a folder such as `Büro`.

use std::process::Command;
use std::sync::LazyLock;

const UTF_8: &str = "UTF-8";

/// Most systems have the first, and macOS has the second.
const UTF_8_LOCALES: [&str; 2] = ["C.UTF-8", "en_US.UTF-8"];

/// The encoding of the user's locale. One that is not installed counts as `C`.
static INHERITED: LazyLock<Option<String>> = LazyLock::new(|| encoding_of(None));

static SUBSTITUTE: LazyLock<Option<&str>> = LazyLock::new(|| {
    UTF_8_LOCALES.into_iter().find(|&name| encoding_of(Some(name)).is_none_or(|it| it == UTF_8))
});

/// Gives a tool such as Maven a UTF-8 locale in the place of an ASCII one. Any other encoding that
/// the user has chosen is kept, since the build may read its sources in that encoding.
pub fn avoid_ascii_locale(command: &mut Command) -> &mut Command {
    if *INHERITED == encoding_of(Some("C")) {
        use_utf_8(command);
    }
    command
}

/// For the agent's JVMs, to which this process sends all paths as UTF-8.
pub(super) fn use_utf_8(command: &mut Command) {
    // A command whose environment was cleared needs the variable, whatever the user's locale is.
    command.envs(SUBSTITUTE.map(|name| ("LC_ALL", name)));
}

/// Without a name, that of the locale which the environment names. The system's own program is asked,
/// since a static jmlfuzz has another C library than the JVM. None if there is no such program.
fn encoding_of(locale: Option<&str>) -> Option<String> {
    let mut command = Command::new("/usr/bin/locale");
    let output = command.arg("charmap").envs(locale.map(|name| ("LC_ALL", name))).output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
