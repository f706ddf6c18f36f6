//! What the inputs of one unit can call.

use super::{Call, Input, Kind, LawMethod, Pairing, Role, Schema, Stub, Value};
use crate::grammar::{Grammar, Sentence};
use crate::input::driver::Driver;
use crate::input::precondition::Rules;
use crate::java::MethodId;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The encoding gives the numbers below this other meanings.
pub const FIRST_SIGNATURE: u32 = 2;

/// A method or constructor that an input can call, with types for its type variables. The other
/// steps of an input count as such too: see [`Form`].
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Callable {
    /// Its index among all callables of the program. A holder is not among those.
    pub index: usize,
    /// For a step that calls no method, one that is near it: see [`Self::called`].
    pub method: MethodId,
    /// A hash of the signature, which names the callable in the encoding.
    pub signature: u32,
    pub form: Form,
    pub class: String,
    pub name: String,
    /// The receiver or the outer object, if there is one, and then the parameters.
    pub operands: Vec<Schema>,
    /// One for each operand.
    pub operand_names: Vec<String>,
    /// The type of the result, if a later call can use it.
    pub result: Option<String>,
    /// Whether its class has type parameters, so that `new` needs a diamond.
    pub is_generic: bool,
    /// Whether arguments of other types could choose another method.
    pub is_overloaded: bool,
    /// False if it is only called to build objects, or to bring them into a state.
    pub is_target: bool,
    /// Whether the call is only made on an object of one of the program's classes. The method is a
    /// library's, and what a list of the JDK does with it is nothing to test.
    pub needs_own_receiver: bool,
    /// Set if the JDK's Javadoc has laws for its method.
    pub law: Option<LawMethod>,
    /// Set for [`Form::Stub`].
    pub stub: Option<Arc<Stub>>,
    /// Set for a fuzz test, and for a property that stands beside tests.
    pub fixture: Option<Arc<super::Fixture>>,
}

/// How a callable is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Constructor,
    /// Its first operand is the outer object.
    InnerConstructor,
    Static,
    Instance,
    /// No call: it gives its only operand as its result, so that several operands can share one
    /// array or collection.
    Holder,
    /// Makes a lambda or an object of an anonymous class.
    Stub,
    /// Assigns its second operand to a public field of its first.
    Assignment,
    /// The same for a field that no client could assign, under `--any-state`.
    ForcedAssignment,
    /// Assigns its only operand to a public static field.
    StaticAssignment,
    /// A driver's method or a fuzz test, whose only operand is the input's bytes.
    EntryPoint(Driver),
}

impl Form {
    /// The form of any program that reads a file: a `main`, a Kelinci server or a command.
    pub const MAIN: Self = Self::EntryPoint(Driver::Main);

    pub fn driver(self) -> Option<Driver> {
        if let Self::EntryPoint(driver) = self { Some(driver) } else { None }
    }

    /// Whether the first operand stands before a dot.
    pub fn has_receiver(self) -> bool {
        self == Self::InnerConstructor || self.works_on_object()
    }

    pub fn is_assignment(self) -> bool {
        matches!(self, Self::Assignment | Self::ForcedAssignment | Self::StaticAssignment)
    }

    /// Whether the first operand is an object that the step may change.
    pub fn works_on_object(self) -> bool {
        matches!(self, Self::Instance | Self::Assignment | Self::ForcedAssignment)
    }
}

impl Callable {
    /// A driver's entry point, which is the only callable of its program.
    pub fn driver(method: MethodId, form: Form, class: &str, name: &str) -> Self {
        Self {
            index: 0,
            method,
            signature: FIRST_SIGNATURE,
            form,
            class: class.to_owned(),
            name: name.to_owned(),
            operands: vec![Schema::bytes()],
            operand_names: vec!["data".to_owned()],
            result: None,
            is_generic: false,
            is_overloaded: false,
            is_target: true,
            needs_own_receiver: false,
            law: None,
            stub: None,
            fixture: None,
        }
    }

    pub fn is_fuzz_test(&self) -> bool {
        self.fixture.as_ref().is_some_and(|fixture| fixture.is_fuzz_test)
    }

    /// Whether it is there to exercise other code, and fails by any throwable.
    pub fn drives(&self) -> bool {
        self.form.driver().is_some() || self.is_fuzz_test()
    }

    /// The method or constructor that runs. None for a holder, an assignment, and the stub of an
    /// interface.
    pub fn called(&self) -> Option<MethodId> {
        let extends_class = self.stub.as_ref().is_some_and(|stub| !stub.is_interface);
        self.written_call().or(extends_class.then_some(self.method))
    }

    /// Like [`Self::called`], but only if the operands are just the receiver and the arguments.
    pub fn written_call(&self) -> Option<MethodId> {
        let is_call =
            !(matches!(self.form, Form::Holder | Form::Stub) || self.form.is_assignment());
        is_call.then_some(self.method)
    }

