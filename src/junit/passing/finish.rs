//! Makes a test of a [`Draft`], from what each run of its probe saw. Of the values that all runs
//! agree on, it asserts those that tell what the last call did.
//!
//! Invariant: the last call of each test is asserted, or is followed by an assertion.

use super::assertion;
use super::draft::{Draft, Earlier, Holder, Last, Part, Reported, State};
use super::observers::Standing;
use crate::input::capitalised;
use crate::java::simple_name;
use crate::junit::naming::words::{camel_case, of_value};
use crate::junit::naming::{Circumstance, Known};
use crate::junit::trial::seen::Seen;
use crate::junit::trial::sighting::{Sighting, View};
use std::collections::BTreeSet;

/// The most getters that are asserted beside an object's content or text, and the most that are
/// asserted to be unchanged.
const FEW: usize = 3;

/// Beyond this many readings of a result, only those of its fields are asserted.
const SEVERAL: usize = 6;

/// These readings add nothing to an object's content.
const OF_CONTENT: [&str; 3] = ["size", "Empty", "length"];

/// The readings that a method has been seen to change, by holder and label. The label of an object
/// itself is empty.
pub type Changes = BTreeSet<(Holder, String)>;

/// A draft with the reports of all runs of its probe.
pub struct Observed {
    pub draft: Draft,
    pub runs: Vec<Vec<Sighting>>,
}

pub struct Finished {
    pub body: Vec<String>,
    /// The last part of the test's name, such as `returnsTrue`.
    pub outcome: String,
    /// The values that it asserts of its last call. Empty if it only shows that the call returns.
    pub asserted: Vec<Sighting>,
    pub circumstances: Vec<Circumstance>,
    /// Whether it leaves values unasserted, since they differed between runs.
    pub has_unsteady: bool,
}

/// An assertion that a test could make.
struct Claim<'a> {
    line: String,
    java: &'a str,
    sighting: &'a Sighting,
    precision: Precision,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Precision {
    Value,
    Text,
    Size,
}

impl Observed {
    /// False if some call does not always end as it did when it was checked.
    pub fn ends_as_checked(&self) -> bool {
        let earlier = self.draft.set_up.iter().filter_map(|step| match step {
            Earlier::Call { reported, throws } => Some((reported.slot, *throws)),
            Earlier::Line(_) => None,
        });
        let Last { result, call, .. } = &self.draft.last;
        earlier.chain([(result.slot, call.thrown.is_some())]).all(|(slot, throws)| {
            self.runs.iter().all(|run| run[slot].has_thrown() == throws)
                && (!throws || self.is_steady(slot))
        })
    }

    /// Whether some runs differ in the result of a call, or in what the last call changes.
    pub fn is_any_effect_unsteady(&self) -> bool {
        let Draft { set_up, last, .. } = &self.draft;
        let is_unsteady = |step: &Earlier| matches!(step, Earlier::Call { reported, .. } if !self.is_steady(reported.slot));
        set_up.iter().any(is_unsteady)
            || (last.declaration.is_none() && !self.is_steady(last.result.slot))
            || last.states.iter().flat_map(readings).any(|part| {
                !self.is_steady(part.reported.slot)
                    && part.before.is_some_and(|before| self.is_steady(before))
            })
    }

    pub fn changes(&self) -> Changes {
        let states = self.draft.last.states.iter();
        states
            .flat_map(|state| self.changed(state).into_iter().map(|it| key(state, it.0)))
            .collect()
    }

