//! JML's Java annotations, such as `@Pure`: where a file uses them, and what javac needs of them.

use super::comments::words;
use crate::java::Span;
use std::collections::BTreeSet;

const PACKAGE: &str = "org.jmlspecs.annotation.";

/// The annotations without elements. Each means the modifier with the same letters.
const MARKERS: &str = "CodeBigintMath CodeJavaMath CodeSafeMath Extract Function Ghost HeapFree \
    Helper Immutable Inline Instance Model Monitored NoState NonNull NonNullByDefault Nullable \
    NullableByDefault Peer Pure Readonly Rep SkipEsc SkipInfer SkipRac SpecBigintMath SpecJavaMath \
    SpecProtected SpecPublic SpecPure SpecSafeMath StrictlyPure TwoState Uninitialized";

/// The annotations that hold a clause as a string. They compile, and are not checked.
const WITH_TEXT: &str = "Accessible Assignable Constraint Diverges Ensures Initially Invariant \
    Options Query Represents Requires Secret Signals SignalsOnly";

fn names() -> impl Iterator<Item = &'static str> {
    MARKERS.split(' ').chain(WITH_TEXT.split(' '))
}

/// Each use of one of these annotations in a file's code, from its `@` to the end of its name.
pub fn find(code: &str) -> Vec<Span> {
    if !code.contains(PACKAGE) {
        return Vec::new();
    }
    let statements = code.split(';').filter_map(|text| text.trim().strip_prefix("import "));
    let imports: BTreeSet<_> = statements.map(str::trim).collect();
    let is_imported = |name: &str| {
        let own = imports.iter().find(|import| import.rsplit('.').next() == Some(name));
        own.map_or(imports.contains(&*format!("{PACKAGE}*")), |own| own.starts_with(PACKAGE))
    };
    let used = words(code, Span::new(0, code.len())).filter_map(|word| {
        let (name, before) = (word.of(code), &code[..word.start]);
        let sign = match before.strip_suffix(PACKAGE) {
            Some(before) => before.strip_suffix('@')?,
            None => before.strip_suffix('@').filter(|_| is_imported(name))?,
        };
        names().any(|known| known == name).then(|| Span::new(sign.len(), word.end))
    });
    used.collect()
}

/// Whether javac may need the annotations to compile a file.
pub fn are_named_in(source: &str) -> bool {
    source.contains(PACKAGE)
}

/// The name and the text of a source file for each annotation, so that no jar of OpenJML's is needed.
pub fn sources() -> impl Iterator<Item = (String, String)> {
    let package = PACKAGE.trim_end_matches('.');
    let places = "TYPE, FIELD, METHOD, PARAMETER, CONSTRUCTOR, LOCAL_VARIABLE, PACKAGE, TYPE_USE";
    names().map(move |name| {
        let takes_text = WITH_TEXT.split(' ').any(|other| other == name);
        let elements = if takes_text { "String[] value() default {};" } else { "" };
        let text = format!(
            "package {package}; import java.lang.annotation.*; \
             import static java.lang.annotation.ElementType.*; \
             @Retention(RetentionPolicy.SOURCE) @Target({{{places}}}) \
             public @interface {name} {{ {elements} }}"
        );
        (format!("{name}.java"), text)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::source::jml::keywords;

    fn found(code: &str) -> Vec<&str> {
        find(code).into_iter().map(|span| span.of(code)).collect()
    }

    #[test]
    fn only_the_annotations_of_jml_count() {
        let code = "import org.jmlspecs.annotation.*; import checks.Pure; \
            @Pure @Helper @Override @org.jmlspecs.annotation.Pure Helper m();";
        assert_eq!(found(code), ["@Helper", "@org.jmlspecs.annotation.Pure"]);
        assert_eq!(found("import org.jmlspecs.annotation.Pure; @Pure @Helper m();"), ["@Pure"]);
    }

    #[test]
    fn each_marker_is_a_modifier() {
        for name in MARKERS.split(' ') {
            assert!(keywords::modifier_of_annotation(name).is_some(), "{name}");
        }
    }
}
