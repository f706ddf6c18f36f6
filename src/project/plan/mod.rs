//! Plans the units: which targets share a corpus, and what else their inputs may call.
//!
//! A [`Draft`] starts from a unit's subjects. Its [`schemas`] say which types of object their
//! operands want, [`supply`] adds the calls that make those, and [`settle()`] keeps what can really
//! be built. Objects come from the program, from the [`libraries`] that [`vetting`] admits, from
//! [`constants`], from the [`elements`] of results, and last from [`stubs`]. [`fields`] and
//! [`hidden`] add what else a client can do.
//!
//! Invariant: each callable of a unit can be called from its package, with values that some finite
//! sequence of the unit's calls gives. A target that cannot be called gets an [`Obstacle`].

mod catalogue;
mod constants;
mod depths;
mod draft;
mod elements;
mod fields;
mod hidden;
mod libraries;
mod obstacles;
mod schemas;
mod scope;
mod settle;
mod stubs;
mod supply;
mod vetting;

pub use libraries::add_libraries;
pub use vetting::is_function;

use crate::contract::{self, Contracts};
use crate::hash::stable_hash;
use crate::input::{CallTable, Callable, Driver, FIRST_SIGNATURE, Form, Pairing};
use crate::java::{ClassKind, Location, MethodId, Program};
use crate::note::plan::Obstacle;
use crate::project::Options;
use crate::project::target::targets::Unit;
use crate::project::target::test_code::TestCode;
use catalogue::Catalogue;
use draft::Draft;
use settle::{Settled, settle};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

#[derive(Default)]
pub struct Plan {
    /// Each callable of any unit, at its index.
    pub callables: Vec<Arc<Callable>>,
    pub units: Vec<Unit>,
    /// Why a target cannot be called.
    pub obstacles: BTreeMap<MethodId, Obstacle>,
    /// The `determines` clauses whose methods may read static state.
    pub with_static_inputs: BTreeSet<Location>,
}

pub fn plan(
    (program, tests): (&Program, &TestCode<'_>),
    contracts: &Contracts,
    options: &Options,
    chosen: BTreeSet<MethodId>,
) -> Plan {
    let catalogue = Catalogue::new((program, tests), contracts, options, chosen);
    let names = program.classes.iter().filter_map(|class| class.binary_name.rsplit('.').next());
    let mut planner = Planner {
        catalogue: &catalogue,
        options,
        class_names: Arc::new(names.map(str::to_owned).collect()),
        by_identity: HashMap::new(),
        signatures: HashSet::new(),
        plan: Plan::default(),
    };
    for class in 0..program.classes.len() {
        planner.plan_class(class);
    }
    for &id in &catalogue.chosen {
        planner.plan_pairs(id);
    }
    planner.plan
}

struct Planner<'a> {
    catalogue: &'a Catalogue<'a>,
    options: &'a Options,
    class_names: Arc<BTreeSet<String>>,
    /// The index in the plan of each callable, by its identity.
    by_identity: HashMap<String, usize>,
    signatures: HashSet<u32>,
    plan: Plan,
}

