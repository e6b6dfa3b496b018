//! What a search is asked, and what it answers.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use num_bigint::BigUint;

use crate::problem::{Opt, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Count,
    /// Hand covers to the observer as they are found: all, or at most so many.
    List(Option<u64>),
    /// Find so many covers of least cost.
    Best(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Chosen from the problem's structure.
    #[default]
    Auto,
    Links,
    Cells,
    Bits,
}

/// The widest instructions that the bit sets may use. The machine may have fewer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vector {
    Baseline,
    Avx2,
    #[default]
    Avx512,
}

/// How to search. None of it changes a count or a best cost.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub engine: Engine,
    pub vector: Vector,
    /// All cores by default.
    pub threads: Option<usize>,
    /// Try options in a random order.
    pub seed: Option<u64>,
    /// Bytes for the memo; a safe share of the machine by default.
    pub memory: Option<usize>,
}

/// When to give up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget<'a> {
    pub deadline: Option<Instant>,
    pub nodes: Option<u64>,
    pub interrupt: Option<&'a AtomicBool>,
}

impl Budget<'_> {
    /// Whether to give up, after so many nodes.
    pub fn is_spent(&self, nodes: u64) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.nodes.is_some_and(|most| nodes >= most)
            || self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Include(Opt),
    Exclude(Opt),
}

/// The covers that agree with some decisions. It means the same to every engine and release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub decisions: Vec<Decision>,
    /// How many covers each one stands for. It is 1 except in a count that uses symmetry.
    pub weight: BigUint,
}

impl Task {
    /// The whole problem.
    pub fn root() -> Self {
        Self { decisions: Vec::new(), weight: 1u8.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cover {
    pub cost: i128,
    /// In increasing order.
    pub options: Vec<Opt>,
}

/// What is known, and what is left to do. A search may start from any state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// Covers counted or listed so far.
    pub count: BigUint,
    /// For [`Goal::Best`], the cheapest covers so far, cheapest first.
    pub best: Vec<Cover>,
    /// Disjoint tasks that hold every cover not yet accounted for.
    pub open: Vec<Task>,
}

impl State {
    pub fn start(open: Vec<Task>) -> Self {
        Self { count: BigUint::ZERO, best: Vec::new(), open }
    }
}

/// Decides whether a finished cover counts. It is called from the worker threads.
pub type Filter<'a> = &'a (dyn Fn(&[Opt]) -> bool + Sync);

pub struct Search<'a> {
    pub problem: &'a Problem,
    pub goal: Goal,
    pub settings: &'a Settings,
    pub budget: Budget<'a>,
    pub filter: Option<Filter<'a>>,
    pub from: State,
}

#[derive(Clone, Debug)]
pub struct Progress {
    pub count: BigUint,
    pub best_cost: Option<i128>,
    pub nodes: u64,
    /// An estimate, from 0 to 1.
    pub fraction: f64,
}

/// Hears from a search, always on the thread that started it.
pub trait Observer {
    /// A cover of [`Goal::List`].
    fn cover(&mut self, _cover: &Cover) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Called several times a second.
    fn progress(&mut self, _progress: &Progress) {}

    /// Asked as often as `progress` is called.
    fn wants_snapshot(&mut self) -> bool {
        false
    }

    /// A state that accounts for exactly the covers heard so far.
    fn snapshot(&mut self, _state: &State) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Whether states need their open tasks, which are costly for a very deep search.
    fn may_resume(&self) -> bool {
        true
    }
}

impl Observer for () {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The goal was met, or everything was searched.
    Finished,
    /// The budget ran out, or the observer asked to stop.
    Stopped,
}

/// Measures of work that do not depend on the machine, and how the search was made.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub nodes: u64,
    /// Further lines for `--stats`, such as the store and the memo's hits.
    pub details: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub state: State,
    pub stats: Stats,
}
