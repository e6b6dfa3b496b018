//! The driver: one thread's depth-first walk of a task, over any store.
//!
//! It keeps its own stack, so it can rest after any step and go on later, and depth costs nothing.

use num_bigint::BigUint;

use super::connect::Connectivity;
use super::costs::Pruner;
pub use super::frame::Job;
use super::frame::{Frame, Rest, Stack};
use super::memo::Recall;
use super::podium::Podium;
use super::store::{Effort, Node, Store};
use super::tally::Tally;
use super::{Cover, Decision, Filter, Goal};
use crate::problem::{Opt, Problem};

/// What all the walkers of a search share.
pub struct Rules<'a> {
    pub problem: &'a Problem,
    pub goal: Goal,
    pub filter: Option<Filter<'a>>,
    pub seed: Option<u64>,
    pub podium: Podium,
}

impl<'a> Rules<'a> {
    pub fn new(
        problem: &'a Problem,
        goal: Goal,
        filter: Option<Filter<'a>>,
        seed: Option<u64>,
    ) -> Self {
        let places = if let Goal::Best(places) = goal { places } else { 0 };
        Self { problem, goal, filter, seed, podium: Podium::new(places) }
    }

    /// Whether covers need only be counted, not seen.
    pub fn only_counts(&self) -> bool {
        self.goal == Goal::Count && self.filter.is_none() && self.problem.graphs.is_empty()
    }

    /// The cover with these options, unless the filter rejects it.
    pub fn accept(&self, options: &[Opt]) -> Option<Cover> {
        let mut options = options.to_vec();
        options.sort_unstable();
        let cost = options.iter().map(|&option| i128::from(self.problem.cost(option))).sum();
        self.filter.is_none_or(|keeps| keeps(&options)).then_some(Cover { cost, options })
    }
}

/// How much more a walker may do before it rests.
#[derive(Clone, Copy)]
pub struct Quota {
    pub work: u64,
    pub nodes: u64,
    /// How many listed covers it may hold.
    pub covers: usize,
}

impl Quota {
    pub fn work(work: u64) -> Self {
        Self { work, nodes: u64::MAX, covers: usize::MAX }
    }

    #[inline]
    pub fn is_spent(&self, start: Effort, now: Effort) -> bool {
        now.work - start.work >= self.work || now.nodes - start.nodes >= self.nodes
    }
}

/// What a walker has to show.
#[derive(Default)]
pub struct Harvest {
    /// The weighted count of its finished jobs, and their share of the search.
    pub count: BigUint,
    pub share: f64,
    /// Covers to be listed.
    pub covers: Vec<Cover>,
}

/// A walker, whatever its store.
pub trait Walk {
    /// Takes up a job. It must not be busy.
    fn begin(&mut self, job: Job);
    /// Walks until the job is done or the quota is spent.
    fn run(&mut self, quota: Quota);
    /// Drops the job, but keeps what the store has learnt.
    fn abandon(&mut self);
    fn stack(&mut self) -> &mut Stack;
    fn harvest(&mut self) -> &mut Harvest;
    fn is_busy(&self) -> bool;
    fn effort(&self) -> Effort;
    fn memo_hits(&self) -> u64;
}

pub struct Walker<'a, S> {
    pub store: S,
    rules: &'a Rules<'a>,
    stack: Stack,
    /// The store's levels that hold the job's decisions.
    replayed: usize,
    harvest: Harvest,
    recall: Option<Recall<'a>>,
    connectivity: Option<Connectivity<'a>>,
    pruner: Option<Pruner<'a>>,
    /// The podium's limit when last read.
    limit: Option<i128>,
    useless: Vec<Opt>,
    random: Option<fastrand::Rng>,
    only_counts: bool,
    /// Work done outside the store, the memo and the pruner.
    work: u64,
}

impl<'a, S: Store> Walker<'a, S> {
    pub fn new(store: S, rules: &'a Rules<'a>, recall: Option<Recall<'a>>) -> Self {
        Self {
            store,
            rules,
            stack: Stack::new(),
            replayed: 0,
            harvest: Harvest::default(),
            recall,
            connectivity: Connectivity::new(rules.problem),
            pruner: matches!(rules.goal, Goal::Best(_)).then(|| Pruner::new(rules.problem)),
            limit: None,
            useless: Vec::new(),
            random: rules.seed.map(fastrand::Rng::with_seed),
            only_counts: rules.only_counts(),
            work: 0,
        }
    }

    fn top(&mut self) -> &mut Frame {
        self.stack.frames.last_mut().expect("a frame")
    }

    /// Takes the next branch of the deepest frame, or leaves the frame.
    #[inline]
    fn step(&mut self) {
        let Some(frame) = self.stack.frames.last_mut() else { return };
        if !frame.has_branches() {
            return self.leave();
        }
        if frame.next < frame.end {
            self.store.descend(Some(self.stack.options[frame.next]));
            frame.next += 1;
        } else {
            frame.rest = Rest::Taken;
            self.store.descend(None);
            if let Node::Either { .. } = frame.node {
                self.stack.options[frame.start..frame.end]
                    .iter()
                    .for_each(|&o| self.store.exclude(o));
            }
        }
        let start = self.stack.options.len();
        if let Some(count) = self.visit(start) {
            self.stack.options.truncate(start);
            self.top().count.add(count);
            self.store.ascend();
        }
    }

