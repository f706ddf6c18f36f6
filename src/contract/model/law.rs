//! The laws that the JDK's Javadoc sets for the methods of `Object` and of its interfaces. The
//! agent's `Laws` judges them.

use crate::input::LawMethod;
use crate::jvm::shared_enum;

shared_enum! {
    /// What the JDK's Javadoc demands of a class.
    pub enum Law {
        Reflexive,
        Symmetric,
        Transitive,
        Repeatable,
        UnequalToNull,
        HashCode,
        EqualsReturns,
        HashCodeReturns,
        ToStringReturns,
        CompareToAntisymmetric,
        CompareToTransitive,
        CompareAntisymmetric,
        CompareTransitive,
        NextReturns,
        NextThrows,
        Size,
        Emptiness,
        ContainsMembers,
        ContainsOnlyMembers,
    }
}

impl Law {
    /// The laws that are judged at a call of a method.
    pub fn of(method: LawMethod) -> &'static [Self] {
        use Law::{ContainsMembers, ContainsOnlyMembers, Emptiness, Size};
        match method {
            LawMethod::Equals => &[
                Self::Reflexive,
                Self::Symmetric,
                Self::Transitive,
                Self::Repeatable,
                Self::UnequalToNull,
                Self::HashCode,
                Self::EqualsReturns,
            ],
            LawMethod::HashCode => &[Self::HashCodeReturns],
            LawMethod::ToString => &[Self::ToStringReturns],
            LawMethod::CompareTo => &[Self::CompareToAntisymmetric, Self::CompareToTransitive],
            LawMethod::Compare => &[Self::CompareAntisymmetric, Self::CompareTransitive],
            LawMethod::HasNext => &[],
            LawMethod::Next => &[Self::NextReturns, Self::NextThrows],
            LawMethod::Size => &[Size, Emptiness, ContainsMembers],
            LawMethod::Contains => &[Size, Emptiness, ContainsMembers, ContainsOnlyMembers],
        }
    }

    pub fn statement(self) -> &'static str {
        match self {
            Self::Reflexive => "an object equals itself",
            Self::Symmetric => "equals is symmetric",
            Self::Transitive => "equals is transitive",
            Self::Repeatable => "equals gives the same answer each time",
            Self::UnequalToNull => "equals(null) is false",
            Self::HashCode => "equal objects have equal hash codes",
            Self::EqualsReturns => "equals does not throw",
            Self::HashCodeReturns => "hashCode does not throw",
            Self::ToStringReturns => "toString does not throw",
            Self::CompareToAntisymmetric => "compareTo changes its sign when the sides change",
            Self::CompareToTransitive => "compareTo is transitive",
            Self::CompareAntisymmetric => "compare changes its sign when the sides change",
            Self::CompareTransitive => "compare is transitive",
            Self::NextReturns => "next returns after hasNext was true",
            Self::NextThrows => "next throws NoSuchElementException after hasNext was false",
            Self::Size => "the size is the number of elements that iteration gives",
            Self::Emptiness => "isEmpty tells whether the size is 0",
            Self::ContainsMembers => "each element that iteration gives is contained",
            Self::ContainsOnlyMembers => "what is contained comes up in iteration",
        }
    }

    /// What a finding shows the values of. `this` and `other` are the operands of the last call, and
    /// `first` is the first operand of the call before it.
    pub fn terms(self) -> &'static [&'static str] {
        match self {
            Self::Reflexive => &["this.equals(this)"],
            Self::Symmetric => &["this.equals(other)", "other.equals(this)"],
            Self::Transitive => {
                &["first.equals(this)", "this.equals(other)", "first.equals(other)"]
            }
            Self::Repeatable => &["this.equals(other)", "the same again"],
            Self::UnequalToNull => &["this.equals(null)"],
            Self::HashCode => &["this.equals(other)", "this.hashCode()", "other.hashCode()"],
            Self::CompareToAntisymmetric => &["this.compareTo(other)", "other.compareTo(this)"],
            Self::CompareToTransitive => {
                &["first.compareTo(this)", "this.compareTo(other)", "first.compareTo(other)"]
            }
            Self::CompareAntisymmetric => &["compare(left, right)", "compare(right, left)"],
            Self::CompareTransitive => {
                &["compare(first, left)", "compare(left, right)", "compare(first, right)"]
            }
            Self::Size => &["size()", "the elements in iteration"],
            Self::Emptiness => &["isEmpty()", "size()"],
            Self::ContainsMembers | Self::ContainsOnlyMembers => &["element", "contains(element)"],
            Self::EqualsReturns
            | Self::HashCodeReturns
            | Self::ToStringReturns
            | Self::NextReturns
            | Self::NextThrows => &[],
        }
    }

    /// The names of the methods that may be to blame, the likeliest first.
    pub fn methods(self) -> &'static [&'static str] {
        match self {
            Self::Reflexive
            | Self::Symmetric
            | Self::Transitive
            | Self::Repeatable
            | Self::UnequalToNull
            | Self::EqualsReturns => &["equals"],
            Self::HashCode => &["hashCode", "equals"],
            Self::HashCodeReturns => &["hashCode"],
            Self::ToStringReturns => &["toString"],
            Self::CompareToAntisymmetric | Self::CompareToTransitive => &["compareTo"],
            Self::CompareAntisymmetric | Self::CompareTransitive => &["compare"],
            Self::NextReturns | Self::NextThrows => &["next", "hasNext"],
            Self::Size => &["size", "isEmpty", "contains", "containsKey"],
            Self::Emptiness => &["isEmpty", "size"],
            Self::ContainsMembers | Self::ContainsOnlyMembers => {
                &["contains", "containsKey", "size"]
            }
        }
    }

    /// Whether it speaks of the operands of two calls.
    pub fn needs_three_objects(self) -> bool {
        matches!(self, Self::Transitive | Self::CompareToTransitive | Self::CompareTransitive)
    }
}