    /// `changes` are those of all tests of the method. Where it changes something at times, it is
    /// worth asserting that this time it does not.
    pub fn finish(&self, changes: &Changes) -> Finished {
        let Draft { set_up, last, closing, .. } = &self.draft;
        let mut body: Vec<_> = set_up.iter().map(|step| self.earlier(step)).collect();
        let of_result = self.of_result();
        let mut change = None;
        let mut of_states = Vec::new();
        for state in &last.states {
            let altered = self.changed(state);
            change = change.or_else(|| altered.first().map(|(part, it)| change_word(part, it)));
            let kept = self.kept(state, &altered, changes);
            of_states.extend(altered.into_iter().map(|(_, claim)| claim).chain(kept));
        }
        let is_void = last.result.actual.is_void();
        if is_void && of_result.is_empty() && of_states.is_empty() {
            let at_stake = last.states.iter().filter(|state| state.is_at_stake);
            let claims = at_stake.flat_map(|state| {
                self.claims(readings(state), |part, claim| can_change(state, part, claim))
            });
            of_states.extend(claims.take(FEW).map(|(_, claim)| claim));
        }
        let plain = if of_states.is_empty() { "doesNotThrow" } else { "keepsState" };
        let outcome = self.outcome(&of_result, change).unwrap_or(plain.to_owned());
        if of_result.is_empty() {
            body.push(self.bare_call(!of_states.is_empty()));
        } else if !self.is_result_known() {
            body.extend(last.declaration.clone());
        }
        let claims = || of_result.iter().chain(&of_states);
        body.extend(claims().map(|claim| claim.line.clone()).chain(closing.iter().cloned()));
        let parts = last.parts.iter().chain(last.states.iter().flat_map(readings));
        let mut slots = parts.map(|part| part.reported.slot).chain([last.result.slot]);
        Finished {
            body,
            outcome,
            asserted: claims().map(|claim| claim.sighting.clone()).collect(),
            circumstances: self.circumstances(),
            has_unsteady: slots.any(|slot| !self.is_steady(slot)),
        }
    }

    fn first(&self, slot: usize) -> &Sighting {
        &self.runs[0][slot]
    }

    fn is_steady(&self, slot: usize) -> bool {
        self.runs.iter().all(|run| run[slot].has_value_of(self.first(slot)))
    }

    /// The strongest assertion that holds in all runs.
    fn claim<'a>(&'a self, Reported { actual, slot }: &'a Reported) -> Option<Claim<'a>> {
        let sighting @ Sighting { view, value, text } = self.first(*slot);
        let is_empty = value.size() == Some(0) && actual.is_container();
        let view = view.filter(|&view| !(view == View::Copied && is_empty));
        let (viewed, java) = (actual.through(view), &actual.java);
        let claim = |precision| move |line| Claim { line, java, sighting, precision };
        let text = text.as_ref().filter(|_| self.runs.iter().all(|run| run[*slot] == *sighting));
        let of_text = || text.map(|units| assertion::of_text(&viewed, value, units));
        self.is_steady(*slot).then_some(())?;
        assertion::of_value(&viewed, value, &self.draft.variables)
            .map(claim(Precision::Value))
            .or_else(|| of_text().map(claim(Precision::Text)))
            .or_else(|| assertion::of_size(&viewed, value).map(claim(Precision::Size)))
    }