    /// Holds a value of the schema's type. Its signature is still to be set.
    pub fn holder(user: MethodId, schema: Schema) -> Self {
        Self {
            result: Some(schema.java.clone()),
            operands: vec![schema],
            is_target: false,
            ..Self::driver(user, Form::Holder, "", "")
        }
    }
}

/// The calls whose results can be passed for the operands of one type.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    /// The callables whose results fit, in ascending order.
    pub givers: Vec<usize>,
    /// The givers that are called to get a new object. The first needs the fewest calls before it.
    pub producers: Vec<usize>,
    /// The holder through which operands of this type can share a value.
    pub holder: Option<usize>,
}

/// An operand that holds a sentence.
pub struct SentenceAt<'m> {
    pub call: usize,
    pub operand: usize,
    pub grammar: &'m Grammar,
    pub sentence: Arc<Sentence>,
}

impl SentenceAt<'_> {
    pub fn replaced(&self, input: &Input, sentence: Sentence) -> Input {
        let mut input = input.clone();
        input.calls[self.call].operands[self.operand] = sentence.into();
        input
    }
}

/// The callables of one unit. A [`Call`] names a callable by its index here.
#[derive(Clone, Debug)]
pub struct CallTable {
    pub callables: Vec<Arc<Callable>>,
    /// How many of the first callables the unit is there to test. The others only build objects and
    /// state for them.
    pub subjects: usize,
    pub pools: Vec<Pool>,
    /// Whether one call can affect the next. If not, the search makes inputs of one call.
    pub is_chained: bool,
    /// The most elements of an array, or characters of a string.
    pub max_len: usize,
    /// The most calls in one input, counting each turn of a loop.
    pub max_calls: usize,
    /// The simple names of the program's classes, which hide those of the JDK.
    pub class_names: Arc<BTreeSet<String>>,
    /// The callables that change static state which the subjects may read.
    pub static_helpers: Vec<usize>,
    /// For each callable, what is known of its precondition. Empty if nothing is known of any.
    pub rules: Vec<Option<Arc<Rules>>>,
    /// The same for the *guards* in each callable's code: the comparisons that its arguments must meet,
    /// or else it throws.
    pub guards: Vec<Option<Arc<Rules>>>,
    /// Set if the unit checks a two-run clause of its only subject.
    pub pairing: Option<Pairing>,
    /// Whether any operand takes its values from a grammar.
    pub has_grammar: bool,
    /// For each callable, the instance methods that can be called on its result, and the fields that
    /// can be assigned.
    pub methods_on: Vec<Vec<usize>>,
    /// The callables at which the laws of the unit's own objects are judged.
    pub with_laws: Vec<usize>,
    /// Whether some callable is a [`Form::ForcedAssignment`].
    pub forces_state: bool,
}

impl CallTable {
    /// For a method of plain values, or a driver.
    pub fn of_one(callable: Arc<Callable>, max_len: usize) -> Self {
        Self::new(vec![callable], 1, Vec::new(), max_len)
    }

    pub fn new(
        callables: Vec<Arc<Callable>>,
        subjects: usize,
        pools: Vec<Pool>,
        max_len: usize,
    ) -> Self {
        let mut methods_on = vec![Vec::new(); callables.len()];
        for (index, callable) in callables.iter().enumerate() {
            let receiver = callable.operands.first().filter(|_| callable.form.works_on_object());
            let pool = receiver.and_then(|receiver| receiver.pool);
            for &giver in pool.iter().flat_map(|&pool| &pools[pool].givers) {
                methods_on[giver].push(index);
            }
        }
        let has_laws = |&index: &usize| {
            let callable = &callables[index];
            (index < subjects || callable.needs_own_receiver)
                && callable.law.is_some_and(|law| law != LawMethod::HasNext)
        };
        Self {
            with_laws: (0..callables.len()).filter(has_laws).collect(),
            forces_state: callables.iter().any(|it| it.form == Form::ForcedAssignment),
            callables,
            subjects,
            pools,
            is_chained: false,
            max_len,
            max_calls: 1,
            class_names: Arc::default(),
            static_helpers: Vec::new(),
            rules: Vec::new(),
            guards: Vec::new(),
            pairing: None,
            has_grammar: false,
            methods_on,
        }
    }

    /// Whether the unit's subject is there to exercise other code, so that all code is its concern.
    pub fn tests_other_code(&self) -> bool {
        self.is_driver() || self.callables[0].fixture.is_some()
    }

    /// Whether the unit's input is just bytes: it is a driver, or a fuzz test without typed parameters.
    pub fn is_driver(&self) -> bool {
        self.callables[0].form.driver().is_some()
    }

    /// Whether the input is for a `FuzzedDataProvider`, and no run has told which values that gives.
    pub fn lacks_consumed_values(&self, input: &Input) -> bool {
        self.callables[0].form == Form::EntryPoint(Driver::Provider)
            && input.calls.iter().any(|call| call.consumed.is_none())
    }

