//! A lane that learns from its dead ends, for problems with very few covers.
//!
//! On a large logic puzzle a tree search meets one local contradiction again and again, under
//! choices that have nothing to do with it. This lane turns each contradiction into a clause, and
//! jumps back to its cause. It has no tree to report on, so all of its job stays open until it has
//! found every cover.

mod agenda;
mod cuts;
mod formula;
mod propagate;
mod solver;
mod trail;

use formula::{Formula, Lit};
use solver::{Solver, Step};

use super::frame::{Frame, Stack};
use super::store::Effort;
use super::walk::{Harvest, Job, Quota, Rules, Walk};
use super::{Decision, Goal};

pub struct Learner<'a> {
    rules: &'a Rules<'a>,
    solver: Option<Solver>,
    stack: Stack,
    harvest: Harvest,
    /// The effort of earlier jobs.
    spent: Effort,
}

impl<'a> Learner<'a> {
    pub fn new(rules: &'a Rules<'a>) -> Self {
        let (harvest, spent) = Default::default();
        Self { rules, solver: None, stack: Stack::new(), harvest, spent }
    }
}

impl Walk for Learner<'_> {
    fn begin(&mut self, job: Job) {
        let mut solver = Solver::new(Formula::new(self.rules.problem), self.rules.seed);
        for decision in &job.task.decisions {
            solver.require(vec![match *decision {
                Decision::Include(option) => Lit::of(option),
                Decision::Exclude(option) => !Lit::of(option),
            }]);
        }
        self.solver = Some(solver);
        self.stack.job = job;
        self.stack.frames.push(Frame::root());
    }

    fn run(&mut self, quota: Quota) {
        let start = self.effort();
        while let Some(solver) = &mut self.solver
            && self.harvest.covers.len() < quota.covers
        {
            match solver.step() {
                Step::Continue => {}
                Step::Exhausted => self.abandon(),
                Step::Satisfied => {
                    let options = self.rules.problem.options();
                    let chosen: Vec<_> =
                        options.filter(|&o| solver.trail.is_true(Lit::of(o))).collect();
                    if let Some(cover) = self.rules.accept(&chosen) {
                        self.harvest.count += &self.stack.job.task.weight;
                        self.harvest
                            .covers
                            .extend((self.rules.goal != Goal::Count).then_some(cover));
                    }
                    solver.block();
                }
            }
            if quota.is_spent(start, self.effort()) {
                break;
            }
        }
    }

    fn abandon(&mut self) {
        self.spent = self.effort();
        self.solver = None;
        self.stack.frames.clear();
    }

    fn stack(&mut self) -> &mut Stack {
        &mut self.stack
    }

    fn harvest(&mut self) -> &mut Harvest {
        &mut self.harvest
    }

    fn is_busy(&self) -> bool {
        self.solver.is_some()
    }

    fn effort(&self) -> Effort {
        self.spent + self.solver.as_ref().map_or(Effort::default(), Solver::effort)
    }

    fn memo_hits(&self) -> u64 {
        0
    }
}