    /// The claims on the wanted readings, without those that say a part of an earlier one again.
    fn claims<'a>(
        &'a self,
        parts: impl IntoIterator<Item = &'a Part>,
        is_wanted: impl Fn(&Part, &Claim<'_>) -> bool,
    ) -> Vec<(&'a Part, Claim<'a>)> {
        let mut claims = Vec::<(&Part, Claim<'_>)>::new();
        for part in parts {
            let Some(claim) = self.claim(&part.reported) else { continue };
            let is_told = claims.iter().any(|(_, earlier)| earlier.tells(part));
            if !is_told && !claim.sighting.has_thrown() && is_wanted(part, &claim) {
                claims.push((part, claim));
            }
        }
        claims
    }

    fn earlier(&self, step: &Earlier) -> String {
        let reported = match step {
            Earlier::Line(line) => return line.clone(),
            Earlier::Call { reported, .. } => reported,
        };
        // That a builder returns itself is not worth asserting before the last call.
        let claim =
            self.claim(reported).filter(|it| !matches!(it.sighting.value, Seen::Named { .. }));
        claim.map_or_else(|| format!("{};", reported.actual.java), |claim| claim.line)
    }

    /// The last call, if nothing can be asserted of its result.
    fn bare_call(&self, is_followed: bool) -> String {
        let Last { call, result, is_constructor, .. } = &self.draft.last;
        let is_there = |run: &Vec<Sighting>| run[result.slot].value != Seen::Null;
        if !result.actual.is_primitive() && !is_constructor && self.runs.iter().all(is_there) {
            format!("assertNotNull({});", call.java)
        } else if is_followed {
            format!("{};", call.java)
        } else {
            assertion::of_return(&call.java)
        }
    }

    /// Whether the result is null or an object that the test has already, and so needs no variable.
    fn is_result_known(&self) -> bool {
        let slot = self.draft.last.result.slot;
        self.is_steady(slot) && matches!(self.first(slot).value, Seen::Named { .. } | Seen::Null)
    }

    fn of_result(&self) -> Vec<Claim<'_>> {
        let Last { result, unnamed, parts, parts_show_all, .. } = &self.draft.last;
        if self.is_result_known() {
            return Vec::from_iter(self.claim(unnamed));
        }
        let mut whole = self.claim(result);
        let is_new = |part: &Part| !whole.as_ref().is_some_and(|whole| whole.tells(part));
        let mut claims = self.claims(parts, |part, _| is_new(part));
        if whole.is_some() || claims.iter().any(|(part, _)| part.standing != Standing::LastResort) {
            claims.retain(|(part, _)| part.standing != Standing::LastResort);
        }
        // A format changes more often than a getter does.
        let has_claim = |part: &Part| {
            claims.iter().any(|(_, claim)| claim.java.starts_with(&part.reported.actual.java))
                || claims.iter().any(|(_, claim)| claim.tells(part))
        };
        let mut fields = parts.iter().filter(|part| part.standing == Standing::Field);
        if *parts_show_all && !claims.is_empty() && fields.all(has_claim) {
            whole.take_if(|whole| whole.precision == Precision::Text);
        }
        let fields = claims.iter().filter(|(part, _)| part.standing == Standing::Field).count();
        claims.sort_by_key(|(part, _)| part.standing);
        claims.truncate(if whole.is_some() { FEW } else { SEVERAL.max(fields) });
        whole.into_iter().chain(claims.into_iter().map(|(_, claim)| claim)).collect()
    }