    /// Returns the count of the node just reached, or else gives it a frame.
    #[inline]
    fn visit(&mut self, start: usize) -> Option<Tally> {
        let node = self.examine(start);
        match node {
            Node::Dead => return Some(Tally::default()),
            Node::Solved => return Some(u128::from(self.only_counts || self.report()).into()),
            _ => {}
        }
        let mut entry = None;
        if let Some(recall) = &mut self.recall {
            let (depth, before) = (self.store.chosen().len(), self.store.effort().work);
            if recall.pays(depth, before)
                && let Some(key) = self.store.fingerprint()
            {
                if let Some(count) = recall.get(depth, key, self.store.effort().work - before) {
                    return Some(count);
                }
                entry = Some((key, before + recall.work));
            }
        }
        let options = &mut self.stack.options;
        if let Some(random) = &mut self.random {
            random.shuffle(&mut options[start..]);
        }
        if let Some(pruner) = &mut self.pruner {
            pruner.order(&mut options[start..]);
        }
        if let Node::Either { .. } = node {
            options.truncate(start + 1);
        }
        self.store.open(node);
        self.stack.frames.push(Frame::new(node, start, options.len(), entry));
        None
    }

    /// The store's choice, once the pruners have had their say.
    #[inline]
    fn examine(&mut self, start: usize) -> Node {
        let mut node = self.store.choose(&mut self.stack.options);
        if let Some(pruner) = &mut self.pruner
            && !matches!(node, Node::Dead | Node::Solved)
        {
            self.useless.clear();
            if !pruner.admits(&self.store, self.stack.frames.len(), self.limit, &mut self.useless) {
                return Node::Dead;
            }
            if !self.useless.is_empty() {
                self.useless.iter().for_each(|&option| self.store.exclude(option));
                self.stack.options.truncate(start);
                node = self.store.choose(&mut self.stack.options);
            }
        }
        if let Some(connectivity) = &mut self.connectivity
            && node != Node::Dead
        {
            self.work += connectivity.work;
            if !connectivity.is_possible(&self.store) {
                return Node::Dead;
            }
        }
        node
    }

    /// Hands on the chosen options, and says whether they count.
    fn report(&mut self) -> bool {
        self.work += 50 + 10 * self.store.chosen().len() as u64;
        let Some(cover) = self.rules.accept(self.store.chosen()) else {
            self.top().partial = true;
            return false;
        };
        self.store.accepted();
        match self.rules.goal {
            Goal::Count => {}
            Goal::List(_) => self.harvest.covers.push(cover),
            Goal::Best(_) if self.limit.is_some_and(|limit| cover.cost >= limit) => {}
            Goal::Best(_) => {
                self.rules.podium.offer(cover);
                self.limit = self.rules.podium.limit();
            }
        }
        true
    }

    /// Notes a subproblem's count. When covers must be seen, only a dead end is of use.
    #[inline]
    fn remember(&mut self, entry: Option<(u128, u64)>, count: &Tally) {
        if let (Some((key, before)), Some(recall)) = (entry, &self.recall)
            && (self.only_counts || count.as_small() == Some(0))
        {
            recall.put(key, count, self.store.effort().work + recall.work - before);
        }
    }

    #[inline]
    fn leave(&mut self) {
        let frame = self.stack.frames.pop().expect("a frame");
        self.stack.options.truncate(frame.start);
        self.remember(frame.entry.filter(|_| !frame.partial), &frame.count);
        if let Some(parent) = self.stack.frames.last_mut() {
            parent.count.add(frame.count);
            parent.partial |= frame.partial;
            self.store.ascend();
        } else {
            self.harvest.count += frame.count.to_big() * &self.stack.job.task.weight;
            self.harvest.share += self.stack.job.share - self.stack.given;
            self.abandon();
        }
    }

    /// Makes a decision, unless it contradicts the earlier ones.
    fn replay(&mut self, decision: Decision) -> bool {
        match decision {
            Decision::Include(option) if self.store.is_live(option) => {
                self.store.descend(Some(option));
                self.replayed += 1;
                true
            }
            Decision::Exclude(option) if self.store.is_live(option) => {
                self.store.exclude(option);
                true
            }
            Decision::Include(option) => self.store.chosen().contains(&option),
            Decision::Exclude(option) => !self.store.chosen().contains(&option),
        }
    }
}

impl<S: Store> Walk for Walker<'_, S> {
    fn begin(&mut self, job: Job) {
        self.store.descend(None);
        self.replayed = 1;
        self.work += 200 + 5 * job.task.decisions.len() as u64;
        let mut root = Frame::root();
        if !job.task.decisions.iter().all(|&decision| self.replay(decision)) {
            root.rest = Rest::Absent;
        }
        self.stack.frames.push(root);
        (self.stack.job, self.stack.given) = (job, 0.0);
        self.limit = self.rules.podium.limit();
        self.step();
    }

    fn run(&mut self, quota: Quota) {
        self.limit = self.rules.podium.limit();
        let start = self.effort();
        while self.is_busy() && self.harvest.covers.len() < quota.covers {
            self.step();
            if quota.is_spent(start, self.effort()) {
                break;
            }
        }
    }

    fn abandon(&mut self) {
        let levels = self.stack.frames.len().saturating_sub(1) + std::mem::take(&mut self.replayed);
        (0..levels).for_each(|_| self.store.ascend());
        self.stack.frames.clear();
        self.stack.options.clear();
    }

    fn stack(&mut self) -> &mut Stack {
        &mut self.stack
    }

    fn harvest(&mut self) -> &mut Harvest {
        &mut self.harvest
    }

    fn is_busy(&self) -> bool {
        !self.stack.frames.is_empty()
    }

    #[inline]
    fn effort(&self) -> Effort {
        let Effort { nodes, work } = self.store.effort();
        let memo = self.recall.as_ref().map_or(0, |recall| recall.work);
        let pruner = self.pruner.as_ref().map_or(0, Pruner::work);
        Effort { nodes, work: work + memo + pruner + self.work }
    }

    fn memo_hits(&self) -> u64 {
        self.recall.as_ref().map_or(0, |recall| recall.hits)
    }
}