    /// Whether the unit is a driver without a grammar.
    pub fn takes_any_bytes(&self) -> bool {
        self.is_driver() && !self.has_grammar
    }

    /// The callables without the holders, which come last.
    pub fn called(&self) -> impl Iterator<Item = &Callable> {
        self.callables.iter().map(Arc::as_ref).filter(|callable| callable.form != Form::Holder)
    }

    pub fn rules_of(&self, call: &Call) -> Option<&Rules> {
        self.rules.get(call.callable)?.as_deref()
    }

    pub fn guards_of(&self, call: &Call) -> Option<&Rules> {
        self.guards.get(call.callable)?.as_deref()
    }

    /// Whether numbers, constants and results are all that a callable takes. Walks then reach all
    /// its calls.
    pub fn takes_only_scalars(&self, callable: usize) -> bool {
        self.callables[callable].operands.iter().all(|operand| {
            matches!(operand.kind, Kind::Primitive(_) | Kind::Boxed(_) | Kind::Enum(_))
                || operand.needs_call()
        })
    }

    pub fn is_holder(&self, call: &Call) -> bool {
        self.callables[call.callable].form == Form::Holder
    }

    /// Whether a step runs a method or a constructor.
    pub fn is_call(&self, call: &Call) -> bool {
        self.callables[call.callable].called().is_some()
    }

    /// Whether a step does nothing but give a value to later ones.
    pub fn only_gives(&self, call: &Call) -> bool {
        !self.is_call(call) && !self.callables[call.callable].form.is_assignment()
    }

    /// Whether the result of a call can be passed for an operand. A repeated call has no result.
    pub fn fits(&self, schema: &Schema, call: &Call) -> bool {
        let gives = |pool: usize| self.pools[pool].givers.binary_search(&call.callable).is_ok();
        call.times == 1 && schema.pool.is_some_and(gives)
    }

    /// The call with the simplest values. The objects that it needs are left unbound.
    pub fn simplest_call(&self, callable: usize) -> Call {
        Call::new(callable, self.callables[callable].operands.iter().map(Value::simplest).collect())
    }

    /// Makes an operand take all its values from a grammar, and so neither null nor an earlier
    /// result. The callable loses its rules, since repairs and the solver would write plain text.
    pub fn give_grammar(&mut self, callable: usize, operand: usize, grammar: &Arc<Grammar>) {
        let schema = &mut Arc::make_mut(&mut self.callables[callable]).operands[operand];
        (schema.nullable, schema.pool, schema.grammar) = (false, None, Some(Arc::clone(grammar)));
        self.has_grammar = true;
        self.rules.get_mut(callable).map(Option::take);
        self.guards.get_mut(callable).map(Option::take);
        if let Some(pairing) = self.pairing.as_mut().filter(|_| callable == 0) {
            pairing.given = None;
        }
    }

    /// The operands of an input that hold sentences.
    pub fn sentences(&self, input: &Input) -> Vec<SentenceAt<'_>> {
        let mut found = Vec::new();
        for (index, call) in input.calls.iter().enumerate() {
            let operands = self.callables[call.callable].operands.iter().zip(&call.operands);
            for (operand, (schema, value)) in operands.enumerate() {
                if let (Some(grammar), Value::Sentence(sentence)) = (&schema.grammar, value) {
                    let sentence = Arc::clone(sentence);
                    found.push(SentenceAt { call: index, operand, grammar, sentence });
                }
            }
        }
        found
    }

    /// Whether the input is a pair that the unit's two-run clause applies to.
    pub fn is_whole_pair(&self, input: &Input) -> bool {
        let ends_with_subject = |side: &Input| {
            side.calls.last().is_some_and(|last| (last.callable, last.times) == (0, 1))
        };
        let sides = input.sides().filter(|sides| sides.iter().all(ends_with_subject));
        sides.zip(self.pairing.as_ref()).is_some_and(|(sides, pairing)| pairing.admits(&sides))
    }

    /// Turns an input that an edit has left no such pair into plain calls. So no edit needs to know
    /// about pairs.
    pub fn unpair_if_broken(&self, input: &mut Input) {
        if self.pairing.is_some() && !self.is_whole_pair(input) {
            for call in &mut input.calls {
                call.role = Role::Plain;
            }
        }
    }

    /// The most calls that an input may hold. Each side of a pair gets the usual number.
    pub fn room(&self) -> usize {
        let sides = if self.pairing.is_some() { 2 } else { 1 };
        (sides * self.max_calls).min(i16::MAX as usize)
    }

    /// The most bytes in an encoded input, which bounds nested arrays as a whole.
    pub fn max_bytes(&self) -> usize {
        Self::max_bytes_for(self.max_len, self.max_calls)
    }

    pub fn max_bytes_for(max_len: usize, max_calls: usize) -> usize {
        64 * max_len.max(max_calls).max(256)
    }
}
