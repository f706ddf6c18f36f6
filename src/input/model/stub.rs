//! A *stub* is a lambda or an object of an anonymous class, made where no real object is at hand.
//! What its methods return is part of the input.

use crate::java::{Generic, MethodId};

crate::jvm::shared_enum! {
    /// What a method of a stub does.
    pub enum Answer {
        /// It returns no value.
        Nothing,
        /// It has no answer that is sure to be lawful, so a call of it makes the input invalid.
        Refusal,
        /// It returns the stub.
        Itself,
        /// It returns one of its arguments.
        Argument,
        /// It always returns its one operand.
        Fixed,
        /// It returns the items of its second operand in turn, and from then on its first.
        InTurn,
        /// It returns its third operand if an argument is in the second, and else its first.
        ByKey,
    }
}

impl Answer {
    /// How many operands of the stub hold the method's answers.
    pub fn operands(self) -> usize {
        match self {
            Self::Nothing | Self::Refusal | Self::Itself | Self::Argument => 0,
            Self::Fixed => 1,
            Self::InTurn => 2,
            Self::ByKey => 3,
        }
    }
}

/// The operands of a stub's callable are those of its methods in turn, and then the arguments of
/// its superclass's constructor.
#[derive(Clone, Debug)]
pub struct Stub {
    /// What it extends or implements, without wildcards.
    pub ty: Generic,
    pub is_interface: bool,
    /// Whether Java lets a lambda implement the type.
    pub is_functional: bool,
    pub methods: Vec<StubMethod>,
}

#[derive(Clone, Debug)]
pub struct StubMethod {
    pub id: MethodId,
    pub name: String,
    /// That of its declaration, and then those of the methods which that overrides.
    pub descriptors: Vec<String>,
    /// All that stands before the name, as in `public <T> java.util.List<T>`.
    pub heading: String,
    /// The type of each, and a name for it.
    pub parameters: Vec<(Generic, String)>,
    pub answer: Answer,
    /// The parameter that is returned, or that is the key.
    pub argument: usize,
}

impl Stub {
    /// The index of the first operand of a method. Past the last method, that of the constructor's
    /// arguments.
    pub fn first_operand(&self, method: usize) -> usize {
        self.methods[..method].iter().map(|method| method.answer.operands()).sum()
    }
}
