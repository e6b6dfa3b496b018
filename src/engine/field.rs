//! The lanes of a race, and which of them runs next.
//!
//! Each lane's progress predicts the work that it has left. The lane with the least leads. The
//! others get a share of its work, larger the closer they are and never nothing, since a
//! prediction can be wrong by any amount.

use std::ops::RangeInclusive;

use num_traits::ToPrimitive;

use super::Task;
use super::guide::Rule;
use super::lane::Lane;

/// The work that every lane gets before it is judged.
const TRIAL: u64 = 500_000;
/// The shares of the leader's work that another lane gets, at least and at most.
pub const LEAST_SHARE: f64 = 1.0 / 48.0;
const MOST_SHARE: f64 = 1.0 / 4.0;
/// Failure weights start their lane again after so much work, and after each fourfold of it.
const FIRST_RESTART: u64 = 250_000;

/// A lane's work, and the fraction of the search that it had then done.
#[derive(Clone, Copy, Default)]
struct Split {
    work: u64,
    fraction: f64,
}

pub struct Runner<'a> {
    pub lane: Lane<'a>,
    /// Names it for as long as the race lasts.
    pub number: usize,
    /// The lane's work when it last started.
    started: u64,
    now: Split,
    /// Taken whenever the work has doubled. The older is first.
    splits: [Split; 2],
    next_restart: u64,
    /// Whether the memo has let it count more covers than it has visited nodes.
    multiplies: bool,
    /// The covers that it has found.
    covers: f64,
    /// How much further off its end must be than it thinks.
    handicap: f64,
}

impl<'a> Runner<'a> {
    pub fn new(lane: Lane<'a>, number: usize) -> Self {
        let (now, splits) = Default::default();
        Self {
            lane,
            number,
            started: 0,
            now,
            splits,
            next_restart: FIRST_RESTART,
            multiplies: false,
            covers: 0.0,
            handicap: 1.0,
        }
    }

    pub fn start(&mut self, tasks: &[Task]) {
        self.lane.start(tasks);
        (self.covers, self.handicap) = (0.0, 1.0);
        (self.started, self.now, self.splits) = (self.work(), Split::default(), Default::default());
    }

    pub fn work(&self) -> u64 {
        self.lane.effort().work
    }

    /// Symmetric tasks would upset a frontier's order, and would cut learning into short runs.
    pub fn uses_symmetry(&self) -> bool {
        matches!(self.lane.rule, Some(Rule::Fewest | Rule::Weighted))
    }

    /// Takes note of a turn.
    fn clock(&mut self) {
        self.now = Split { work: self.work() - self.started, fraction: self.lane.fraction() };
        if self.now.work >= 2 * self.splits[1].work {
            self.splits = [self.splits[1], self.now];
        }
        self.covers = self.lane.count().to_f64().map_or(1e200, |covers| covers.min(1e200));
        self.multiplies =
            self.lane.rule == Some(Rule::Frontier) && self.covers > self.lane.effort().nodes as f64;
    }

    /// The work left, at a pace between its recent one and that of its whole run.
    pub fn remaining(&self) -> f64 {
        let pace = |since: Split| {
            let gain = (self.now.fraction - since.fraction).max(self.now.fraction / 1e4);
            (self.now.work - since.work + 1) as f64 / gain.max(1e-100)
        };
        self.handicap
            * (1.0 - self.now.fraction).max(1e-3)
            * (pace(Split::default()) * pace(self.splits[0])).sqrt()
    }

    /// Whether it has so far to go that to start again would cost it little.
    pub fn is_far_off(&self) -> bool {
        self.remaining() > 16.0 * self.work() as f64
    }

    /// Whether to start again, so that what the weights have learnt may shape the top of the tree.
    pub fn wants_restart(&mut self) -> bool {
        let is_due = self.lane.rule == Some(Rule::Weighted) && self.work() >= self.next_restart;
        if is_due {
            self.next_restart = 4 * self.work();
        }
        is_due && self.is_far_off()
    }

    /// How much work it deserves for each unit of the leader's.
    fn share(&self, leader: &Runner, learning: &RangeInclusive<f64>) -> f64 {
        if self.lane.rule.is_none() {
            // Learning cannot tell how far it has got. It is for when nothing else is near its end.
            let distance = leader.remaining() / leader.work() as f64;
            return (distance / 64.0).clamp(*learning.start(), *learning.end());
        }
        // A memo that multiplies covers gains pace as it goes, far beyond any prediction.
        let least = if self.multiplies { 1.0 } else { LEAST_SHARE };
        (MOST_SHARE * (leader.remaining() / self.remaining()).min(1.0).powi(2)).max(least)
    }
}

/// Takes note of a lane's turn. `finds_all` says that every lane must find the same covers.
pub fn clock(runners: &mut [Runner], index: usize, finds_all: bool) {
    // So few covers may be a matter of luck.
    const LUCK: f64 = 50.0;
    runners[index].clock();
    let rates = runners.iter().map(|runner| runner.covers / (runner.now.work + 1) as f64);
    let best_rate = if finds_all { rates.fold(0.0, f64::max) } else { 0.0 };
    for runner in runners {
        let behind = (best_rate * runner.now.work as f64 + LUCK) / (runner.covers + LUCK);
        // A fixed order that gets nothing from the memo rarely wins, and it misjudges its progress.
        let is_forgetful = runner.lane.rule == Some(Rule::Frontier)
            && runner.lane.memo_hits() < runner.lane.effort().nodes / 500;
        runner.handicap = behind.max(1.0).sqrt() * if is_forgetful { 4.0 } else { 1.0 };
    }
}

/// The lane that has finished, or else the tree search that seems nearest its end.
pub fn leader(runners: &[Runner]) -> usize {
    let rank = |runner: &Runner| match runner.lane.rule {
        _ if runner.lane.is_finished() => -1.0,
        Some(_) => runner.remaining(),
        None => f64::INFINITY,
    };
    (0..runners.len()).min_by(|&a, &b| rank(&runners[a]).total_cmp(&rank(&runners[b]))).unwrap_or(0)
}

/// The lane furthest behind its share, or else the leader. `learning` bounds the share of
/// the lane that learns.
pub fn next(runners: &[Runner], learning: RangeInclusive<f64>) -> usize {
    let first = leader(runners);
    let lead = &runners[first];
    let lag = |runner: &Runner| {
        if runner.lane.rule.is_some() && runner.now.work < TRIAL {
            return TRIAL as f64 / runner.now.work as f64;
        }
        let due = runner.share(lead, &learning) * lead.work() as f64;
        due / (runner.work() + runner.lane.overhead + 1) as f64
    };
    let lags = runners.iter().enumerate().filter(|&(i, _)| i != first).map(|(i, r)| (i, lag(r)));
    lags.filter(|&(_, lag)| lag > 1.0).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(first, |(i, _)| i)
}
