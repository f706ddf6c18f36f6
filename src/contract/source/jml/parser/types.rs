//! Types, and the declarations of variables.

use super::{Parsed, Parser};
use crate::contract::model::Binder;
use crate::contract::runtime::{TYPED_MAP, TYPED_SEQ, TYPED_SET};
use crate::contract::source::jml::syntax::{Local, TypeName};
use crate::java::{self, Type};
use crate::note::contract::Wanted;
use std::sync::Arc;

const JML_TYPES: [&str; 10] = [
    "\\bigint",
    "\\real",
    "\\TYPE",
    "\\locset",
    "\\seq",
    "\\set",
    "\\map",
    "\\string",
    "\\array",
    "\\datagroup",
];

/// The class for one of OpenJML's collections. Its older versions write them without the backslash.
pub fn typed_collection(name: &str) -> Option<&'static str> {
    match name.trim_start_matches('\\') {
        "seq" => Some(TYPED_SEQ),
        "set" => Some(TYPED_SET),
        "map" => Some(TYPED_MAP),
        _ => None,
    }
}

impl Parser<'_> {
    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        let mut text = self.nested(Self::element_type)?;
        text.push_str(&self.dimensions());
        Ok(TypeName(text))
    }

    /// Takes the name of a new variable. Brackets may follow the name, as in C.
    pub(super) fn declarator(&mut self, ty: &TypeName, binder: Binder) -> Parsed<Arc<Local>> {
        let name = self.name()?;
        let ty = TypeName(format!("{}{}", ty.0, self.dimensions()));
        Ok(Arc::new(Local { name: name.text.to_owned(), ty, span: name.span, binder }))
    }

    pub(super) fn dimensions(&mut self) -> String {
        let mut brackets = String::new();
        loop {
            let modifiers = usize::from(matches!(self.peek().text, "nullable" | "non_null"));
            if self.ahead(modifiers).text != "[" || self.ahead(modifiers + 1).text != "]" {
                return brackets;
            }
            self.next += modifiers + 2;
            brackets.push_str("[]");
        }
    }

    pub(super) fn element_type(&mut self) -> Parsed<String> {
        while self.eat("nullable")
            || self.eat("non_null")
            || self.eat("final")
            || self.attempt(Self::java_annotation).is_some()
        {}
        if java::is_primitive_type(self.peek().text) {
            return Ok(self.advance().text.to_owned());
        }
        let is_jml_type = JML_TYPES.contains(&self.peek().text);
        if !is_jml_type && !self.at_name() {
            return Err(self.expected(Wanted::Type));
        }
        let mut text = self.advance().text.to_owned();
        loop {
            if self.at("<") {
                let arguments = self.type_arguments()?;
                text = match typed_collection(&text) {
                    Some(class) => format!("{class}{arguments}"),
                    None => text + &arguments,
                };
            }
            if !self.at(".") || java::is_reserved(self.ahead(1).text) {
                return Ok(text);
            }
            self.advance();
            text.push('.');
            text.push_str(self.name()?.text);
        }
    }

    pub(super) fn type_arguments(&mut self) -> Parsed<String> {
        self.expect("<")?;
        let arguments =
            if self.at(">") { Vec::new() } else { self.comma_separated(Self::type_argument)? };
        self.expect(">")?;
        Ok(format!("<{}>", arguments.join(", ")))
    }

    fn type_argument(&mut self) -> Parsed<String> {
        if !self.eat("?") {
            // OpenJML's collections take primitive types too.
            let TypeName(text) = self.type_name()?;
            let primitive = Type::named(&text).primitive();
            return Ok(primitive.map_or(text, |it| format!("java.lang.{}", it.box_name())));
        }
        if self.at("extends") || self.at("super") {
            return Ok(format!("? {} {}", self.advance().text, self.type_name()?.0));
        }
        Ok("?".to_owned())
    }
}
