//! What the inputs of one unit can call.

use super::model::Call;
use super::pairing::Pairing;
use super::rules::Rules;
use super::schema::Schema;
use crate::java::MethodId;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The encoding gives smaller signatures other meanings.
pub const FIRST_SIGNATURE: u32 = 2;

/// A method or constructor that an input can call, with types for its type variables.
#[derive(Clone, Debug)]
pub struct Callable {
    /// Among all callables of the program. A holder is not among them.
    pub index: usize,
    /// For a holder, a method that takes its value.
    pub method: MethodId,
    /// A hash of its signature, which names it in the encoding.
    pub signature: u32,
    pub form: Form,
    pub class: String,
    pub name: String,
    /// The receiver or the outer object, if it has one, and the parameters.
    pub operands: Vec<Schema>,
    /// One for each operand.
    pub operand_names: Vec<String>,
    /// The type of its result, if a later call can use that.
    pub result: Option<String>,
    /// Whether its class has type parameters of its own.
    pub is_generic: bool,
    /// Whether arguments of other types could choose another method.
    pub is_overloaded: bool,
    /// False if it is only called to build objects, or to bring them into a state.
    pub is_target: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Constructor,
    /// Its first operand is the outer object.
    InnerConstructor,
    Static,
    Instance,
    /// No call: it gives its operand, so that several places can share that.
    Holder,
    /// A `main` that reads the file named by its argument.
    Driver,
    /// A `fuzzerTestOneInput(byte[])`, with the calls in its class that come before the first input
    /// and after the last.
    Harness {
        set_up: Option<&'static str>,
        tear_down: Option<&'static str>,
    },
}

impl Form {
    pub fn takes_raw_bytes(self) -> bool {
        matches!(self, Self::Driver | Self::Harness { .. })
    }

    /// Whether the first operand stands before a dot.
    pub fn has_receiver(self) -> bool {
        matches!(self, Self::Instance | Self::InnerConstructor)
    }
}

impl Callable {
    /// The only callable of its program.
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
        }
    }

    /// The statements that a harness needs before its first input, and after its last.
    pub fn lifecycle(&self) -> [Option<String>; 2] {
        let Form::Harness { set_up, tear_down } = self.form else { return [None, None] };
        [set_up, tear_down].map(|call| Some(format!("{}.{};", self.class, call?)))
    }
}

/// The operands of one type, and where their values can come from.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// The callables whose results fit, in order.
    pub givers: Vec<usize>,
    /// Those that are called to get a new object. The first needs the fewest calls before it.
    pub makers: Vec<usize>,
    pub holder: Option<usize>,
}

/// The callables of one unit of search. A call names one by its index here.
#[derive(Clone, Debug)]
pub struct CallTable {
    pub callables: Vec<Arc<Callable>>,
    /// The unit is there for so many of the first. The others serve them.
    pub subjects: usize,
    pub places: Vec<Place>,
    /// Whether one call can bear on the next. If not, the search makes one call at a time.
    pub is_chained: bool,
    /// The most elements of an array, or characters of a string.
    pub max_len: usize,
    /// The most calls in one input, each repetition among them.
    pub max_calls: usize,
    /// The simple names of the program's classes, which hide those of the JDK.
    pub class_names: Arc<BTreeSet<String>>,
    /// Those that change the static state which the subjects may read.
    pub static_helpers: Vec<usize>,
    /// For each callable, what is known of its precondition. Empty if nothing is, of any.
    pub rules: Vec<Option<Arc<Rules>>>,
    /// Set if the unit is for a clause about two calls of its only subject.
    pub pairing: Option<Pairing>,
    /// Whether some operand has one.
    pub has_grammar: bool,
    /// For each callable, those that can be called on its result.
    pub(super) methods_on: Vec<Vec<usize>>,
}

impl CallTable {
    /// For a method of plain values, or a driver.
    pub fn of_one(callable: Arc<Callable>, max_len: usize) -> Self {
        Self::new(vec![callable], 1, Vec::new(), max_len)
    }

    pub fn new(
        callables: Vec<Arc<Callable>>,
        subjects: usize,
        places: Vec<Place>,
        max_len: usize,
    ) -> Self {
        let mut methods_on = vec![Vec::new(); callables.len()];
        for (index, callable) in callables.iter().enumerate() {
            let receiver = callable.operands.first().filter(|_| callable.form == Form::Instance);
            let place = receiver.and_then(|receiver| receiver.place);
            for &giver in place.iter().flat_map(|&place| &places[place].givers) {
                methods_on[giver].push(index);
            }
        }
        Self {
            callables,
            subjects,
            places,
            is_chained: false,
            max_len,
            max_calls: 1,
            class_names: Arc::default(),
            static_helpers: Vec::new(),
            rules: Vec::new(),
            pairing: None,
            has_grammar: false,
            methods_on,
        }
    }

    /// Whether an input is just bytes, for a driver.
    pub fn is_raw(&self) -> bool {
        self.callables[0].form.takes_raw_bytes()
    }

    /// Its callables, without the holders at their end.
    pub fn called(&self) -> impl Iterator<Item = &Callable> {
        self.callables.iter().map(Arc::as_ref).filter(|callable| callable.form != Form::Holder)
    }

    pub fn rules_of(&self, call: &Call) -> Option<&Rules> {
        self.rules.get(call.callable)?.as_deref()
    }

    pub fn is_holder(&self, call: &Call) -> bool {
        self.callables[call.callable].form == Form::Holder
    }

    /// Whether the result of a call can stand in a place. A repeated call has none.
    pub(super) fn fits(&self, schema: &Schema, call: &Call) -> bool {
        let gives = |place: usize| self.places[place].givers.binary_search(&call.callable).is_ok();
        call.times == 1 && schema.place.is_some_and(gives)
    }

    /// The most bytes in an encoded input, which bounds nested arrays as a whole.
    pub fn max_bytes(&self) -> usize {
        Self::max_bytes_for(self.max_len, self.max_calls)
    }

    pub fn max_bytes_for(max_len: usize, max_calls: usize) -> usize {
        64 * max_len.max(max_calls).max(256)
    }
}
