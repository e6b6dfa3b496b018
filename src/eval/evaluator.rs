//! The state in which expressions are evaluated, and its budget.
//!
//! An error ends the evaluation, so nothing is unwound on the way out: the stack stays as it was at
//! the fault, and `report` reads the loop values and the calls from it.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Inputs;
use super::calls::Calls;
use super::kinds::Kinds;
use super::loader::Loader;
use super::report::Warnings;
use super::scope::{Local, ModuleId, Scope};
use super::show::Solution;
use super::store::{FALSE, Store, TRUE, UNDEFINED};
use super::val::{Form, Parts, Val};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{BoardId, Cause, Fault, Function, Kind, Op, TermId, Value};
use crate::source::Span;

/// Steps between looks at the clock and the interrupt.
const PATIENCE: u64 = 1 << 16;

/// Steps are weighted so that they bound memory too. This is what a small compound costs.
pub const COMPOUND_STEPS: usize = 8;

/// What is outside the evaluator.
pub enum World<'a> {
    /// The model is being built, from sources and files.
    Building(Loader<'a>),
    /// The model is solved, and each unknown stands for its value.
    Solved(Solution<'a>),
}

pub struct Evaluator<'a> {
    pub store: Store<'a>,
    pub world: World<'a>,
    pub inputs: &'a Inputs,
    pub scopes: Cow<'a, [Scope]>,
    /// The module whose names are in scope.
    pub module: ModuleId,
    pub locals: Vec<Local>,
    pub calls: Calls,
    /// Truths of unknowns, each with whether it holds where evaluation now is.
    pub assumptions: Vec<(TermId, bool)>,
    /// Whether constants may be standing in for unknowns, so that no fault of theirs is an error.
    pub supposing: bool,
    /// The last fault that was let pass as an undefined value.
    pub excused: Option<(Fault, Span)>,
    /// The operation in hand.
    pub at: Span,
    /// The innermost statement in hand, outside functions.
    pub statement: Span,
    pub warnings: Warnings,
    /// The expression of the `require` in hand.
    pub required: Option<Span>,
    /// The last long texts to be indexed, with their characters.
    pub spelled: Vec<(Arc<str>, Vec<char>)>,
    /// What `placed` gave for a board when the model had so many placements.
    pub placed: FxHashMap<(BoardId, usize), Val>,
    next_check: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        store: Store<'a>,
        world: World<'a>,
        inputs: &'a Inputs,
        scopes: &'a [Scope],
    ) -> Self {
        Self {
            supposing: matches!(world, World::Solved(_)),
            store,
            world,
            inputs,
            scopes: Cow::Borrowed(scopes),
            module: ModuleId::ROOT,
            locals: Vec::new(),
            calls: Calls::default(),
            assumptions: Vec::new(),
            excused: None,
            at: Span::default(),
            statement: Span::default(),
            warnings: Warnings::default(),
            required: None,
            spelled: Vec::new(),
            placed: FxHashMap::default(),
            next_check: 0,
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.store.steps = self.store.steps.saturating_add(steps as u64);
        if self.store.steps > self.next_check { self.check_budget() } else { Ok(()) }
    }

    #[cold]
    fn check_budget(&mut self) -> Result<()> {
        let most = self.inputs.limits.steps;
        if self.store.steps > most {
            return Err(self.over_limit(
                format!("evaluation takes more than the limit of {most} steps"),
                "--max-steps",
            ));
        }
        if self.inputs.stopped() {
            return Err(
                Diagnostic::error("evaluation was stopped before it finished").at(self.statement)
            );
        }
        self.next_check = most.min(self.store.steps.saturating_add(PATIENCE));
        Ok(())
    }

    pub fn over_limit(&self, message: String, flag: &str) -> Diagnostic {
        Diagnostic::error(message)
            .at(self.statement)
            .hint(format!("if that is intended, raise the limit with `{flag}`"))
    }

    /// An error in the operation in hand.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.at)
    }

    pub fn refuse(&self, fault: Fault) -> Diagnostic {
        self.error(fault.to_string())
    }

    /// Lets a fault pass as an undefined value where unknowns have a say in it.
    pub fn excuse(&mut self, fault: Fault) -> Result<Val> {
        match &fault {
            Fault::Undefined(_) if self.supposing => {}
            Fault::Undefined(Cause::Value(why)) if !self.assumptions.is_empty() => {
                self.warn(self.at, || {
                    Diagnostic::warning(why)
                        .hint("wherever unknowns lead here, the nearest truth is false")
                });
            }
            _ => return Err(self.refuse(fault)),
        }
        self.excused = Some((fault, self.at));
        Ok(Val::UNDEFINED)
    }

    /// The term, or an undefined one if the fault can be excused.
    pub fn settle(&mut self, outcome: Result<TermId, Fault>) -> Result<TermId> {
        outcome.or_else(|fault| self.excuse(fault).map(|_| UNDEFINED))
    }

    pub fn compound(&mut self, form: Form, parts: Parts) -> Result<Val> {
        self.spend(COMPOUND_STEPS + parts.len())?;
        Fault::check_length(parts.len() as u128)
            .and_then(|()| Val::new(form, parts))
            .map_err(|fault| self.refuse(fault))
    }

    /// The kinds that it can have. What is not data counts as having none.
    pub fn kinds(&self, val: &Val) -> Kinds {
        match val {
            Val::Const(value) => value.kind().into(),
            Val::Term(term) => self.store.kinds(*term),
            Val::Compound(whole) => match whole.form {
                Form::Tuple => Kind::Tuple.into(),
                Form::List | Form::Guarded(_) => Kinds::LIST,
                Form::Record(_) => Kind::Record.into(),
                Form::Map(_) | Form::Board(..) | Form::Pairs(_) => Kinds::MAP,
                Form::Choice(_) => whole.parts.iter().map(|part| self.kinds(part)).collect(),
            },
            _ => Kinds::default(),
        }
    }

    /// What it is, for messages.
    pub fn describe(&self, val: &Val) -> String {
        match val {
            Val::Primary(_) => "a primary item".into(),
            Val::Function(_) | Val::Builtin(_) => "a function".into(),
            Val::Module(_) => "a module".into(),
            _ if matches!(val.form(), Some(Form::Board(..))) => "a board".into(),
            _ => self.kinds(val).to_string(),
        }
    }

    /// Whether no value that it can have is of a wanted kind.
    pub fn is_never(&self, val: &Val, wanted: Kinds) -> bool {
        !(val.is_scalar() || val.compound().is_some()) || self.kinds(val).rules_out(wanted)
    }

    /// The one term that stands for a whole value.
    pub fn term(&mut self, val: &Val) -> Result<TermId> {
        let whole = match val {
            Val::Const(value) => return Ok(self.store.constant(value.clone())),
            Val::Term(term) => return Ok(*term),
            Val::Compound(whole) => whole,
            _ => return Err(self.error(format!("{} is not a value", self.describe(val)))),
        };
        self.spend(whole.parts.len())?;
        let parts = whole.parts.iter().map(|part| self.term(part)).collect::<Result<Vec<_>>>()?;
        let store = &mut self.store;
        let gather = |store: &mut Store, present: &[TermId], members: Vec<TermId>| {
            store.aggregate(Op::Gather, &present.iter().copied().zip(members).collect::<Vec<_>>())
        };
        let outcome = match &whole.form {
            Form::Tuple => store.call(Function::MakeTuple, &parts),
            Form::List => store.call(Function::MakeList, &parts),
            Form::Record(names) => store.call(Function::MakeRecord(names.clone()), &parts),
            Form::Choice(choice) => Ok(store.select(choice, parts)),
            Form::Guarded(guards) => gather(store, &guards.present, parts)
                .map(|list| store.either(guards.defined, list, UNDEFINED)),
            Form::Map(keys) | Form::Board(_, keys) => {
                let pair = |(key, part): (&Value, TermId)| {
                    let key = store.constant(key.clone());
                    store.call(Function::MakeTuple, &[key, part])
                };
                let pairs = keys.0.iter().zip(parts).map(pair).collect::<Result<Vec<_>, _>>();
                pairs
                    .and_then(|pairs| store.call(Function::MakeList, &pairs))
                    .and_then(|list| store.call(Function::MakeMap, &[list]))
            }
            Form::Pairs(guards) => {
                let pairs = parts
                    .chunks(2)
                    .map(|pair| store.call(Function::MakeTuple, pair))
                    .collect::<Result<_, _>>();
                let list = pairs.and_then(|pairs| gather(store, &guards.present, pairs));
                list.and_then(|list| store.call(Function::MakeMap, &[list]))
                    .map(|map| store.either(guards.defined, map, UNDEFINED))
            }
        };
        self.settle(outcome)
    }

    /// A value in a place that needs a truth: `TRUE`, `FALSE`, or a term of unknowns.
    pub fn truth(&mut self, val: &Val, who: &str) -> Result<TermId> {
        match val {
            Val::Const(Value::Bool(truth)) => Ok(if *truth { TRUE } else { FALSE }),
            _ if self.is_never(val, Kinds::BOOL) => {
                let hint =
                    match self.is_never(val, Kinds::CONTAINER) || self.kinds(val) == Kinds::TEXT {
                        true => "compare it with something",
                        false => "`all(...)` and `any(...)` turn many truths into one",
                    };
                self.excuse(Fault::needs(who, "a truth", self.describe(val)))
                    .map(|_| FALSE)
                    .map_err(|error| error.hint(hint))
            }
            _ => self.term(val).map(|term| if term == UNDEFINED { FALSE } else { term }),
        }
    }

    /// The truth that all the assumptions from a position on are right.
    pub fn assumed_since(&mut self, first: usize) -> TermId {
        if first == self.assumptions.len() {
            return TRUE;
        }
        let each = self.assumptions[first..]
            .iter()
            .map(|&(truth, holds)| if holds { truth } else { self.store.not(truth) });
        let truths: Vec<_> = each.collect();
        self.store.steps += truths.len() as u64;
        self.store.all(truths)
    }
}
