//! A JVM encodes file names and arguments as its locale says, and no option changes that. Without a
//! locale it knows only ASCII, and cannot open a folder such as `Büro`.

use std::ffi::{CStr, CString};
use std::process::Command;
use std::sync::LazyLock;

const UTF_8: &str = "UTF-8";

/// Most systems have the first, and macOS has the second.
const UTF_8_LOCALES: [&str; 2] = ["C.UTF-8", "en_US.UTF-8"];

/// The encoding of the user's locale. None if that locale is not installed.
static INHERITED: LazyLock<Option<String>> = LazyLock::new(|| encoding_of(""));

static SUBSTITUTE: LazyLock<Option<&str>> = LazyLock::new(|| {
    UTF_8_LOCALES.into_iter().find(|name| encoding_of(name).as_deref() == Some(UTF_8))
});

/// Gives a tool such as Maven a UTF-8 locale in the place of an ASCII one. Any other encoding that
/// the user has chosen is kept, since the build may read its sources in that encoding.
pub fn avoid_ascii_locale(command: &mut Command) -> &mut Command {
    if INHERITED.is_none() || *INHERITED == encoding_of("C") {
        use_utf_8(command);
    }
    command
}

/// For the agent's JVMs, to which this process sends all paths as UTF-8.
pub(super) fn use_utf_8(command: &mut Command) {
    // A command whose environment was cleared needs the variable, whatever the user's locale is.
    command.envs(SUBSTITUTE.map(|name| ("LC_ALL", name)));
}

/// The empty name stands for the locale that the environment names.
fn encoding_of(locale: &str) -> Option<String> {
    let name = CString::new(locale).ok()?;
    // SAFETY: the name ends in a zero. The locale is used only if it exists, and only by this thread,
    // which gets its old one back. The text is copied before the locale that owns it is freed.
    unsafe {
        let locale = libc::newlocale(libc::LC_ALL_MASK, name.as_ptr(), std::ptr::null_mut());
        if locale.is_null() {
            return None;
        }
        let old = libc::uselocale(locale);
        let encoding = CStr::from_ptr(libc::nl_langinfo(libc::CODESET)).to_string_lossy().into();
        libc::uselocale(old);
        libc::freelocale(locale);
        Some(encoding)
    }
}
