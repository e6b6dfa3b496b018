//! A search from start to end: turns for its lanes, and reports between the turns.
//!
//! No one strategy wins everywhere, so several race, each on the whole problem, and the first to
//! finish gives the answer. Turns are measured in work, never in time, so one thread always does
//! the same thing.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use rayon::ThreadPool;

use super::field::{self, LEAST_SHARE, Runner};
use super::listing::Listing;
use super::plan::Planner;
use super::store::Effort;
use super::walk::{Quota, Rules};
use super::{Budget, Ending, Goal, Observer, Outcome, Progress, Search, State, Stats, Task};

/// The most covers that a thread holds before the observer hears them.
const BATCH: usize = 4096;
/// A race to list covers ends when so many were heard, since it must remember them all.
const MOST_RACED: usize = 512;
/// Learning is for problems with no more covers than this.
const FEW: usize = 64;

/// A state grows with the square of the stack's depth, so it gives up the progress below this.
const DEEPEST_SAVED: usize = 2000;
/// A search that starts in pieces may be one of many parts, which would each pay for the same race.
/// Its opening is so many times longer, and what it does is kept.
const PATIENCE_WITH_PIECES: u64 = 32;

/// The sizes of a race's steps.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The work after which a search has proved long, and how much more for each entry.
    pub opening: u64,
    pub opening_per_entry: u64,
    pub shortest_turn: u64,
    pub longest_turn: u64,
    pub report_every: Duration,
}

const PACE: Pace = Pace {
    opening: 1_000_000,
    opening_per_entry: 30,
    shortest_turn: 250_000,
    longest_turn: 10_000_000,
    report_every: Duration::from_millis(100),
};

pub fn search(search: Search, observer: &mut dyn Observer) -> Outcome {
    search_at(PACE, search, observer)
}

pub fn search_at(pace: Pace, search: Search, observer: &mut dyn Observer) -> Outcome {
    let Search { problem, goal, settings, budget, filter, from } = search;
    let rules = Rules::new(problem, goal, filter, settings.seed);
    from.best.into_iter().for_each(|cover| rules.podium.offer(cover));
    let memo = OnceLock::new();
    let planner = Planner { rules: &rules, settings, memo: &memo };
    let mut opening = Runner::new(planner.opening(), 0);
    opening.start(&from.open);
    let first_stage = pace.opening + pace.opening_per_entry * problem.entry_count() as u64;
    let patience = if from.open.len() > 1 { PATIENCE_WITH_PIECES } else { 1 };
    let mut race = Race {
        planner,
        pace,
        budget,
        tasks: from.open,
        reduced: None,
        runners: vec![opening],
        pool: None,
        listing: Listing::new(from.count, if let Goal::List(most) = goal { most } else { None }),
        stage: 0,
        stage_ends: first_stage * patience,
        retired: Effort::default(),
        reported: Instant::now(),
    };
    let ending = race.run(observer);
    race.outcome(ending, observer.may_resume())
}

struct Race<'a> {
    planner: Planner<'a>,
    pace: Pace,
    budget: Budget<'a>,
    /// What the lanes start from, and the same less its symmetry.
    tasks: Vec<Task>,
    reduced: Option<Vec<Task>>,
    runners: Vec<Runner<'a>>,
    pool: Option<ThreadPool>,
    /// Its count is of the covers listed, or of those counted before the lanes started.
    listing: Listing,
    /// Each stage may spend more on shortcuts than the last.
    stage: usize,
    stage_ends: u64,
    /// The effort of the lanes that were dropped.
    retired: Effort,
    reported: Instant,
}

impl<'a> Race<'a> {
    fn run(&mut self, observer: &mut dyn Observer) -> Ending {
        let goal = self.planner.rules.goal;
        loop {
            if self.leader().lane.is_finished()
                || self.listing.wanted() == 0
                || goal == Goal::Best(0)
            {
                return Ending::Finished;
            }
            if self.budget.is_spent(self.effort().nodes) || self.report(observer).is_break() {
                return Ending::Stopped;
            }
            if self.effort().work >= self.stage_ends {
                self.next_stage();
            } else if self.turn(observer).is_break() && self.listing.wanted() > 0 {
                return Ending::Stopped;
            }
        }
    }

