//! Anything with members, seen as a guarded list: members that are each present or absent.

use super::evaluator::Evaluator;
use super::kinds::Kinds;
use super::store::{FALSE, TRUE, UNDEFINED};
use super::val::{Compound, Form, Guards, Val};
use crate::diagnostic::Result;
use crate::model::{Comparison, Fault, Function, Op, Term, TermId, Value};

#[derive(Default)]
pub struct Listing {
    /// Each with the truth that says when it is present.
    pub members: Vec<(TermId, Val)>,
    /// Truths that all hold when the list has a value. There are none if no unknown shaped it.
    pub defined: Vec<TermId>,
}

/// What counts as the members of a map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Keys,
    Values,
}

impl Listing {
    pub fn plain(members: impl IntoIterator<Item = Val>) -> Listing {
        Listing {
            members: members.into_iter().map(|member| (TRUE, member)).collect(),
            defined: Vec::new(),
        }
    }

    /// Whether every member is always there.
    pub fn is_plain(&self) -> bool {
        self.defined
            .iter()
            .chain(self.members.iter().map(|(present, _)| present))
            .all(|&truth| truth == TRUE)
    }
}

impl Evaluator<'_> {
    pub fn list(&mut self, mut listing: Listing) -> Result<Val> {
        listing.members.retain(|(present, _)| *present != FALSE);
        // An empty list that unknowns shaped stays guarded, so that its `min` is no error.
        if listing.is_plain() && (listing.defined.is_empty() || !listing.members.is_empty()) {
            return self.compound(
                Form::List,
                listing.members.into_iter().map(|(_, member)| member).collect(),
            );
        }
        let defined = self.store.all(listing.defined);
        if defined == FALSE {
            return Ok(Val::UNDEFINED);
        }
        let (present, parts) = listing.members.into_iter().unzip();
        self.compound(Form::Guarded(Guards { present, defined }), parts)
    }

    pub fn listing(&mut self, val: &Val, view: View, who: &str) -> Result<Listing> {
        if self.is_never(val, Kinds::CONTAINER) {
            self.excuse(Fault::needs(who, Fault::CONTAINER, self.describe(val))).map_err(
                |error| match self.kinds(val) {
                    Kinds::INT if who == "for" => error.hint("`0..<n` counts from 0 up to n"),
                    _ => error,
                },
            )?;
            return self.listing(&Val::UNDEFINED, view, who);
        }
        let listing = match val {
            Val::Const(Value::Map(map)) if view == View::Values => {
                Listing::plain(map.values().cloned().map(Val::Const))
            }
            Val::Const(value) => {
                Fault::check_length(value.length().unwrap_or(0).into())
                    .map_err(|fault| self.refuse(fault))?;
                Listing::plain(value.members().into_iter().flatten().map(Val::Const))
            }
            Val::Compound(whole) => self.listing_of_parts(whole, view, who)?,
            Val::Term(term) if *term != UNDEFINED => self.listing_of_term(*term, view)?,
            _ => Listing { members: Vec::new(), defined: vec![FALSE] },
        };
        self.spend(listing.members.len())?;
        Ok(listing)
    }

    fn listing_of_parts(&mut self, whole: &Compound, view: View, who: &str) -> Result<Listing> {
        let parts = whole.parts.iter().cloned();
        Ok(match &whole.form {
            Form::Map(keys) | Form::Board(_, keys) if view == View::Keys => {
                Listing::plain(keys.0.iter().cloned().map(Val::Const))
            }
            Form::Guarded(guards) => Listing {
                members: guards.present.iter().copied().zip(parts).collect(),
                defined: vec![guards.defined],
            },
            Form::Pairs(_) => {
                let (mut listing, values) = self.distinct_pairs(whole)?;
                if view == View::Values {
                    listing
                        .members
                        .iter_mut()
                        .zip(values)
                        .for_each(|(member, value)| member.1 = value);
                }
                listing
            }
            Form::Choice(choice) => {
                let (mut members, mut defined, mut choices) = (Vec::new(), Vec::new(), Vec::new());
                let supposing = std::mem::replace(&mut self.supposing, true);
                for (key, part) in choice.keys.0.iter().zip(&whole.parts) {
                    let (chosen, inner) =
                        (self.store.has_value(choice.index, key), self.listing(part, view, who)?);
                    members.extend(
                        inner
                            .members
                            .into_iter()
                            .map(|(present, member)| (self.store.all([chosen, present]), member)),
                    );
                    defined.extend(
                        inner.defined.into_iter().map(|inner| self.store.implies(chosen, inner)),
                    );
                    choices.push(chosen);
                }
                self.supposing = supposing;
                defined.push(if choice.complete {
                    self.store.defined(choice.index)
                } else {
                    self.store.any(choices)
                });
                Listing { members, defined }
            }
            _ => Listing::plain(parts),
        })
    }

    /// The members of an unknown list, tuple, map or text: one for each place that it can have.
    fn listing_of_term(&mut self, mut whole: TermId, view: View) -> Result<Listing> {
        if let Term::Apply(Op::Call(Function::Range { inclusive }), ends) =
            &self.store.model.terms[whole]
        {
            return self.listing_of_range(whole, ends[0], ends[1], *inclusive);
        }
        if self.store.kinds(whole).meets(Kinds::MAP) {
            let outcome = self.store.call(
                if view == View::Keys { Function::Members } else { Function::Values },
                &[whole],
            );
            whole = self.settle(outcome)?;
        }
        let length = self.store.call(Function::Len, &[whole]);
        let length = self.settle(length)?;
        let (shortest, longest) = match self.evident_lengths(whole) {
            Some(lengths) => lengths,
            None => self.extremes(length)?.unwrap_or((0, 0)),
        };
        Fault::check_length(longest as u128).map_err(|fault| self.refuse(fault))?;
        let mut members = Vec::new();
        for k in 0..longest {
            self.spend(1)?;
            let place = self.store.constant(Value::Int(k));
            let present =
                if k < shortest { TRUE } else { self.store.compare(Comparison::Lt, place, length) };
            let member = self.store.call(Function::Index, &[whole, place]);
            members.push((present, self.settle(member).map(|member| self.store.val(member))?));
        }
        Ok(Listing { members, defined: vec![self.store.defined(length)] })
    }

    /// The least and the greatest length of a list, where its form shows them.
    fn evident_lengths(&self, mut list: TermId) -> Option<(i64, i64)> {
        loop {
            let Term::Apply(op, arguments) = &self.store.model.terms[list] else { return None };
            let count = arguments.len() as i64;
            match op {
                Op::Call(Function::MakeList | Function::MakeTuple) => return Some((count, count)),
                Op::Gather => return Some((0, count)),
                Op::If if arguments[2] == UNDEFINED => list = arguments[1],
                Op::Call(
                    Function::Sort | Function::Reverse | Function::Entries | Function::Indices,
                ) => list = arguments[0],
                _ => return None,
            }
        }
    }

    /// The least and the greatest integer that a term can be.
    fn extremes(&mut self, term: TermId) -> Result<Option<(i64, i64)>> {
        let values = self.cases(term)?;
        let integers = || values.iter().filter_map(Value::as_int);
        Ok(integers().min().zip(integers().max()))
    }

    fn listing_of_range(
        &mut self,
        range: TermId,
        first: TermId,
        end: TermId,
        inclusive: bool,
    ) -> Result<Listing> {
        let mut listing = Listing { members: Vec::new(), defined: vec![self.store.defined(range)] };
        let (Some(firsts), Some(ends)) = (self.extremes(first)?, self.extremes(end)?) else {
            return Ok(listing);
        };
        let below = if inclusive { Comparison::Le } else { Comparison::Lt };
        Fault::check_length((i128::from(ends.1) - i128::from(firsts.0)).max(0) as u128)
            .map_err(|fault| self.refuse(fault))?;
        for k in (firsts.0..=ends.1).filter(|k| below.holds(k.cmp(&ends.1))) {
            self.spend(1)?;
            let member = self.store.constant(Value::Int(k));
            let started = if k >= firsts.1 {
                TRUE
            } else {
                self.store.compare(Comparison::Le, first, member)
            };
            let going = if below.holds(k.cmp(&ends.0)) {
                TRUE
            } else {
                self.store.compare(below, member, end)
            };
            listing.members.push((self.store.all([started, going]), Val::Const(Value::Int(k))));
        }
        Ok(listing)
    }
}