impl Planner<'_> {
    /// Plans the units for a class's targets: one for each method of plain values, and one for the
    /// class if its calls can affect each other.
    fn plan_class(&mut self, class: usize) {
        let (catalogue, program) = (self.catalogue, self.catalogue.program);
        let declared = &program.classes[class];
        let state_holders = catalogue.state_holders(class);
        let mut subjects = Vec::new();
        let mut only_shares_state = true;
        for id in program.methods_of(class).filter(|id| catalogue.chosen.contains(id)) {
            if catalogue.tests.needs_fixture(id) {
                let obstacle = self.plan_test(id).err();
                self.plan.obstacles.extend(obstacle.map(|obstacle| (id, obstacle)));
                continue;
            }
            let is_alone = self.plan_alone(id);
            only_shares_state &= is_alone;
            subjects.extend((!is_alone || !state_holders.is_empty()).then_some(id));
        }
        if subjects.is_empty() {
            return;
        }
        let mut draft = Draft::new(catalogue, class, true);
        for &id in &subjects {
            if let Err(obstacle) = draft.add_subject(id) {
                self.plan.obstacles.insert(id, obstacle);
            }
        }
        if !only_shares_state && !declared.modifiers.has("abstract") {
            let inherited = catalogue.instance_methods(class).filter(|id| id.class != class);
            let inherited = inherited.filter(|&id| !catalogue.tests.needs_fixture(id));
            for id in inherited.filter(|id| catalogue.chosen.contains(id)) {
                // If the method cannot be called, the unit of the class that declares it says why.
                let _ = draft.add_subject(id);
            }
        }
        hidden::add_views(&mut draft);
        for holder in state_holders {
            draft.add_static_helpers(holder);
        }
        let mut settled = settle(draft);
        let obstacles = settled.obstacles.drain(..).filter(|(id, _)| id.class == class);
        self.plan.obstacles.extend(obstacles);
        if settled.subjects > 0 {
            let identity = &declared.binary_name;
            self.add_unit(declared.label(), identity, settled, only_shares_state);
        }
    }

    /// Gives a fuzz test, or a property beside tests, a unit of its own.
    fn plan_test(&mut self, id: MethodId) -> Result<(), Obstacle> {
        let (catalogue, program) = (self.catalogue, self.catalogue.program);
        let (class, method) = (&program.classes[id.class], program.method(id));
        let (name, identity) =
            (format!("{}.{}", class.label(), method.name), catalogue.signature_text(id));
        let fixture = catalogue.tests.fixture(id)?;
        if let Some(driver) = Driver::of_fuzz_test(method).filter(|_| fixture.is_fuzz_test) {
            let entry_point =
                Callable::driver(id, Form::EntryPoint(driver), &class.name, &method.name);
            let callable = Callable { fixture: Some(fixture), ..entry_point };
            let mut table = CallTable::of_one(
                self.register(identity.clone(), callable),
                self.options.max_bytes,
            );
            table.class_names = Arc::clone(&self.class_names);
            // Its files hold plain bytes, so no folder of encoded calls may be taken for its own.
            self.push_unit(&name, &format!("{identity} bytes"), table);
            return Ok(());
        }
        let mut draft = Draft::new(catalogue, id.class, false);
        draft.add_subject(id)?;
        draft.subjects.truncate(1);
        let mut settled = settle(draft);
        if let Some((_, obstacle)) = settled.obstacles.pop() {
            return Err(obstacle);
        }
        self.add_unit(&name, &identity, settled, false);
        Ok(())
    }

    /// Plans a unit for each two-run clause of a method. It has no static helpers, since both sides
    /// of a pair would share their effect.
    fn plan_pairs(&mut self, id: MethodId) {
        let Catalogue { program, contracts, .. } = *self.catalogue;
        let method = program.method(id);
        for (index, clause) in
            contract::two_run_clauses(contracts, program, id).into_iter().enumerate()
        {
            let mut draft = Draft::new(self.catalogue, id.class, !method.is_static());
            let settled = draft.add_subject(id).ok().map(|()| {
                draft.subjects.truncate(1);
                settle(draft)
            });
            let Some(settled) = settled.filter(|settled| settled.subjects == 1) else { return };
            let name = format!("{}.{}.pairs", program.classes[id.class].label(), method.name);
            let identity = format!("{} pairs {index}", self.catalogue.signature_text(id));
            if clause.frees_all_state && !self.catalogue.state_holders(id.class).is_empty() {
                self.plan.with_static_inputs.insert(clause.location);
            }
            let pairing = Pairing {
                clause: index,
                conjunct: clause.first_claim,
                is_free: clause.is_free,
                given: None,
            };
            self.add_unit(&name, &identity, settled, false).table.pairing = Some(pairing);
        }
    }

    /// Gives a method of plain values a unit of its own. Tells whether the method is such.
    fn plan_alone(&mut self, id: MethodId) -> bool {
        let program = self.catalogue.program;
        let (class, method) = (&program.classes[id.class], program.method(id));
        let is_enum = class.kind == ClassKind::Enum;
        let is_factory = program.class_of(&method.result.generic) == Some(id.class) && !is_enum;
        if method.is_constructor() || is_factory || !(method.is_static() || is_enum) {
            return false;
        }
        let mut draft = Draft::new(self.catalogue, id.class, false);
        if draft.add_subject(id).is_err() {
            return false;
        }
        hidden::add_views(&mut draft);
        let settled = settle(draft);
        let is_plain = settled.subjects == 1 && !settled.is_chained;
        if is_plain {
            let name = format!("{}.{}", class.label(), method.name);
            self.add_unit(&name, &self.catalogue.signature_text(id), settled, false);
        }
        is_plain
    }

    fn add_unit(
        &mut self,
        name: &str,
        identity: &str,
        settled: Settled,
        only_shares_state: bool,
    ) -> &mut Unit {
        let callables = settled.callables.into_iter();
        let callables = callables.map(|(identity, callable)| self.register(identity, callable));
        let mut table = CallTable::new(
            callables.collect(),
            settled.subjects,
            settled.pools,
            self.options.max_len,
        );
        table.is_chained = settled.is_chained;
        table.static_helpers = settled.static_helpers;
        table.max_calls = self.options.max_calls;
        table.class_names = Arc::clone(&self.class_names);
        let unit = self.push_unit(name, identity, table);
        unit.only_shares_state = only_shares_state;
        unit
    }

    fn push_unit(&mut self, name: &str, identity: &str, table: CallTable) -> &mut Unit {
        let name = format!("{}-{:08x}", Unit::plain_name(name), stable_hash(identity));
        tracing::debug!(
            unit = name,
            subjects = table.subjects,
            callables = table.callables.len(),
            is_chained = table.is_chained,
            "planned a unit"
        );
        let index = self.plan.units.len();
        self.plan.units.push(Unit::new(name.clone(), name.into(), table));
        &mut self.plan.units[index]
    }

    /// Gives a callable the index and the signature that it has in every unit.
    fn register(&mut self, identity: String, mut callable: Callable) -> Arc<Callable> {
        callable.signature = stable_hash(&identity);
        if callable.form == Form::Holder {
            return Arc::new(callable);
        } else if let Some(&index) = self.by_identity.get(&identity) {
            let signature = self.plan.callables[index].signature;
            return Arc::new(Callable { index, signature, ..callable });
        }
        while callable.signature < FIRST_SIGNATURE || !self.signatures.insert(callable.signature) {
            callable.signature = callable.signature.wrapping_add(1);
        }
        callable.index = self.plan.callables.len();
        self.by_identity.insert(identity, callable.index);
        let callable = Arc::new(callable);
        self.plan.callables.push(Arc::clone(&callable));
        callable
    }
}
