//! Java's keywords.

pub fn is_primitive_type(word: &str) -> bool {
    matches!(word, "boolean" | "byte" | "short" | "char" | "int" | "long" | "float" | "double")
}

/// Whether Java forbids a word as a name.
pub fn is_reserved(word: &str) -> bool {
    const RESERVED: &str = "_ abstract assert break case catch class const continue default do \
        else enum extends false final finally for goto if implements import instanceof interface \
        native new null package private protected public return static strictfp super switch \
        synchronized this throw throws transient true try void volatile while";
    is_primitive_type(word) || RESERVED.split(' ').any(|reserved| reserved == word)
}
