//! The classes of the agent that generated Java calls. No other Rust file spells their names.

macro_rules! classes {
    ($($constant:ident = $name:literal;)*) => {
        $(pub const $constant: &str = concat!("jmlfuzz.runtime.", $name);)*

        #[cfg(test)]
        const ALL: &[&str] = &[$($constant),*];
    };
}

classes! {
    ADDRESSES = "stated.Addresses";
    BEANS = "stated.Beans";
    BUDGET = "Budget";
    BUILTINS = "contract.Builtins";
    CHECKED_CALL = "contract.CheckedCall";
    CHECKS = "contract.Checks";
    COMPARISONS = "coverage.Comparisons";
    COMPUTED = "contract.Computed";
    CONSTRAINTS = "stated.Constraints";
    COUNTS = "contract.Counts";
    DEFINEDNESS = "contract.Definedness";
    DISTANCE = "contract.Distance";
    ELEMENTS = "values.Elements";
    EXPLANATION = "contract.Explanation";
    INITIALISED = "contract.Initialised";
    INVARIANTS = "contract.Invariants";
    LIKENESS = "contract.Likeness";
    LOC_SET = "values.LocSet";
    LOOPS = "contract.Loops";
    MEASURES = "contract.Measures";
    MODEL_CONTRACTS = "contract.ModelContracts";
MUTING = "contract.Muting";
    PAIRS = "contract.Pairs";
    RATIONAL = "values.Rational";
REACHED = "values.Reached";
    SAMPLES = "values.Samples";
    SEQ = "values.Seq";
    SNAPSHOTS = "values.Snapshots";
    SPEC_MAP = "values.SpecMap";
    STATEMENTS = "contract.Statements";
    TYPED_MAP = "values.TypedMap";
TYPED_SEQ = "values.TypedSeq";
TYPED_SET = "values.TypedSet";
WIDE = "values.Wide";
    WISHES = "input.Wishes";
}

/// Generated members start with this, and the agent recognises them by it.
pub const GENERATED: &str = crate::jvm::Names::GENERATED;

/// Generated Java with the agent's classes under their simple names, for people to read.
pub fn without_packages(java: &str) -> String {
    let packages = ["contract.", "coverage.", "input.", "stated.", "values.", ""]
        .map(|it| format!("jmlfuzz.runtime.{it}"));
    packages.iter().fold(java.to_owned(), |java, package| java.replace(package, ""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::model::Builtin;

    fn source_of(class: &str) -> String {
        let root = env!("CARGO_MANIFEST_DIR");
        let path = format!("{root}/java-agent/src/main/java/{}.java", class.replace('.', "/"));
        std::fs::read_to_string(path).unwrap_or_default()
    }

    #[test]
    fn the_agent_has_every_class() {
        for class in ALL {
            assert!(source_of(class).contains("public final class"), "{class}");
        }
    }

    #[test]
    fn the_agent_has_a_method_for_every_builtin() {
        for builtin in Builtin::FUNCTIONS {
            let source = source_of(builtin.class);
            assert!(source.contains(&format!(" {}(", builtin.method)), "{}", builtin.keywords);
        }
    }
}
