//! The record of origins, gathered by statement of the source.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::diagnostic::quantity;
use crate::lower::{Lowered, Rule, Statement};
use crate::problem::{Item, Opt};
use crate::source::Span;

/// What one rule made of one statement, in all its runs.
#[derive(Default)]
pub struct Made {
    pub primary: Vec<Item>,
    pub secondary: Vec<Item>,
    pub options: Vec<Opt>,
    /// Options made elsewhere that have one of its items.
    pub joined: Vec<Opt>,
    /// How many options it ruled out.
    pub removed: u64,
}

#[derive(Default)]
pub struct Account {
    /// How many times a loop ran the statement.
    pub runs: usize,
    pub rules: IndexMap<Rule, Made>,
}

/// The statements that the compiler acted on, in the order of the source.
pub fn statements(lowered: &Lowered) -> IndexMap<Span, Account> {
    let mut accounts = IndexMap::<Span, Account>::new();
    let mut runs = FxHashSet::default();
    // For each step, the positions of its statement and its rule.
    let mut places = Vec::with_capacity(lowered.steps.len());
    for step in &lowered.steps {
        let entry = accounts.entry(step.statement.site(&lowered.model).span);
        let (statement, account) = (entry.index(), entry.or_default());
        let can_loop =
            matches!(step.statement, Statement::Requirement(_) | Statement::RawOption(_));
        account.runs += usize::from(can_loop && runs.insert(step.statement));
        let entry = account.rules.entry(step.rule);
        places.push((statement, entry.index()));
        entry.or_default().removed += u64::from(step.removed);
    }

    let problem = &lowered.problem;
    for (item, origin) in problem.items().zip(&lowered.items) {
        let (statement, rule) = places[origin.step.index()];
        let made = &mut accounts[statement].rules[rule];
        if problem.is_primary(item) { &mut made.primary } else { &mut made.secondary }.push(item);
    }
    for (option, origin) in problem.options().zip(&lowered.options) {
        let own = places[origin.step.index()];
        accounts[own.0].rules[own.1].options.push(option);
        for entry in problem.option(option) {
            let place = places[lowered.items[entry.item.index()].step.index()];
            let joined = &mut accounts[place.0].rules[place.1].joined;
            if place != own && joined.last() != Some(&option) {
                joined.push(option);
            }
        }
    }
    accounts.sort_unstable_keys();
    accounts
}

impl Made {
    /// `8 primary items, in 64 options made elsewhere`.
    pub fn sizes(&self) -> String {
        let counts = [
            (self.primary.len() as u64, "", "primary item", ""),
            (self.secondary.len() as u64, "", "secondary item", ""),
            (self.options.len() as u64, "", "option", ""),
            (self.joined.len() as u64, "used by ", "other option", ""),
            (self.removed, "", "option", " ruled out"),
        ];
        let parts: Vec<String> = (counts.iter().filter(|(count, ..)| *count > 0))
            .map(|(count, before, noun, after)| format!("{before}{}{after}", quantity(count, noun)))
            .collect();
        if parts.is_empty() {
            "no items or options of its own".to_owned()
        } else {
            parts.join(", ")
        }
    }
}