    /// What the call has changed, as the best readings show it: the content and the getters, or
    /// else the text, or else the readings of last resort.
    fn changed<'a>(&'a self, state: &'a State) -> Vec<(&'a Part, Claim<'a>)> {
        let mut claims = self.claims(readings(state), |part, claim| {
            part.before.is_some_and(|before| self.first(before) != claim.sighting)
        });
        let tier = |(part, claim): &(&Part, Claim<'_>)| {
            let is_text = is_whole(state, part) && claim.precision == Precision::Text;
            (part.standing == Standing::LastResort, is_text && claim.sighting.value == Seen::Opaque)
        };
        let best = claims.iter().map(tier).min();
        claims.retain(|each| Some(tier(each)) == best);
        let mut others = 0;
        claims.retain(|(part, _)| {
            others += usize::from(part.standing != Standing::Field);
            part.standing == Standing::Field || others <= SEVERAL
        });
        claims
    }

    /// The readings that the call might have changed, and that `altered` does not tell of.
    fn kept<'a>(
        &'a self,
        state: &'a State,
        altered: &[(&Part, Claim<'_>)],
        changes: &Changes,
    ) -> Vec<Claim<'a>> {
        let claims = self.claims(readings(state), |part, claim| {
            let is_told = altered.iter().any(|(_, it)| it.java == claim.java || it.tells(part));
            let might_have_changed = match part.before {
                Some(before) => {
                    self.first(before) == claim.sighting && changes.contains(&key(state, part))
                }
                None => part.standing != Standing::LastResort,
            };
            state.is_at_stake && might_have_changed && !is_told && can_change(state, part, claim)
        });
        claims.into_iter().take(FEW).map(|(_, claim)| claim).collect()
    }

    fn outcome(&self, of_result: &[Claim<'_>], change: Option<String>) -> Option<String> {
        let Last { call, result, class, is_constructor, .. } = &self.draft.last;
        let Sighting { value, view, .. } = self.first(result.slot);
        let returns = |word: &str| Some(format!("returns{word}"));
        match value {
            Seen::Thrown { class } => Some(format!("throws{}", simple_name(class))),
            _ if result.actual.is_void() => change,
            _ if *is_constructor => (!of_result.is_empty()).then(|| "setsState".to_owned()),
            Seen::Named { number } => {
                let name = self.draft.variables.get(*number);
                let is_receiver = name == call.receiver.as_ref().map(|it| &it.java);
                let word = name.filter(|_| !is_receiver).map(|name| capitalised(name));
                change.or_else(|| returns(word.as_deref().unwrap_or("Itself")))
            }
            _ if of_result.is_empty() && result.actual.is_primitive() => change,
            _ if of_result.is_empty() => change.or_else(|| returns(&result.actual.noun())),
            _ => match of_value(value).filter(|_| self.is_steady(result.slot)) {
                Some(word) if view.is_none() || value.size().is_some() => returns(&word),
                _ if matches!(value, Seen::Text { .. }) => returns("Text"),
                _ => returns(&class.clone().unwrap_or_else(|| result.actual.noun())),
            },
        }
    }

    /// What was seen of the operands before the last call.
    fn circumstances(&self) -> Vec<Circumstance> {
        let mut all = Vec::new();
        for state in &self.draft.last.states {
            let Holder::Operand(operand) = state.holder else { continue };
            for part in readings(state).filter(|part| part.standing != Standing::LastResort) {
                let Some(before) = part.before.filter(|&it| self.is_steady(it)) else { continue };
                let value = &self.first(before).value;
                let known = match value {
                    &Seen::Scalar { bits, .. } if is_whole(state, part) => {
                        matches!(self.first(before).view, Some(View::PathExists | View::FileExists))
                            .then_some(Known::Presence(bits != 0))
                    }
                    _ if is_whole(state, part) => value.size().map(Known::Size),
                    Seen::Scalar { .. } | Seen::Constant { .. } => {
                        of_value(value).map(|word| Known::Reading(camel_case(&part.label), word))
                    }
                    _ => None,
                };
                all.extend(known.map(|known| Circumstance { operand, known }));
            }
        }
        all
    }
}

impl Claim<'_> {
    /// Whether asserting this makes a reading redundant.
    fn tells(&self, part: &Part) -> bool {
        let Some(rest) = part.reported.actual.java.strip_prefix(self.java) else { return false };
        let is_variable = !self.java.contains('.');
        let has_content = self.sighting.value.size().is_some();
        rest.starts_with('.')
            && if is_variable {
                has_content && OF_CONTENT.contains(&&*part.label)
            } else {
                self.precision != Precision::Size
            }
    }
}

fn readings(state: &State) -> impl Iterator<Item = &Part> {
    state.whole.iter().chain(&state.parts)
}

fn is_whole(state: &State, part: &Part) -> bool {
    state.whole.as_ref().is_some_and(|whole| std::ptr::eq(whole, part))
}

/// No call changes an empty array, so an assertion on one could never fail.
fn can_change(state: &State, part: &Part, Claim { sighting, .. }: &Claim<'_>) -> bool {
    let Sighting { view, value, .. } = sighting;
    !(is_whole(state, part) && view.is_none() && value.is_array() && value.size() == Some(0))
}

fn key(state: &State, part: &Part) -> (Holder, String) {
    (state.holder, if is_whole(state, part) { String::new() } else { part.label.clone() })
}

fn change_word(part: &Part, Claim { sighting, .. }: &Claim<'_>) -> String {
    let Sighting { view, value, .. } = sighting;
    let label = view.and_then(View::label).map_or(camel_case(&part.label), capitalised);
    let is_presence = matches!(view, Some(View::PathExists | View::FileExists));
    match of_value(value) {
        Some(word) if is_presence && word == "True" => format!("creates{label}"),
        Some(_) if is_presence => format!("removes{label}"),
        Some(word) if value.size().is_none() => format!("sets{label}To{word}"),
        Some(word) if !value.is_array() => format!("leaves{word}"),
        _ => format!("changes{label}"),
    }
}
