//! Which stores, rules and shortcuts a search uses, and which of them may be combined.

use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::bits::{Bits, Cpu};
use super::cells::Cells;
use super::estimate::Prober;
use super::guide::{Guide, Rule};
use super::hybrid::{self, Hybrid};
use super::lane::{BoxedWalker, Lane};
use super::layout::Layout;
use super::learn::Learner;
use super::links::Links;
use super::memo::{Memo, Recall};
use super::order::frontier_order;
use super::walk::{Rules, Walker};
use super::{Engine, Goal, Settings, Task, shortcuts};
use crate::problem::{Item, Opt, Problem};

/// The memo's bytes when the machine's memory cannot be told.
const MODEST_MEMORY: u64 = 1 << 30;
/// Each thread has its own stores, so an absurd number of them would only fill the memory.
const MOST_THREADS: usize = 1024;
/// The most entries of a problem that is turned into clauses.
const LEARNABLE: usize = 5_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Links,
    Cells,
    Hybrid,
    Bits,
}

impl Kind {
    /// The store asked for if it can hold the problem, and otherwise the one with cheaper steps.
    pub fn choose(engine: Engine, layout: &Layout) -> Self {
        let fits = Bits::can_hold(layout.usable.len(), layout);
        match engine {
            Engine::Links => Kind::Links,
            Engine::Cells => Kind::Cells,
            Engine::Bits if fits => Kind::Bits,
            Engine::Auto if fits && bits_step(layout) < cells_step(layout) => Kind::Bits,
            _ if layout.bounds.len() <= hybrid::SMALL && Bits::can_hold(hybrid::SMALL, layout) => {
                Kind::Hybrid
            }
            _ => Kind::Cells,
        }
    }
}

/// About the work of one step with bit sets: a look at every needy item, or at those it reaches.
fn bits_step(layout: &Layout) -> f64 {
    let width = layout.usable.len() as f64 / 64.0;
    let needy = layout.sizes.iter().zip(&layout.bounds).filter(|(_, bounds)| bounds.min > 0);
    let looks = needy.map(|(&size, _)| 1.0 + width.min(f64::from(size)) / 8.0);
    match Bits::reach(layout) {
        Some(reach) => {
            width / 3.0 + 3.0 * reach as f64 * looks.clone().sum::<f64>() / looks.count() as f64
        }
        None => width + looks.sum::<f64>(),
    }
}

/// About the work of one step with sparse sets: the hiding of every option that shares an item.
fn cells_step(layout: &Layout) -> f64 {
    let pairs: f64 = layout.sizes.iter().map(|&size| f64::from(size).powi(2)).sum();
    pairs / layout.usable.len().max(1) as f64 * (2.0 + layout.mean_length())
}

/// What the shortcuts have made of a search.
pub struct Prospect {
    /// Options in no cover.
    pub blocked: Vec<Opt>,
    /// Tasks with the same answer as the whole problem, and less to search.
    pub reduced: Option<Vec<Task>>,
}

pub struct Planner<'a> {
    pub rules: &'a Rules<'a>,
    pub settings: &'a Settings,
    pub memo: &'a OnceLock<Memo>,
}

impl<'a> Planner<'a> {
    /// Whether a long search may use more than one strategy, and shortcuts. Dancing links is the
    /// reference, and stays plain.
    pub fn may_race(&self) -> bool {
        self.settings.engine != Engine::Links
    }

