//! Notes on the clauses that the build finds it cannot check, and the reasons why.

use super::NoteKind;
use derive_more::{Display, From};
use std::fmt;

#[derive(Clone, Debug, Display)]
pub enum ContractNote {
    /// About a clause or a conjunct, with its text cut short.
    #[display("{reason}: {quote}")]
    Quoted { reason: Unchecked, quote: String },
    /// About a whole file, or about a mistake, whose line the note shows with a caret.
    Unquoted(Unchecked),
}

impl ContractNote {
    #[expect(clippy::unused_self, reason = "every group of notes has this method")]
    pub fn kind(&self) -> NoteKind {
        NoteKind::Unchecked
    }

    /// What the notes with one reason have in common: the reason, without javac's details.
    pub fn heading(&self) -> String {
        let (Self::Quoted { reason, .. } | Self::Unquoted(reason)) = self;
        match reason {
            Unchecked::Javac { message, .. } => {
                message.split(": ").next().unwrap_or_default().to_owned()
            }
            Unchecked::DoesNotCompile(scope, _) => scope.to_string(),
            other => other.to_string(),
        }
    }
}

/// Why a piece of a contract is not checked.
#[derive(Clone, Debug, PartialEq, Eq, Display, From)]
pub enum Unchecked {
    #[from]
    Syntax(SyntaxError),
    #[from]
    Misplaced(Misplaced),
    #[from]
    #[display("{_0} is not supported")]
    Unsupported(Feature),

