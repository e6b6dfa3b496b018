//! A search from start to end: turns for its lanes, and reports between the turns.
//!
//! No one strategy wins everywhere, so several race, each on the whole problem, and the one that
//! seems nearest its end gets most of the turns. Turns are measured in work, never in time, so one
//! thread always does the same thing.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rayon::ThreadPool;

use super::lane::Lane;
use super::plan::Planner;
use super::walk::{Quota, Rules};
use super::{Budget, Cover, Decision, Ending, Goal, Observer, Outcome, Progress};
use super::{Search, State, Stats, Task};
use crate::problem::Problem;

/// The work after which a search has proved long, beyond a few passes over the problem.
const OPENING: u64 = 1_000_000;
const LONGEST_TURN: u64 = 20_000_000;
/// The most covers that a thread holds before the observer hears them.
const BATCH: usize = 4096;
const REPORT_EVERY: Duration = Duration::from_millis(100);

pub fn search(search: Search, observer: &mut dyn Observer) -> Outcome {
    let Search { problem, goal, settings, budget, filter, from } = search;
    let rules = Rules::new(problem, goal, filter, settings.seed);
    from.best.into_iter().for_each(|cover| rules.podium.offer(cover));
    let memo = OnceLock::new();
    let planner = Planner { rules: &rules, settings, memo: &memo };
    let mut opening = planner.opening();
    opening.start(&from.open);
    let mut race = Race {
        planner,
        budget,
        lanes: vec![opening],
        leader: 0,
        pool: None,
        count: from.count,
        unheard: Vec::new(),
        retired_nodes: 0,
        reported: Instant::now(),
    };
    let ending = race.run(observer);
    race.outcome(ending)
}

struct Race<'a> {
    planner: Planner<'a>,
    budget: Budget<'a>,
    lanes: Vec<Lane<'a>>,
    /// The lane whose state is the search's.
    leader: usize,
    pool: Option<ThreadPool>,
    /// The covers listed, or those counted before the lanes started.
    count: BigUint,
    /// Covers found after the observer asked to stop.
    unheard: Vec<Cover>,
    retired_nodes: u64,
    reported: Instant,
}

impl Race<'_> {
    fn run(&mut self, observer: &mut dyn Observer) -> Ending {
        let rules = self.planner.rules;
        let opening = OPENING + 30 * rules.problem.entry_count() as u64;
        let mut is_long = false;
        loop {
            let finished = self.lanes[self.leader].is_finished();
            if finished || self.wanted() == 0 || rules.goal == Goal::Best(0) {
                return Ending::Finished;
            }
            if self.budget.is_spent(self.nodes()) || self.report(observer).is_break() {
                return Ending::Stopped;
            }
            let work: u64 = self.lanes.iter().map(|lane| lane.effort().work).sum();
            if !is_long && work >= opening {
                is_long = true;
                self.widen();
            }
            let quota = Quota {
                work: (work / 16).clamp(OPENING / 2, LONGEST_TURN),
                nodes: self.budget.nodes.map_or(u64::MAX, |most| most - self.nodes()),
                covers: self.wanted().min(BATCH),
            };
            self.lanes[self.leader].run(quota, self.pool.as_ref());
            if self.list(observer).is_break() && self.wanted() > 0 {
                return Ending::Stopped;
            }
        }
    }

    /// Brings in the threads, and the other strategies.
    fn widen(&mut self) {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.planner.settings.threads.unwrap_or_else(cores);
        if threads > 1 {
            // Without the threads the search is only slower.
            self.pool = rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build().ok();
        }
    }

    /// How many more covers may be listed.
    fn wanted(&self) -> usize {
        let Goal::List(Some(most)) = self.planner.rules.goal else { return usize::MAX };
        let left = most.saturating_sub(self.count.to_u64().unwrap_or(u64::MAX));
        left.try_into().unwrap_or(usize::MAX)
    }

    fn nodes(&self) -> u64 {
        self.retired_nodes + self.lanes.iter().map(|lane| lane.effort().nodes).sum::<u64>()
    }

    /// Hands the leader's new covers to the observer.
    fn list(&mut self, observer: &mut dyn Observer) -> ControlFlow<()> {
        let mut covers = self.lanes[self.leader].take_covers().into_iter();
        for cover in covers.by_ref().take(self.wanted()) {
            self.count += 1u8;
            if observer.cover(&cover).is_break() {
                self.unheard.extend(covers);
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    fn report(&mut self, observer: &mut dyn Observer) -> ControlFlow<()> {
        if self.reported.elapsed() < REPORT_EVERY {
            return ControlFlow::Continue(());
        }
        self.reported = Instant::now();
        observer.progress(&Progress {
            count: self.total(),
            best_cost: self.planner.rules.podium.least(),
            nodes: self.nodes(),
            fraction: self.lanes[self.leader].fraction(),
        });
        if observer.wants_snapshot() {
            observer.snapshot(&self.state(Ending::Stopped))?;
        }
        ControlFlow::Continue(())
    }

    fn total(&mut self) -> BigUint {
        match self.planner.rules.goal {
            Goal::Count => self.lanes[self.leader].count() + &self.count,
            Goal::List(_) => self.count.clone(),
            Goal::Best(_) => self.planner.rules.podium.covers().len().into(),
        }
    }

    fn state(&mut self, ending: Ending) -> State {
        let rules = self.planner.rules;
        let mut open = Vec::new();
        if ending == Ending::Stopped {
            open.extend(self.unheard.iter().map(|cover| task_of(rules.problem, cover)));
            open.extend(self.lanes[self.leader].open());
        }
        State { count: self.total(), best: rules.podium.covers(), open }
    }

    fn outcome(mut self, ending: Ending) -> Outcome {
        let leader = &self.lanes[self.leader];
        let threads = self.pool.as_ref().map_or(1, |pool| pool.current_num_threads() + 1);
        let details = vec![
            ("engine", leader.name.clone()),
            ("threads", threads.to_string()),
            ("memo hits", leader.memo_hits().to_string()),
        ];
        Outcome { ending, stats: Stats { nodes: self.nodes(), details }, state: self.state(ending) }
    }
}

/// The task that holds one cover and no other.
fn task_of(problem: &Problem, cover: &Cover) -> Task {
    let mut decisions: Vec<_> = cover.options.iter().map(|&o| Decision::Include(o)).collect();
    if problem.bounds().iter().any(|bounds| bounds.min < bounds.max) {
        let is_slack = |bounds: &crate::problem::Bounds| bounds.min < bounds.max;
        let could_join = problem.options().filter(|option| {
            let mut entries = problem.option(*option).iter();
            entries.all(|entry| problem.bounds().get(entry.item.index()).is_none_or(is_slack))
                && cover.options.binary_search(option).is_err()
        });
        decisions.extend(could_join.map(Decision::Exclude));
    }
    Task { decisions, ..Task::root() }
}
