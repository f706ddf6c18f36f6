//! Fills the templates for HTML and XML. Whatever goes into one is escaped here, and only here.

use crate::report::text::{amount, counted, grouped, is_unprintable, share, valued};
use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};
use std::fmt::{self, Write};

/// Renders the first of some named templates, which may use the others.
pub fn fill(templates: &[(&'static str, &'static str)], context: Value) -> Result<String> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build()?;
    environment.set_syntax(syntax);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_formatter(|out, _, value| {
        let written =
            if value.is_safe() { write!(out, "{value}") } else { escape(&value.to_string(), out) };
        Ok(written?)
    });
    environment.add_filter("amount", amount);
    environment.add_filter("grouped", grouped);
    environment.add_filter("counted", counted);
    environment.add_filter("share", share);
    environment.add_filter("valued", valued);
    environment.add_filter("cut", |text: &str, most: usize| match text.char_indices().nth(most) {
        Some((end, _)) => format!("{} ... (cut short)", &text[..end]),
        None => text.to_owned(),
    });
    for (name, source) in templates {
        environment.add_template(name, source)?;
    }
    Ok(environment.get_template(templates[0].0)?.render(context)?)
}

/// XML has no way to write most control characters, so they are spelt out as on the terminal.
fn escape(text: &str, out: &mut impl Write) -> fmt::Result {
    text.chars().try_for_each(|c| match c {
        '&' => out.write_str("&amp;"),
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '"' => out.write_str("&quot;"),
        '\'' => out.write_str("&#39;"),
        '\t' => out.write_str("&#9;"),
        _ if is_unprintable(c) => write!(out, "{}", c.escape_default()),
        _ => out.write_char(c),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use minijinja::context;

    #[test]
    fn every_character_leaves_xml_well_formed() {
        let text: String = ('\0'..=char::MAX).chain("]]><!--".chars()).collect();
        let xml = fill(&[("t", r#"<a b="{{ text }}">{{ text }}</a>"#)], context! { text }).unwrap();
        let document = roxmltree::Document::parse(&xml).unwrap();
        let root = document.root_element();
        assert_eq!(root.attribute("b"), root.text());
        assert!(root.text().unwrap().starts_with("\\u{0}\\u{1}"));
        assert!(root.text().unwrap().ends_with("]]><!--"));
    }
}
