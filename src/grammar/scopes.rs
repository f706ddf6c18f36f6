//! The marks by which a grammar says where names are declared and used, and their place in its file.

use super::file::Fault;
use super::rules::{Definition, Symbol};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const MARK_HELP: &str = r#"give each symbol "scope", "declaration", {"declares": "variable", "shadows": true} or {"uses": "variable"}"#;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Mark {
    /// The names that are declared inside it are unknown after it.
    Scope,
    /// The names that it declares can be used only after it.
    Declaration,
    /// Its text is a new name of a kind.
    #[serde(untagged)]
    Declares {
        declares: String,
        #[serde(default)]
        shadows: Shadows,
    },
    /// Its text is a known name.
    #[serde(untagged)]
    Uses { uses: Kinds },
}

/// Which names of outer scopes a declaration may hide.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Shadows {
    All(bool),
    Only(Kinds),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Kinds {
    One(String),
    Any(Vec<String>),
}

impl Default for Shadows {
    fn default() -> Self {
        Self::All(false)
    }
}

impl Shadows {
    pub fn allows(&self, kind: &str) -> bool {
        match self {
            Self::All(is_allowed) => *is_allowed,
            Self::Only(kinds) => kinds.has(kind),
        }
    }
}

impl Kinds {
    fn all(&self) -> &[String] {
        match self {
            Self::One(kind) => std::slice::from_ref(kind),
            Self::Any(kinds) => kinds,
        }
    }

    pub fn has(&self, kind: &str) -> bool {
        self.all().iter().any(|own| own == kind)
    }
}

impl Mark {
    pub fn is_name(&self) -> bool {
        matches!(self, Self::Declares { .. } | Self::Uses { .. })
    }

    /// The kinds that it expects other symbols to declare.
    fn expected_kinds(&self) -> &[String] {
        match self {
            Self::Uses { uses: kinds } | Self::Declares { shadows: Shadows::Only(kinds), .. } => {
                kinds.all()
            }
            _ => &[],
        }
    }
}

/// Gives the definitions the marks of a file's `[scopes]`, which is null if it has none.
pub fn read(marks: &Value, definitions: &mut [Definition]) -> Result<(), Fault> {
    if !(marks.is_null() || marks.is_object()) {
        return Err(("[scopes] is no JSON object".to_owned(), MARK_HELP));
    }
    for (name, mark) in marks.as_object().into_iter().flatten() {
        let Some(definition) = definitions.iter_mut().find(|it| it.name == *name) else {
            return Err((
                format!("{name} is not defined, and [scopes] marks it"),
                "define it, or remove its mark",
            ));
        };
        let malformed = |_| (format!("{mark} cannot be the mark of {name}"), MARK_HELP);
        definition.mark = Some(Mark::deserialize(mark).map_err(malformed)?);
    }
    let marks = || definitions.iter().filter_map(|it| Some((&it.name, it.mark.as_ref()?)));
    let is_declared = |kind: &&String| {
        marks().any(|it| matches!(it.1, Mark::Declares { declares, .. } if declares == *kind))
    };
    for (name, mark) in marks() {
        if let Some(kind) = mark.expected_kinds().iter().find(|kind| !is_declared(kind)) {
            return Err((
                format!("the mark of {name} names the kind `{kind}`, which no symbol declares"),
                MARK_HELP,
            ));
        }
    }
    Ok(())
}

/// A pattern may have ruled out all declarations of a kind, and then no mark may name it.
pub fn written(symbols: &[Symbol]) -> Value {
    let marks = || symbols.iter().filter_map(|it| Some((it.name.clone(), it.mark.clone()?)));
    let is_declared = |kind: &&String| {
        marks().any(|it| matches!(it.1, Mark::Declares { declares, .. } if declares == **kind))
    };
    let written = |(name, mut mark): (String, Mark)| {
        if let Mark::Uses { uses: kinds } | Mark::Declares { shadows: Shadows::Only(kinds), .. } =
            &mut mark
        {
            *kinds = Kinds::Any(kinds.all().iter().filter(is_declared).cloned().collect());
        }
        (name, json!(mark))
    };
    Value::Object(marks().map(written).collect())
}
