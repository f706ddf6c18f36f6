//! Java's keywords, and the names in the text of a type.

use super::Primitive;

pub fn is_primitive_type(word: &str) -> bool {
    Primitive::ALL.iter().any(|primitive| primitive.name() == word)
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

/// The Java before and after the lengths in a `new` of an array type: `new int[` and `][]` for
/// `int[][]` with one length. None if the type has fewer dimensions.
pub fn around_lengths(array_type: &str, lengths: usize) -> Option<(String, String)> {
    let element = array_type.strip_suffix("[]")?.trim_end_matches("[]");
    let unsized_rest = array_type.get(element.len() + 2 * lengths..)?;
    Some((format!("new {element}["), format!("]{unsized_rest}")))
}
