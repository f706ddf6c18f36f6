//! The typed tree of a short method. The agent's `Syntax` writes it as JSON.

use super::Primitive;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Syntax {
    /// The name of javac's `Tree.Kind`.
    pub kind: String,
    #[serde(default)]
    pub children: Vec<Self>,
    /// The type of the expression, if that is primitive.
    pub primitive: Option<Primitive>,
    /// The name of the variable, field or method.
    pub name: Option<String>,
    /// The binary name of the class of a field or a method.
    pub class: Option<String>,
    /// The value of a constant, as Java prints it. A character is given as its number.
    pub constant: Option<String>,
}
