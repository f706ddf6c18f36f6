//! Finishes a draft: leaves out what cannot be built, or is not needed, and says why.

use super::draft::{Draft, no_value_for};
use crate::input::{Callable, Form, Kind, Place, Schema};
use crate::java::MethodId;
use std::collections::{BTreeMap, BTreeSet};

pub struct Settled {
    /// Each with the text that its signature is the hash of. The subjects come first.
    pub callables: Vec<(String, Callable)>,
    pub subjects: usize,
    pub static_helpers: Vec<usize>,
    pub places: Vec<Place>,
    pub is_chained: bool,
    pub obstacles: Vec<(MethodId, String)>,
}

/// For each entry, how deeply calls must be nested to make it. None if it cannot be made.
struct Depths {
    entries: Vec<Option<usize>>,
    places: Vec<Option<usize>>,
}

impl Draft<'_> {
    pub fn settle(mut self) -> Settled {
        let depths = self.complete();
        let (subjects, stuck): (Vec<usize>, Vec<usize>) =
            self.subjects.iter().partition(|&&entry| depths.entries[entry].is_some());
        let obstacle =
            |entry: usize| (self.entries[entry].callable.method, self.obstacle(entry, &depths));
        let obstacles = stuck.into_iter().map(obstacle).collect();

        let kept = self.needed(&subjects, &depths);
        let index_of = |entry: &usize| kept.iter().position(|other| other == entry);
        let place = |place: usize| {
            let mut makers = self.wanted[place].makers.clone();
            makers.sort_by_key(|&maker| {
                (depths.entries[maker], self.entries[maker].callable.operands.len(), maker)
            });
            makers.dedup();
            Place {
                givers: (0..kept.len()).filter(|&index| self.gives(kept[index], place)).collect(),
                makers: makers.iter().filter_map(index_of).collect(),
                holder: None,
            }
        };
        let entries = kept.iter().map(|&entry| &self.entries[entry]);
        let mut settled = Settled {
            callables: entries
                .map(|entry| (entry.identity.clone(), entry.callable.clone()))
                .collect(),
            subjects: subjects.len(),
            static_helpers: self.static_helpers.iter().filter_map(index_of).collect(),
            places: (0..self.wanted.len()).map(place).collect(),
            is_chained: self.is_for_class || kept.len() > 1,
            obstacles,
        };
        self.add_holders(&mut settled);
        settled
    }

    /// Supplies each place, and the places that this brings.
    fn complete(&mut self) -> Depths {
        let (mut supplied, mut widened) = (0, BTreeSet::new());
        loop {
            while supplied < self.wanted.len() {
                self.supply(supplied);
                supplied += 1;
            }
            let depths = self.depths();
            let mut starved = BTreeSet::new();
            for operand in self.entries.iter().flat_map(|entry| &entry.callable.operands) {
                starved.extend(
                    places_of_calls(operand).filter(|&place| depths.places[place].is_none()),
                );
            }
            starved.retain(|&place| self.wanted[place].barred.is_empty() && widened.insert(place));
            if starved.is_empty() {
                return depths;
            }
            for place in starved {
                self.supply_from_afar(place);
            }
        }
    }

    /// Null and empty collections end a recursive type. But a callable that could be given nothing
    /// else would be tested in name only, so it is left out, and that may starve others.
    fn depths(&self) -> Depths {
        let mut is_out = vec![false; self.entries.len()];
        loop {
            let depths = self.least_depths(&is_out);
            let is_hollow = |entry: usize| {
                let operands = self.entries[entry].callable.operands.iter();
                depths.entries[entry].is_some()
                    && operands
                        .flat_map(places_of_calls)
                        .any(|place| depths.places[place].is_none())
            };
            let hollow: Vec<_> = (0..is_out.len()).filter(|&entry| is_hollow(entry)).collect();
            if hollow.is_empty() {
                return depths;
            }
            for entry in hollow {
                is_out[entry] = true;
            }
        }
    }

    fn least_depths(&self, is_out: &[bool]) -> Depths {
        let mut depths = Depths {
            entries: vec![None; self.entries.len()],
            places: vec![None; self.wanted.len()],
        };
        for depth in 0.. {
            let is_ready = |&entry: &usize| {
                let operands = &self.entries[entry].callable.operands;
                !is_out[entry]
                    && depths.entries[entry].is_none()
                    && operands.iter().all(|operand| has_simplest(operand, &depths.places))
            };
            let ready: Vec<_> = (0..self.entries.len()).filter(is_ready).collect();
            if ready.is_empty() {
                break;
            }
            for entry in ready {
                depths.entries[entry] = Some(depth);
            }
            for (wanted, known) in self.wanted.iter().zip(&mut depths.places) {
                *known = wanted.makers.iter().filter_map(|&maker| depths.entries[maker]).min();
            }
        }
        depths
    }

    /// The subjects, and then all that serves them.
    fn needed(&self, subjects: &[usize], depths: &Depths) -> Vec<usize> {
        let (mut kept, mut seen) =
            (subjects.to_vec(), subjects.iter().copied().collect::<BTreeSet<_>>());
        let mut more = self.static_helpers.clone();
        for next in 0.. {
            kept.extend(
                more.drain(..)
                    .filter(|&entry| depths.entries[entry].is_some() && seen.insert(entry)),
            );
            let Some(&entry) = kept.get(next) else { break };
            for operand in &self.entries[entry].callable.operands {
                operand.visit(&mut |schema| {
                    let wanted = schema.place.map(|place| &self.wanted[place]);
                    more.extend(
                        wanted
                            .iter()
                            .flat_map(|wanted| wanted.makers.iter().chain(&wanted.helpers)),
                    );
                });
            }
        }
        kept
    }

    /// Each type of array or collection gets one, if an input can have two of that type.
    fn add_holders(&mut self, settled: &mut Settled) {
        let mut users: BTreeMap<usize, Vec<MethodId>> = BTreeMap::new();
        for (_, callable) in &settled.callables {
            for operand in &callable.operands {
                operand.visit(&mut |schema| {
                    let occurrences =
                        if settled.is_chained || !std::ptr::eq(schema, operand) { 2 } else { 1 };
                    if let Some(place) = schema.place.filter(|_| schema.is_mutable()) {
                        users
                            .entry(place)
                            .or_default()
                            .extend([callable.method].repeat(occurrences));
                    }
                });
            }
        }
        let (program, contracts) = (self.catalogue.program, self.catalogue.contracts);
        for (place, users) in users.into_iter().filter(|(_, users)| users.len() > 1) {
            let ty = self.wanted[place].ty.clone();
            let Some(schema) = self.named_schema(&ty) else { continue };
            // What follows a call of a doubted method is unconfirmed, and a holder is no such call.
            let sure = users.iter().find(|&&user| !contracts.is_doubted(program, user));
            let holder = Callable {
                operands: vec![schema],
                result: Some(ty.text()),
                is_target: false,
                ..Callable::driver(*sure.unwrap_or(&users[0]), Form::Holder, "", "")
            };
            settled.places[place].holder = Some(settled.callables.len());
            settled.places[place].givers.push(settled.callables.len());
            settled.callables.push((ty.text(), holder));
        }
    }

    fn obstacle(&self, entry: usize, depths: &Depths) -> String {
        let callable = &self.entries[entry].callable;
        let starved = |operand: &Schema| {
            places_of_calls(operand).find(|&place| depths.places[place].is_none())
        };
        let found = callable
            .operands
            .iter()
            .enumerate()
            .find_map(|(index, operand)| Some((index, starved(operand)?)));
        let Some((index, place)) = found else { return "no object can be built for it".to_owned() };
        match index.checked_sub(callable.form.has_receiver().into()) {
            Some(parameter) => {
                let parameter =
                    &self.catalogue.program.method(callable.method).parameters[parameter];
                no_value_for(&parameter.ty.text, &parameter.name)
            }
            None => self.why_unbuilt(place),
        }
    }

    fn why_unbuilt(&self, place: usize) -> String {
        let (program, wanted) = (self.catalogue.program, &self.wanted[place]);
        let Some(index) = program.class_of(&wanted.ty) else { return String::new() };
        let class = &program.classes[index];
        let mut builders = program.methods_of(index).filter(|&id| {
            let method = program.method(id);
            let is_factory =
                method.is_static() && program.class_of(&method.result.generic) == Some(index);
            !method.is_private()
                && (is_factory || method.is_constructor() && !class.modifiers.has("abstract"))
        });
        let reason = match builders.next() {
            Some(builder) => self.why_uncalled(builder),
            None if !wanted.barred.is_empty() => {
                "it is abstract, and the classes that can be built override this method".to_owned()
            }
            None if class.modifiers.has("abstract") => "it is abstract".to_owned(),
            None => "its constructors are private".to_owned(),
        };
        format!("no {} can be built: {reason}", class.simple_name())
    }

    /// For a constructor or a factory, whose only receiver is an outer object.
    fn why_uncalled(&self, builder: MethodId) -> String {
        let mut draft = Draft::new(self.catalogue, builder.class, true);
        draft.add_subject(builder).err().unwrap_or_else(|| {
            let depths = draft.complete();
            draft.obstacle(draft.subjects[0], &depths)
        })
    }
}

/// The places in a schema that only calls can fill.
fn places_of_calls(operand: &Schema) -> impl Iterator<Item = usize> + use<> {
    let mut places = Vec::new();
    operand.visit(&mut |schema| places.extend(schema.place.filter(|_| schema.needs_call())));
    places.into_iter()
}

/// Whether its simplest value can be had, given the places that can be filled so far.
fn has_simplest(schema: &Schema, places: &[Option<usize>]) -> bool {
    let Kind::Object(recipes) = &schema.kind else { return true };
    match recipes.first() {
        Some(recipe) => recipe.parts.iter().all(|part| has_simplest(part, places)),
        None => schema.nullable || schema.place.is_some_and(|place| places[place].is_some()),
    }
}
