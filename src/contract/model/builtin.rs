//! The functions of JML that a static method of the agent computes.
//!
//! To add one, add a row to [`Builtin::FUNCTIONS`] and the method to its class. javac takes the types
//! from that method. A function that needs more than its operands' values, as `\old` and `\fresh` do,
//! is a variant of `ExprKind` instead.

use crate::contract::runtime::{BUILTINS, ELEMENTS, LOC_SET, REACHED, SEQ, SPEC_MAP, TYPED_SEQ};

#[derive(Debug, PartialEq, Eq)]
pub struct Builtin {
    /// Its spellings, with a space between two.
    pub keywords: &'static str,
    /// None for any number.
    pub operands: Option<usize>,
    pub class: &'static str,
    pub method: &'static str,
    /// The operands from this index on are elements of a sequence or a map, which may have any type.
    pub first_element: usize,
}

const fn row(
    keywords: &'static str,
    operands: usize,
    class: &'static str,
    method: &'static str,
) -> Builtin {
    Builtin { keywords, operands: Some(operands), class, method, first_element: usize::MAX }
}

impl Builtin {
    /// Those that are written like a call, as in `\typeof(x)`. One without operands needs no brackets.
    pub const FUNCTIONS: &[Self] = &[
        row("\\elemtype", 1, BUILTINS, "elementType"),
        row("\\nonnullelements", 1, BUILTINS, "hasNoNull"),
        row("\\typeof", 1, BUILTINS, "typeOf"),
        row("\\dl_inInt", 1, ELEMENTS, "isInt").with_elements_from(0),
        row("\\seq_empty \\dl_seqEmpty", 0, SEQ, "empty"),
        row("\\seq \\seq_singleton \\dl_seqSingleton", 1, SEQ, "of")
            .variadic()
            .with_elements_from(0),
        Self::OF_ARRAY,
        row("\\dl_seqLen", 1, SEQ, "lengthOf"),
        Self::CONCATENATION,
        row("\\seq_reverse \\dl_seqReverse", 1, SEQ, "reverse"),
        row("\\seq_upd \\seq_put \\dl_seqUpd", 3, SEQ, "update").with_elements_from(2),
        row("\\dl_seqSwap", 3, SEQ, "swap"),
        row("\\dl_seqRemove", 2, SEQ, "remove"),
        row("\\contains", 2, SEQ, "contains").with_elements_from(1),
        row("\\indexOf \\seq_indexOf", 2, SEQ, "indexOf").with_elements_from(1),
        Self::IS_PERMUTATION,
        row("\\dl_seqNPerm", 1, SEQ, "permutesIndices"),
        Self::ELEMENT,
        Self::SUBSEQUENCE,
        row("\\map_empty", 0, SPEC_MAP, "empty"),
        row("\\map_singleton", 2, SPEC_MAP, "singleton").with_elements_from(0),
        row("\\in_domain", 2, SPEC_MAP, "contains").with_elements_from(1),
        row("\\map_get", 2, SPEC_MAP, "get").with_elements_from(1),
        row("\\map_size", 1, SPEC_MAP, "size"),
        row("\\map_update", 3, SPEC_MAP, "update").with_elements_from(1),
        row("\\map_remove", 2, SPEC_MAP, "remove").with_elements_from(1),
        row("\\map_override", 2, SPEC_MAP, "override"),
        row("\\intersect", 2, LOC_SET, "intersect"),
        row("\\subset", 2, LOC_SET, "isSubset"),
        row("\\disjoint", 2, LOC_SET, "areDisjoint").variadic(),
        Self::SET_MINUS,
    ];

    // An exported test can say these.
    pub const OF_ARRAY: Self = row("\\array2seq \\dl_array2seq", 1, SEQ, "ofArray");
    pub const IS_PERMUTATION: Self = row("\\dl_seqPerm", 2, SEQ, "isPermutation");

    // These have a syntax of their own, or a second one.
    pub const TYPE: &Self = &row("\\type", 1, BUILTINS, "type");
    pub const IS_SUBTYPE: &Self = &row("<:", 2, BUILTINS, "isSubtype");
    /// In the body of a model method.
    pub const ASSUME: &Self = &row("assume", 1, BUILTINS, "assume");
    /// `s[i]`
    pub const ELEMENT: Self = row("\\seq_get \\dl_seqGet", 2, SEQ, "get");
    /// The same for OpenJML's `\seq<T>`.
    pub const TYPED_ELEMENT: Self = row("[]", 2, TYPED_SEQ, "element");
    /// `s[i .. j]`
    pub const SUBSEQUENCE: Self = row("\\seq_sub \\dl_seqSub", 3, SEQ, "sub");
    pub const CONCATENATION: Self = row("\\seq_concat \\dl_seqConcat", 2, SEQ, "concat");
    pub const SET_MINUS: Self = row("\\set_minus", 2, LOC_SET, "minus");
    /// Takes a root, a class and the names of fields.
    pub const REACH: &Self = &row("\\reach", 2, REACHED, "from").variadic();
    /// Takes a root, a number of steps and the names of fields.
    pub const REACH_IN_STEPS: &Self = &row("\\reach", 2, REACHED, "after").variadic();
    pub const REACHED_LOCATIONS: &Self = &row("\\reachLocs", 1, REACHED, "locations");

    const fn variadic(self) -> Self {
        Self { operands: None, ..self }
    }

    const fn with_elements_from(self, first_element: usize) -> Self {
        Self { first_element, ..self }
    }

    pub fn function(keyword: &str) -> Option<&'static Self> {
        Self::FUNCTIONS.iter().find(|builtin| builtin.keywords.split(' ').any(|it| it == keyword))
    }

    /// Whether its operands are sets of locations, so that `x.f` there means the field itself.
    pub fn takes_locations(&self) -> bool {
        self.class == LOC_SET
    }

    pub fn gives_sequence(&self) -> bool {
        self.class == SEQ
            && ["empty", "of", "ofArray", "concat", "reverse", "sub"].contains(&self.method)
    }

    /// Whether it gives the same value for the same operands in any state.
    pub fn is_timeless(&self) -> bool {
        [ELEMENTS, LOC_SET, SEQ, SPEC_MAP, TYPED_SEQ].contains(&self.class)
            && *self != Self::OF_ARRAY
    }
}