    // What javac says.
    /// `meant` is a word of JML that seems to lack its backslash.
    #[display("{message}{}", meant.map(|it| format!("; did you mean `\\{it}`?")).unwrap_or_default())]
    Javac { message: String, meant: Option<&'static str> },
    #[display("{_0}: {_1}")]
    DoesNotCompile(Uncompiled, String),
    #[display("the code cannot reach it")]
    Unreachable,
    #[display("javac gives no type for it")]
    NoType,

    // What the user has chosen.
    #[display("`skiprac` turns its checks off")]
    SkippedByModifier,
    #[display("only preconditions are checked here")]
    OnlyPreconditions,
    #[display("in jml/, only preconditions count")]
    InStub,
    #[display("the code runs with Java's arithmetic")]
    BigintMathInCode,

    // Clauses.
    #[display("the cases under `{_0}` are not supported")]
    RedundantCases(String),
    /// A fault of the source that made the conjunct.
    #[display("jmlfuzz has no expression to evaluate for it")]
    NoBody,
    #[display("an informal description cannot be evaluated")]
    Informal,
    #[display("`{keyword}` is only supported with {}", operands(*wanted))]
    OperandCount { keyword: String, wanted: usize },
    #[display("`{_0}` has no class at run time")]
    NoRuntimeClass(String),
    #[display("`{_0}` has no finite range")]
    NoFiniteRange(String),
    #[display("`{_0}` has no finite range, so it is only sampled")]
    Sampled(String),
    #[display("this form of `\\reach` is not known")]
    UnknownReach,
    #[display("no class in the sources has a field `{_0}` that `\\reach` could follow")]
    NoLink(String),
    #[display("the value of `{_0}` is not known here")]
    UnknownValue(String),
    #[display("the invariants of its type are not known")]
    UnknownInvariants,
    #[display("`\\count` is only supported in the clauses of a loop")]
    CountOutsideLoop,
    #[display("a lambda is only supported as an argument")]
    LambdaOutsideArgument,
    #[display("in a lambda, JML's operators, variables and unbounded arithmetic are not supported")]
    JmlInsideLambda,

    // The state at entry.
    #[display("there is no earlier state for it to speak of")]
    NoEarlierState,
    #[display("it is not supported inside `\\old`")]
    InsideOld,
    #[display("inside `\\old`, `\\result` and local variables are only supported as indices")]
    LateValueInOld,
    #[display("this `\\old` needs the quantifier's range at entry, where it is not known")]
    RangeUnknownAtEntry,
    #[display("`\\result` has no value at entry")]
    ResultAtEntry,

    // Frame conditions.
    #[display("these locations cannot be used as a value")]
    LocationsAsValue,
    #[display("only fields and elements are supported as locations")]
    NoLocation,
    #[display("this names the parameter; the field needs `this.`")]
    ParameterHidesField,
    #[display("a parameter is no location, unlike its fields and elements")]
    ParameterAsLocation,
    #[display("another clause of the same frame is not checked")]
    RestOfFrame,

    // Ghost and model members.
    #[display("the model field `{_0}` has no `represents` clause that can be evaluated")]
    NoRepresents(String),
    #[display("the model method `{_0}` has no body that can be run")]
    NoModelBody(String),
    #[display("an assignment to the ghost variable `{_0}` is not run")]
    SetNotRun(String),
    #[display("`set` is only run where it changes a ghost variable")]
    SetOfRealState,
    #[display("`\\such_that` gives no value to compute")]
    SuchThat,
    #[display("it defines no model field")]
    RepresentsNoModelField,
    #[display("a static model field can only be defined in its own class")]
    RepresentsInheritedStatic,
    #[display("its model field is one of another class")]
    RepresentsForeignField,
    #[display("the class defines this model field twice")]
    RepresentsTwice,
    #[display("this part of a model method's own contract is not checked")]
    ContractOfModelMethod,
    #[display("the model method's precondition is not checked")]
    PreconditionOfModelMethod,
    #[display("JML in a model method's body is not checked")]
    JmlInModelMethod,

    // Annotations.
    #[display("a constraint with a validator of its own is not run")]
    OwnValidator,
    #[display("only the constraints of the default group are known to apply")]
    OtherGroup,
    #[display("the constraints of a dependency's classes are not read")]
    BeanOfDependency,
    #[display("the elements of this container cannot be listed")]
    UnknownContainer,
    #[display("the constraint is not made for this type")]
    UnfitType,
    #[display("its bound is no finite number")]
    NoNumber,
    #[display("there is no value for it to speak of")]
    NoSuchValue,

    // Two-run clauses.
    #[display("only parameters may differ, and `\\given` names none inside `\\other`")]
    NothingMayDiffer,
    #[display("pairs are only made of the methods of a class that can be named")]
    NoPairs,
    #[display("both calls share the static state behind `{_0}`")]
    SharedStaticState(String),
    #[display("`super` and outer objects are not supported in the second call of a pair")]
    SuperInSecondCall,
}

fn operands(count: usize) -> String {
    if count == 1 { "one operand".to_owned() } else { format!("{count} operands") }
}

/// What is given up when javac refuses the woven copy and no single conjunct is to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Uncompiled {
    #[display("the method does not compile with its checks")]
    Method,
    #[display("the checks for this file do not compile, so none is made")]
    File,
}

/// Legal JML that the checker does not implement. Each reads as the subject of "is not supported".
#[derive(Clone, Debug, PartialEq, Eq, Display)]
pub enum Feature {
    #[display("`{_0}`")]
    Keyword(String),
    #[display("the type `{_0}`")]
    Type(String),
    #[display("the declaration of `{_0}`")]
    DeclarationOf(String),
    #[display("its model field")]
    RepresentedField,
    #[display("this annotation")]
    Annotation,
    #[display("a constraint on some methods only")]
    ConstraintOnSomeMethods,
    #[display("a variant of several expressions")]
    LexicographicVariant,
    #[display("a `\\locset` with a data group that `maps` fills")]
    MappedLocations,

