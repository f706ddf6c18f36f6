//! What a probe reports of one expression. The agent's `Sightings` describes it.

use super::seen::Seen;
use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Sighting {
    /// If there is one, the value and the text are those of what the view gives.
    pub view: Option<View>,
    pub value: Seen,
    /// The result of `toString`, where that tells something of the object's state.
    pub text: Option<Vec<u16>>,
}

/// A way to get at the content of an object that cannot be compared itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Copied,
    Iterated,
    Remaining,
    Streamed,
    Bytes,
    Characters,
    Written,
    Available,
    Position,
    Awaited,
    PathExists,
    PathBytes,
    FileExists,
    FileBytes,
}

/// A view as Java.
pub struct Notation {
    /// The type that the object must have.
    pub takes: &'static str,
    /// `{}` stands for the object.
    pub java: &'static str,
    pub gives: &'static str,
}

impl Sighting {
    /// Whether two sightings agree in all but their texts.
    pub fn has_value_of(&self, other: &Self) -> bool {
        self.view == other.view && self.value == other.value
    }

    pub fn has_thrown(&self) -> bool {
        matches!(self.value, Seen::Thrown { .. })
    }
}

impl View {
    /// `toList`, `readBytes` and `readText` are among the agent's `Helpers`.
    pub fn notation(self) -> Notation {
        const LIST: &str = "java.util.List";
        let (takes, java, gives) = match self {
            Self::Copied => ("java.util.Collection<?>", "new java.util.ArrayList<>({})", LIST),
            Self::Iterated => ("java.lang.Iterable<?>", "toList({}.iterator())", LIST),
            Self::Remaining => ("java.util.Iterator<?>", "toList({})", LIST),
            Self::Streamed => ("java.util.stream.BaseStream<?, ?>", "toList({}.iterator())", LIST),
            Self::Bytes => ("java.io.InputStream", "readBytes({})", "byte[]"),
            Self::Characters => ("java.io.Reader", "readText({})", "java.lang.String"),
            Self::Written => ("java.io.ByteArrayOutputStream", "{}.toByteArray()", "byte[]"),
            Self::Available => ("java.io.InputStream", "{}.available()", "int"),
            Self::Position => ("java.nio.Buffer", "{}.position()", "int"),
            Self::Awaited => ("java.util.concurrent.Future<?>", "{}.get()", "java.lang.Object"),
            Self::PathExists => ("java.nio.file.Path", "java.nio.file.Files.exists({})", "boolean"),
            Self::PathBytes => {
                ("java.nio.file.Path", "java.nio.file.Files.readAllBytes({})", "byte[]")
            }
            Self::FileExists => ("java.io.File", "{}.exists()", "boolean"),
            Self::FileBytes => {
                ("java.io.File", "java.nio.file.Files.readAllBytes({}.toPath())", "byte[]")
            }
        };
        Notation { takes, java, gives }
    }

    /// What it shows, named as a field would be. None for the content as a whole.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Available => Some("available"),
            Self::Position => Some("position"),
            _ => None,
        }
    }
}
