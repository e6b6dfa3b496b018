//! Hands each cover to the observer once, though several lanes may find it.

use std::ops::ControlFlow;

use indexmap::IndexMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Cover, Decision, Observer, Task};
use crate::problem::{Bounds, Opt, Problem};

pub struct Listing {
    pub count: BigUint,
    most: Option<u64>,
    has_heard: bool,
    /// Covers heard that some lane may yet find, each with the set of the lanes that have.
    heard: IndexMap<Vec<Opt>, u32>,
    /// Covers found after the observer asked to stop, each with its lane.
    unheard: Vec<(usize, Cover)>,
}

impl Listing {
    pub fn new(count: BigUint, most: Option<u64>) -> Self {
        Self { count, most, has_heard: false, heard: IndexMap::new(), unheard: Vec::new() }
    }

    /// How many more covers may be listed.
    pub fn wanted(&self) -> usize {
        let count = self.count.to_u64().unwrap_or(u64::MAX);
        self.most
            .map_or(usize::MAX, |most| most.saturating_sub(count).try_into().unwrap_or(usize::MAX))
    }

    pub fn has_heard(&self) -> bool {
        self.has_heard
    }

    /// How many covers were heard while lanes raced.
    pub fn raced(&self) -> usize {
        self.heard.len()
    }

    /// Passes on a lane's new covers. While `racing`, other lanes may find them later.
    pub fn hear(
        &mut self,
        covers: Vec<Cover>,
        lane: usize,
        racing: bool,
        observer: &mut dyn Observer,
    ) -> ControlFlow<()> {
        let mut flow = ControlFlow::Continue(());
        for cover in covers {
            if let Some(finders) = self.heard.get_mut(&cover.options) {
                *finders |= 1 << lane;
            } else if flow.is_break() {
                self.unheard.push((lane, cover));
            } else if self.wanted() > 0 {
                self.count += 1u8;
                self.has_heard = true;
                flow = observer.cover(&cover);
                if racing {
                    self.heard.insert(cover.options, 1 << lane);
                }
            }
        }
        flow
    }

    /// Hears that a lane has started again.
    pub fn forget(&mut self, lane: usize) {
        self.heard.values_mut().for_each(|finders| *finders &= !(1 << lane));
    }

    /// Turns a lane's open tasks into tasks for exactly the covers not heard.
    pub fn correct(&self, mut open: Vec<Task>, lane: usize, problem: &Problem) -> Vec<Task> {
        for (cover, _) in self.heard.iter().filter(|(_, finders)| **finders >> lane & 1 == 0) {
            if let Some(index) = open.iter().position(|task| holds(task, cover)) {
                let task = open.remove(index);
                open.splice(index..index, without(task, cover, problem));
            }
        }
        let lone = |cover: &Cover| Task { decisions: pin(&cover.options, problem), ..Task::root() };
        // Another lane's unheard covers are still among this one's tasks.
        let unheard = self.unheard.iter().filter(|(finder, _)| *finder == lane);
        unheard.map(|(_, cover)| lone(cover)).chain(open).collect()
    }
}

fn holds(task: &Task, cover: &[Opt]) -> bool {
    task.decisions.iter().all(|decision| match decision {
        Decision::Include(option) => cover.binary_search(option).is_ok(),
        Decision::Exclude(option) => cover.binary_search(option).is_err(),
    })
}

/// Decisions that no other cover agrees with.
fn pin(cover: &[Opt], problem: &Problem) -> Vec<Decision> {
    let mut decisions: Vec<_> = cover.iter().map(|&option| Decision::Include(option)).collect();
    let is_slack = |bounds: &Bounds| bounds.min < bounds.max;
    if problem.bounds().iter().any(is_slack) {
        let could_join = problem.options().filter(|option| {
            let mut entries = problem.option(*option).iter();
            entries.all(|entry| problem.bounds().get(entry.item.index()).is_none_or(is_slack))
                && cover.binary_search(option).is_err()
        });
        decisions.extend(could_join.map(Decision::Exclude));
    }
    decisions
}

/// Splits a task by the first decision on which a cover differs from this one.
fn without(mut task: Task, cover: &[Opt], problem: &Problem) -> Vec<Task> {
    let mut fresh = pin(cover, problem);
    fresh.retain(|decision| !task.decisions.contains(decision));
    let differ = |decision| {
        let mut other = task.clone();
        other.decisions.push(match decision {
            Decision::Include(option) => Decision::Exclude(option),
            Decision::Exclude(option) => Decision::Include(option),
        });
        task.decisions.push(decision);
        other
    };
    fresh.into_iter().map(differ).collect()
}