    #[display("`\\real` in a model method whose body is more than a `return`")]
    RealInBlock,
    #[display("an `\\old` with a label, of a ghost variable or beside another earlier state,")]
    SeveralEarlierStates,
    #[display("a clause about another heap than Java's")]
    NamedHeap,
    #[display("a model class, constructor or method without a result")]
    ModelWithoutResult,
    #[display("an interface's ghost field that is static or has an initialiser")]
    GhostInInterface,
    #[display("this part of a block's contract")]
    BlockContract,
    #[display("JML in a lambda")]
    JmlInLambda,
    #[display("JML in an initialiser")]
    JmlInInitialiser,
    #[display("JML before `this(...)` or `super(...)`")]
    JmlBeforeConstructorCall,
    #[display("the JML of a local class's constructors")]
    JmlOfLocalConstructor,
    #[display("a lambda with a block")]
    LambdaWithBlock,
    #[display("a lambda in the second call of a pair")]
    LambdaInSecondCall,
    #[display("this form of `new`")]
    AnonymousClass,
    #[display("a switch whose arms are not all expressions")]
    SwitchWithStatements,
    #[display("a pattern variable inside `\\old` or `\\other`")]
    PatternInOtherState,
    #[display("a pattern variable of so large an expression")]
    PatternOfLargeOperand,
    #[display("`\\fresh` of two calls")]
    FreshInPair,
    #[display("`\\fresh` in a constraint")]
    FreshInConstraint,
    #[display("`\\old` of an expression over `{_0}`")]
    OldOver(String),
}

/// JML that stands where it cannot take effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Misplaced {
    #[display("this comment is not JML: the `@` must come right after `//` or `/*`")]
    Marker,
    #[display("it stands outside any class")]
    OutsideClass,
    #[display("it does not stand before a method")]
    BeforeNoMethod,
    #[display("a method's contract must stand before its header, and not in its body")]
    ContractInBody,
    #[display("this can only stand in a method's body")]
    OutsideBody,
    #[display("this cannot stand in a method's body")]
    InsideBody,
    #[display("no statement can stand there")]
    NoStatement,
    #[display("no earlier statement of the method has that label, or starts that block")]
    NoLabel,
    #[display("no loop follows it")]
    NoLoop,
    #[display("it is only checked on a local variable in a method's own body")]
    NonNullOnNoLocal,
    #[display("`\\other` only has a meaning in `relates`")]
    OtherOutsideRelates,
    #[display("there is no third call for this `\\other`")]
    OtherInOther,

    // Where a .jml file and its source do not fit together.
    #[display("the .jml file takes its place")]
    ReplacedByJmlFile,
    #[display("the sources have no such class")]
    NoSuchClass,
    #[display("the sources have no such method")]
    NoSuchMethod,
    #[display("the sources have no such declaration")]
    NoSuchDeclaration,
    #[display("the source gives the parameters other names")]
    ClauseWithOtherNames,
    #[display("the parameters must have the names that they have in the source")]
    HeaderWithOtherNames,
}

#[derive(Clone, Debug, PartialEq, Eq, Display)]
pub enum SyntaxError {
    /// Boxed, since each of the parser's deeply nested frames holds several results of this size.
    Unexpected(Box<Unexpected>),
    #[display("this `{_0}` is never closed")]
    NeverClosed(String),
    #[display("this literal is malformed or too large")]
    BadLiteral,
    #[display("it nests more than {_0} levels deep; split it")]
    TooDeep(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unexpected {
    pub wanted: Wanted,
    /// None at the end of the annotation.
    pub found: Option<String>,
    pub hints: Vec<Hint>,
}

impl fmt::Display for Unexpected {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "expected {}, found ", self.wanted)?;
        match &self.found {
            Some(token) => write!(out, "`{token}`")?,
            None => out.write_str("the end of the annotation")?,
        }
        self.hints.iter().try_for_each(|hint| write!(out, "; {hint}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Wanted {
    #[display("`{_0}`")]
    Token(&'static str),
    #[display("a name")]
    Name,
    #[display("a type")]
    Type,
    #[display("an expression")]
    Expression,
    #[display("an operand")]
    Operand,
    #[display("a modifier")]
    Modifier,
    #[display("a JML clause")]
    Clause,
    #[display("`{{` or `;`")]
    MethodBody,
}

/// What was probably meant, where the parser stops at a common slip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Hint {
    #[display("an implication is written `==>`")]
    Implication,
    #[display("an equivalence is written `<==>`")]
    Equivalence,
    #[display("a comparison is written `==`")]
    Comparison,
    #[display("did you mean `{_0}`?")]
    Meant(&'static str),
}
