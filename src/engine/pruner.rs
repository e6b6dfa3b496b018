//! Bounds on cost, as the driver uses them. Each thread has its own pruner.

use super::store::View;
use crate::problem::{Opt, Problem};

pub struct Pruner<'a> {
    problem: &'a Problem,
    live: Vec<Opt>,
    /// Steps taken, of about a nanosecond each.
    pub work: u64,
}

impl<'a> Pruner<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, live: Vec::new(), work: 0 }
    }

    /// Whether a completion of this subproblem might cost less than `limit` in all. If so, it may
    /// add to `useless` live options that are in no such completion.
    pub fn admits(&mut self, view: &dyn View, limit: Option<i128>, useless: &mut Vec<Opt>) -> bool {
        let Some(limit) = limit else { return true };
        let cost = |option: &Opt| i128::from(self.problem.cost(*option));
        self.live.clear();
        view.live(&mut self.live);
        self.work += 4 * self.live.len() as u64;
        let gains: i128 = self.live.iter().map(|option| cost(option).min(0)).sum();
        let floor = view.chosen().iter().map(cost).sum::<i128>() + gains;
        useless.extend(self.live.iter().filter(|option| floor + cost(option) >= limit));
        floor < limit
    }

    /// Puts first the most promising options of the subproblem last admitted.
    pub fn order(&mut self, options: &mut [Opt]) {
        options.sort_by_key(|&option| self.problem.cost(option));
    }
}
