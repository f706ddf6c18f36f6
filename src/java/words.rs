//! Java's keywords, and the names in the text of a type.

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

/// `Box.View[]` for `Box<K>.View<V>[]`.
pub fn without_type_arguments(ty: &str) -> String {
    let mut depth = 0;
    let is_outside = |&c: &char| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>'
    };
    ty.chars().filter(is_outside).collect()
}

/// `Entry` for `shop.Ledger<T>.Entry<K>`, and for `shop.Ledger$Entry`.
pub fn simple_name(ty: &str) -> String {
    without_type_arguments(ty).rsplit(['.', '$']).next().unwrap_or_default().to_owned()
}