    fn leader(&mut self) -> &mut Runner<'a> {
        let leader = field::leader(&self.runners);
        &mut self.runners[leader]
    }

    fn effort(&self) -> Effort {
        self.runners.iter().fold(self.retired, |sum, runner| sum + runner.lane.effort())
    }

    fn turn(&mut self, observer: &mut dyn Observer) -> ControlFlow<()> {
        let learning = if !self.planner.rules.problem.branch_first.is_empty() {
            // The modeller knows how the search should go.
            LEAST_SHARE..=0.25
        } else if self.listing.wanted() <= FEW {
            1.0..=4.0
        } else {
            LEAST_SHARE..=1.0
        };
        let (next, racing) = (field::next(&self.runners, learning), self.runners.len() > 1);
        if racing && self.runners[next].wants_restart() {
            self.start(next);
        }
        let nodes = self.budget.nodes.map_or(u64::MAX, |most| most - self.effort().nodes);
        let runner = &mut self.runners[next];
        let work = (runner.work() / 8).clamp(self.pace.shortest_turn, self.pace.longest_turn);
        let covers = self.listing.wanted().min(if racing { MOST_RACED / 8 } else { BATCH });
        runner.lane.run(Quota { work, nodes, covers }, self.pool.as_ref());
        field::clock(&mut self.runners, next, !matches!(self.planner.rules.goal, Goal::Best(_)));
        let runner = &mut self.runners[next];
        let flow = self.listing.hear(runner.lane.take_covers(), runner.number, racing, observer);
        if racing && !runner.lane.is_finished() {
            if runner.lane.count() > BigUint::from(FEW) {
                self.retain(|runner| runner.lane.rule.is_some());
            }
            if self.listing.raced() > MOST_RACED {
                let leader = self.leader().number;
                self.retain(|runner| runner.number == leader);
            }
        }
        flow
    }

    fn retain(&mut self, keeps: impl Fn(&Runner) -> bool) {
        let dropped = self.runners.extract_if(.., |runner| !keeps(runner));
        self.retired = dropped.fold(self.retired, |sum, runner| sum + runner.lane.effort());
    }

    /// Starts a lane, or starts it again.
    fn start(&mut self, index: usize) {
        let runner = &mut self.runners[index];
        let reduces = runner.uses_symmetry();
        runner.start(self.reduced.as_ref().filter(|_| reduces).unwrap_or(&self.tasks));
        self.listing.forget(runner.number);
    }

    /// The first new stage brings in the threads and the contenders. Any stage looks for shortcuts,
    /// if the end is far off.
    fn next_stage(&mut self) {
        let work = self.effort().work;
        (self.stage, self.stage_ends) = (self.stage + 1, work.saturating_mul(16));
        let is_first = self.stage == 1;
        if is_first {
            self.pool = self.planner.pool();
        }
        if !self.planner.may_race()
            || !(is_first || self.runners.len() > 1 && self.leader().is_far_off())
        {
            return;
        }
        if is_first && self.listing.has_heard() {
            if self.leader().lane.depth() > DEEPEST_SAVED {
                return;
            }
            self.tasks = self.leader().lane.open(usize::MAX);
        } else if is_first && self.tasks.len() > 1 {
            if self.planner.rules.goal == Goal::Count {
                self.listing.count = self.count(DEEPEST_SAVED);
            }
            self.tasks = self.leader().lane.open(DEEPEST_SAVED);
        }
        let effort = if is_first && self.tasks.len() == 1 { 2 * work } else { work / 4 };
        let Some(prospect) = self.planner.prospect(&self.tasks, effort) else {
            // There is no cover, so any lane may finish at once.
            return self.leader().start(&[]);
        };
        if is_first {
            self.retain(|_| false);
            let lanes = self.planner.contenders(&self.tasks, &prospect.blocked).into_iter();
            self.runners.extend(lanes.enumerate().map(|(number, lane)| Runner::new(lane, number)));
        }
        let is_news = prospect.reduced.is_some() && prospect.reduced != self.reduced;
        if is_news {
            self.reduced = prospect.reduced;
        }
        for index in 0..self.runners.len() {
            if is_first || is_news && self.runners[index].uses_symmetry() {
                self.start(index);
            }
        }
    }

    fn report(&mut self, observer: &mut dyn Observer) -> ControlFlow<()> {
        if self.reported.elapsed() < self.pace.report_every {
            return ControlFlow::Continue(());
        }
        observer.progress(&Progress {
            count: self.count(usize::MAX),
            best_cost: self.planner.rules.podium.least(),
            nodes: self.effort().nodes,
            fraction: self.leader().lane.fraction(),
        });
        if observer.wants_snapshot() {
            observer.snapshot(&self.state(observer.may_resume()))?;
        }
        self.reported = Instant::now();
        ControlFlow::Continue(())
    }

    fn count(&mut self, depth: usize) -> BigUint {
        match self.planner.rules.goal {
            Goal::Count => self.leader().lane.count_above(depth) + &self.listing.count,
            Goal::List(_) => self.listing.count.clone(),
            Goal::Best(_) => self.planner.rules.podium.covers().len().into(),
        }
    }

    fn state(&mut self, with_tasks: bool) -> State {
        let rules = self.planner.rules;
        // Covers that were listed cannot be taken back, as a count can.
        let must_be_whole = !with_tasks || self.listing.has_heard();
        let depth = if must_be_whole { usize::MAX } else { DEEPEST_SAVED };
        let mut open = Vec::new();
        if with_tasks {
            let leader = self.leader();
            let (tasks, number) = (leader.lane.open(depth), leader.number);
            open = self.listing.correct(tasks, number, rules.problem);
        }
        State { count: self.count(depth), best: rules.podium.covers(), open }
    }

    fn outcome(mut self, ending: Ending, may_resume: bool) -> Outcome {
        let threads = self.pool.as_ref().map_or(1, |pool| pool.current_num_threads() + 1);
        let lane = &self.leader().lane;
        let mut details = vec![("engine", lane.store.clone())];
        details.extend(lane.rule.map(|rule| ("branching", rule.name().into())));
        details.push(("memo hits", lane.memo_hits().to_string()));
        if self.runners.len() > 1 {
            let work = self.effort().work as f64;
            let shares = self.runners.iter().map(|runner| {
                let name = runner.lane.rule.map_or(&*runner.lane.store, |rule| rule.name());
                format!("{name} {:.0}%", 100.0 * runner.work() as f64 / work)
            });
            details.push(("shares of work", shares.collect::<Vec<_>>().join(", ")));
        }
        details.push(("threads", threads.to_string()));
        let stats = Stats { nodes: self.effort().nodes, details };
        Outcome { ending, stats, state: self.state(may_resume && ending == Ending::Stopped) }
    }
}