    /// The lane that starts at once, and settles most problems alone.
    pub fn opening(&self) -> Lane<'a> {
        let problem = self.rules.problem;
        self.lane(Arc::new(Layout::new(problem, primary_items(problem), &[])), Rule::Fewest, None)
    }

    /// The threads beside the caller's. If they cannot be had, the search is only slower.
    pub fn pool(&self) -> Option<ThreadPool> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let others =
            self.settings.threads.unwrap_or_else(cores).min(MOST_THREADS).checked_sub(1)?;
        (others > 0).then(|| ThreadPoolBuilder::new().num_threads(others).build().ok())?
    }

    /// Looks for shortcuts with about so much work. `None` if there is no cover.
    pub fn prospect(&self, tasks: &[Task], effort: u64) -> Option<Prospect> {
        let Rules { problem, goal, filter, .. } = *self.rules;
        let blocked = shortcuts::blocked_options(problem, effort / 8)?;
        let is_whole = filter.is_none() && tasks == [Task::root()];
        let mut prober = None;
        let judge = &mut |tasks: &[Task], effort| {
            prober
                .get_or_insert_with(|| Prober::new(problem, self.settings))
                .weighted_work(tasks, effort)
        };
        let mut reduced =
            is_whole.then(|| shortcuts::by_symmetry(problem, goal, effort, Some(judge))).flatten();
        if let (Some(tasks), Goal::Count) = (&mut reduced, goal) {
            // The largest come first, and a fair sample predicts the rest better.
            fastrand::Rng::with_seed(0).shuffle(tasks);
        }
        Some(Prospect { blocked, reduced })
    }

    /// The lanes for a search that has proved long: one for each rule, and one that learns.
    pub fn contenders(&self, tasks: &[Task], blocked: &[Opt]) -> Vec<Lane<'a>> {
        let problem = self.rules.problem;
        let given = Arc::new(Layout::new(problem, primary_items(problem), blocked));
        let mut lanes = vec![
            self.lane(given.clone(), Rule::Fewest, self.memo(1)),
            self.lane(given, Rule::Weighted, self.memo(2)),
        ];
        // The frontier pays through the memo alone, and a modeller's order comes before it.
        if let Some(memo) = self.memo(3).filter(|_| problem.branch_first.is_empty()) {
            let swept = Arc::new(Layout::new(problem, frontier_order(problem), blocked));
            lanes.push(self.lane(swept, Rule::Frontier, Some(memo)));
        }
        let is_seeking = !matches!(self.rules.goal, Goal::Best(_));
        if is_seeking
            && self.settings.engine == Engine::Auto
            && tasks.len() == 1
            && problem.entry_count() <= LEARNABLE
        {
            let rules = self.rules;
            let recruit = move || -> BoxedWalker<'a> { Box::new(Learner::new(rules)) };
            let mut lane = Lane::new("clause learning".into(), None, recruit);
            lane.overhead = 100 * problem.entry_count() as u64;
            lanes.push(lane);
        }
        lanes
    }

    /// The memo, with a salt that keeps one lane's keys from another's. There is none where the
    /// past matters: a graph's connections and a cost are no part of a subproblem's key.
    fn memo(&self, salt: u64) -> Option<(&'a Memo, u64)> {
        let Rules { problem, goal, .. } = self.rules;
        let bytes = || self.settings.memory.unwrap_or_else(default_memory);
        (problem.graphs.is_empty() && !matches!(goal, Goal::Best(_)))
            .then(|| (self.memo.get_or_init(|| Memo::new(bytes())), salt))
    }

    fn lane(&self, layout: Arc<Layout>, rule: Rule, memo: Option<(&'a Memo, u64)>) -> Lane<'a> {
        let (rules, cpu) = (self.rules, Cpu::new(self.settings.vector));
        let kind = Kind::choose(self.settings.engine, &layout);
        let store = match kind {
            Kind::Links => "links".into(),
            Kind::Cells => "cells".into(),
            Kind::Hybrid => format!("cells, then bits ({})", cpu.name()),
            Kind::Bits => format!("bits ({})", cpu.name()),
        };
        let recruit = move || -> BoxedWalker<'a> {
            let stake = if rule == Rule::Frontier { 20_000_000 } else { 100_000 };
            let recall = memo.map(|(memo, salt)| Recall::new(memo, salt, stake));
            let guide = || Guide::new(rule, &layout);
            let cells = || Cells::new(layout.clone(), guide(), memo.is_some());
            match kind {
                Kind::Links => Box::new(Walker::new(Links::new(rules.problem, ()), rules, None)),
                Kind::Cells => Box::new(Walker::new(cells(), rules, recall)),
                Kind::Hybrid => {
                    let bits = Bits::empty(layout.clone(), guide(), cpu);
                    Box::new(Walker::new(Hybrid::new(cells(), bits), rules, recall))
                }
                Kind::Bits => {
                    Box::new(Walker::new(Bits::new(layout.clone(), guide(), cpu), rules, recall))
                }
            }
        };
        Lane::new(store, Some(rule), recruit)
    }
}

pub fn primary_items(problem: &Problem) -> impl Iterator<Item = Item> {
    problem.items().take(problem.primary_count())
}

/// A quarter of the machine's memory, or of its container's.
fn default_memory() -> usize {
    let Ok(mut system) = sysinfo::System::new() else { return MODEST_MEMORY as usize };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let total = system.total_memory().min(container);
    let share = if total == 0 { MODEST_MEMORY } else { total / 4 };
    share.try_into().unwrap_or(usize::MAX / 4)
}
