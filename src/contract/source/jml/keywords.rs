//! The keywords of JML, with the spellings of its dialects.

use crate::contract::model::Behavior;

/// What a clause of a method's specification says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodClause {
    Requires,
    Ensures,
    Signals,
    SignalsOnly,
    Old,
    Forall,
    Diverges,
    Measure,
    Assignable,
    /// Takes expressions or locations, which are parsed and not checked.
    Expressions,
    Relates,
    Determines,
    /// Of another dialect, and skipped. It may restrict the inputs.
    ForeignPrecondition,
    /// Not supported, and skipped without being parsed.
    Foreign,
}

pub fn method_clause(word: &str) -> Option<MethodClause> {
    Some(match stem(word) {
        "requires" | "pre" => MethodClause::Requires,
        "ensures" | "post" => MethodClause::Ensures,
        "signals" | "exsures" | "throws" => MethodClause::Signals,
        "signals_only" | "throws_only" => MethodClause::SignalsOnly,
        "old" => MethodClause::Old,
        "forall" => MethodClause::Forall,
        "diverges" => MethodClause::Diverges,
        "assignable" | "assigns" | "assigning" | "modifies" | "modifiable" | "writes" => {
            MethodClause::Assignable
        }
        "accessible" | "reads" | "captures" | "when" => MethodClause::Expressions,
        "measured_by" => MethodClause::Measure,
        "relates" => MethodClause::Relates,
        "determines" => MethodClause::Determines,
        "requires_free" | "recommends" => MethodClause::ForeignPrecondition,
        "ensures_free" | "assignable_free" | "callable" | "duration" | "working_space"
        | "separates" | "breaks" | "continues" | "returns" => MethodClause::Foreign,
        _ => return None,
    })
}

/// What a clause about a class, a loop or a point in the code says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemClause {
    Invariant,
    Constraint,
    Initially,
    Axiom,
    Represents,
    In,
    Maps,
    Import,
    Assert,
    Assume,
    Unreachable,
    Set,
    LoopInvariant,
    Variant,
    LoopFrame,
    /// Guides a prover, and claims nothing about a run.
    ProofHint,
    /// Not supported, and skipped without being parsed.
    Foreign,
}

pub fn item_clause(word: &str) -> Option<ItemClause> {
    Some(match stem(word) {
        "invariant" => ItemClause::Invariant,
        "constraint" => ItemClause::Constraint,
        "initially" => ItemClause::Initially,
        "axiom" => ItemClause::Axiom,
        "represents" => ItemClause::Represents,
        "in" => ItemClause::In,
        "maps" => ItemClause::Maps,
        "import" => ItemClause::Import,
        "assert" | "check" => ItemClause::Assert,
        "assume" => ItemClause::Assume,
        "unreachable" => ItemClause::Unreachable,
        "set" => ItemClause::Set,
        "maintaining" | "maintains" | "loop_invariant" => ItemClause::LoopInvariant,
        "decreases" | "decreasing" | "loop_decreases" | "loop_variant" => ItemClause::Variant,
        "loop_writes" | "loop_modifies" | "loop_assigns" | "loop_assignable" => {
            ItemClause::LoopFrame
        }
        "show" | "split" | "halt" | "reachable" => ItemClause::ProofHint,
        "readable"
        | "writable"
        | "monitors_for"
        | "invariant_free"
        | "initializer"
        | "static_initializer"
        | "depends"
        | "behaviors"
        | "behaviours"
        | "hence_by"
        | "havoc"
        | "debug"
        | "loop_invariant_free"
        | "use"
        | "refining"
        | "nowarn"
        | "merge_point"
        | "loop_contract"
        | "loop_determines" => ItemClause::Foreign,
        _ => return None,
    })
}

pub fn behavior(word: &str) -> Option<Behavior> {
    let kind = word.strip_suffix("behavior").or_else(|| word.strip_suffix("behaviour"))?;
    match kind {
        "" | "model_" | "break_" | "continue_" | "return_" => Some(Behavior::Any),
        "normal_" => Some(Behavior::Normal),
        "exceptional_" => Some(Behavior::Exceptional),
        _ => None,
    }
}

/// Whether a word starts spec cases that only illustrate the others, or follow from them.
pub fn is_redundant_section(word: &str) -> bool {
    matches!(
        word,
        "implies_that" | "for_example" | "example" | "normal_example" | "exceptional_example"
    )
}

pub fn is_purity(word: &str) -> bool {
    PURITIES.split(' ').any(|purity| purity == word)
}

const MODIFIERS: &str = "public protected private static final abstract native volatile transient \
    synchronized spec_public spec_protected ghost model instance helper nullable non_null \
    nullable_by_default non_null_by_default spec_java_math spec_safe_math spec_bigint_math \
    code_java_math code_safe_math code_bigint_math uninitialized monitored peer rep readonly code \
    extract two_state immutable inline skipesc skiprac skipinfer query secret";

const PURITIES: &str = "pure spec_pure strictly_pure function no_state heap_free";

fn modifiers() -> impl Iterator<Item = &'static str> {
    MODIFIERS.split(' ').chain(PURITIES.split(' '))
}

pub fn is_modifier(word: &str) -> bool {
    modifiers().any(|modifier| modifier == word)
}

/// The modifier that one of JML's Java annotations stands for, as `spec_public` for `SpecPublic`.
pub fn modifier_of_annotation(name: &str) -> Option<&'static str> {
    modifiers().find(|modifier| modifier.replace('_', "").eq_ignore_ascii_case(name))
}

/// Whether a Javadoc tag of this name is likely to be meant as a clause.
pub fn is_contract_tag(word: &str) -> bool {
    const TAGS: &str =
        "requires pre ensures post signals signals_only assignable modifies invariant";
    TAGS.split(' ').any(|tag| tag == word)
}

/// Whether a word can start a piece of JML.
pub fn starts_annotation(word: &str) -> bool {
    word == "also"
        || is_modifier(word)
        || is_redundant_section(word)
        || behavior(word).is_some()
        || method_clause(word).is_some()
        || item_clause(word).is_some()
}

fn stem(word: &str) -> &str {
    word.strip_suffix("_redundantly").unwrap_or(word)
}
