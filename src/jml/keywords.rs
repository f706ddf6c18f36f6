//! The words of JML.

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
    /// Takes a list of locations.
    Locations,
    /// Takes expressions.
    Expressions,
    Relates,
    Determines,
    /// May restrict the inputs, in a syntax that is only skipped over.
    ForeignPrecondition,
    /// Is only skipped over.
    Foreign,
}

pub fn method_clause(word: &str) -> Option<MethodClause> {
    Some(match stem(word) {
        "requires" | "pre" => MethodClause::Requires,
        "ensures" | "post" => MethodClause::Ensures,
        "signals" | "exsures" => MethodClause::Signals,
        "signals_only" => MethodClause::SignalsOnly,
        "old" => MethodClause::Old,
        "forall" => MethodClause::Forall,
        "diverges" => MethodClause::Diverges,
        "assignable" | "assigns" | "assigning" | "modifies" | "modifiable" | "writes"
        | "accessible" | "reads" | "captures" => MethodClause::Locations,
        "measured_by" | "when" => MethodClause::Expressions,
        "relates" => MethodClause::Relates,
        "determines" => MethodClause::Determines,
        "requires_free" | "recommends" => MethodClause::ForeignPrecondition,
        "ensures_free" | "assignable_free" | "callable" | "duration" | "working_space"
        | "separates" | "breaks" | "continues" | "returns" => MethodClause::Foreign,
        _ => return None,
    })
}

/// What follows the keyword of a clause about a class, a loop or a point in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    Expressions,
    Locations,
    /// An assignment, or the equation of `represents`.
    Definition,
    /// Is only skipped over.
    Foreign,
}

pub fn class_clause(word: &str) -> Option<Operands> {
    Some(match stem(word) {
        "invariant" | "initially" | "axiom" | "constraint" => Operands::Expressions,
        "in" => Operands::Locations,
        "represents" => Operands::Definition,
        "maps" | "readable" | "writable" | "monitors_for" | "invariant_free" | "import"
        | "initializer" | "static_initializer" | "depends" => Operands::Foreign,
        _ => return None,
    })
}

pub fn statement(word: &str) -> Option<Operands> {
    Some(match stem(word) {
        "assert" | "assume" | "check" | "unreachable" | "maintaining" | "maintains"
        | "loop_invariant" | "decreases" | "decreasing" | "loop_decreases" | "loop_variant"
        | "hence_by" | "show" => Operands::Expressions,
        "loop_writes" | "loop_modifies" | "loop_assigns" | "havoc" => Operands::Locations,
        "set" | "debug" => Operands::Definition,
        "loop_invariant_free"
        | "reachable"
        | "halt"
        | "split"
        | "use"
        | "refining"
        | "nowarn"
        | "merge_point"
        | "loop_contract"
        | "loop_determines" => Operands::Foreign,
        _ => return None,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    Any,
    Normal,
    Exceptional,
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

/// Starts cases that only illustrate or follow from the others.
pub fn is_redundant_section(word: &str) -> bool {
    matches!(
        word,
        "implies_that" | "for_example" | "example" | "normal_example" | "exceptional_example"
    )
}

pub fn is_purity(word: &str) -> bool {
    matches!(word, "pure" | "spec_pure" | "strictly_pure" | "function" | "no_state")
}

pub fn is_modifier(word: &str) -> bool {
    const MODIFIERS: &str = "public protected private static final abstract native volatile \
        transient synchronized spec_public spec_protected ghost model instance helper nullable \
        non_null nullable_by_default non_null_by_default spec_java_math spec_safe_math \
        spec_bigint_math code_java_math code_safe_math code_bigint_math uninitialized monitored \
        peer rep readonly code extract two_state immutable inline skipesc skiprac query secret";
    is_purity(word) || MODIFIERS.split(' ').any(|modifier| modifier == word)
}

/// Whether a word can start a piece of JML.
pub fn starts_annotation(word: &str) -> bool {
    word == "also"
        || is_modifier(word)
        || is_redundant_section(word)
        || behavior(word).is_some()
        || method_clause(word).is_some()
        || class_clause(word).is_some()
        || statement(word).is_some()
}

fn stem(word: &str) -> &str {
    word.strip_suffix("_redundantly").unwrap_or(word)
}
