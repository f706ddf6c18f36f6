//! The typed tree of a short method. The agent's `Syntax` writes it as JSON.

use super::Primitive;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Syntax {
    /// The name of javac's `Tree.Kind`.
    pub kind: String,
    #[serde(default)]
    pub children: Vec<Self>,
    /// Its type, if that is one.
    pub primitive: Option<Primitive>,
    /// Of a variable, a field or a method.
    pub name: Option<String>,
    /// The binary name of the class of a field or a method.
    pub class: Option<String>,
    /// As Java prints it, but a character as its number.
    pub constant: Option<String>,
}
