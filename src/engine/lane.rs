//! One strategy's attempt at the whole search, on one thread or many.
//!
//! A lane runs in turns. Within a turn, a walker that runs out of work is given the shallowest
//! untried branches of a busy one. Between turns every walker rests, so the lane's state is exact.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard};

use num_bigint::BigUint;
use rayon::ThreadPool;
use rustc_hash::FxHashMap;

use super::guide::Rule;
use super::store::Effort;
use super::walk::{Harvest, Job, Quota, Walk};
use super::{Cover, Decision, Task};

/// The work between two looks at the other threads.
const POLL: u64 = 30_000;

pub type BoxedWalker<'a> = Box<dyn Walk + Send + 'a>;

pub struct Lane<'a> {
    /// The name of its store.
    pub store: String,
    /// None for a lane that is not a tree search, and so cannot share its work among threads.
    pub rule: Option<Rule>,
    /// The work of setting it up, which is put off until its first turn.
    pub overhead: u64,
    recruit: Box<dyn Fn() -> BoxedWalker<'a> + 'a>,
    walkers: Vec<BoxedWalker<'a>>,
    /// The next job is last.
    jobs: Vec<Job>,
}

impl<'a> Lane<'a> {
    pub fn new(
        store: String,
        rule: Option<Rule>,
        recruit: impl Fn() -> BoxedWalker<'a> + 'a,
    ) -> Self {
        Self {
            store,
            rule,
            overhead: 0,
            walkers: Vec::new(),
            recruit: Box::new(recruit),
            jobs: Vec::new(),
        }
    }

    /// Forgets all progress, and takes on these tasks.
    pub fn start(&mut self, tasks: &[Task]) {
        for walker in &mut self.walkers {
            walker.abandon();
            *walker.harvest() = Harvest::default();
        }
        // A task that includes fewer options is most often far larger, so each depth gets a like
        // share, however many tasks lie there.
        let depth = |task: &Task| {
            task.decisions
                .iter()
                .filter(|decision| matches!(decision, Decision::Include(_)))
                .count()
        };
        let mut peers = FxHashMap::<usize, usize>::default();
        tasks.iter().for_each(|task| *peers.entry(depth(task)).or_default() += 1);
        let share = |task| 1.0 / (peers.len() * peers[&depth(task)]) as f64;
        self.jobs =
            tasks.iter().rev().map(|task| Job { task: task.clone(), share: share(task) }).collect();
    }

    /// Runs until the lane is finished, or some thread has spent the quota.
    pub fn run(&mut self, quota: Quota, pool: Option<&ThreadPool>) {
        let pool = pool.filter(|_| self.rule.is_some());
        let threads = pool.map_or(1, |pool| pool.current_num_threads() + 1);
        while self.walkers.len() < threads {
            self.walkers.push((self.recruit)());
        }
        let turn = Turn {
            quota: Quota { nodes: quota.nodes.div_ceil(threads as u64), ..quota },
            jobs: Mutex::new(std::mem::take(&mut self.jobs)),
            threads,
            hungry: AtomicUsize::new(0),
            over: AtomicBool::new(false),
            news: Condvar::new(),
        };
        let (first, others) = self.walkers.split_first_mut().expect("a walker");
        match pool {
            None => turn.work(first.as_mut()),
            Some(pool) => pool.in_place_scope(|scope| {
                for walker in others {
                    scope.spawn(|_| turn.work(walker.as_mut()));
                }
                turn.work(first.as_mut());
            }),
        }
        self.jobs = std::mem::take(&mut turn.jobs());
    }

    pub fn is_finished(&self) -> bool {
        self.jobs.is_empty() && !self.walkers.iter().any(|walker| walker.is_busy())
    }

    pub fn effort(&self) -> Effort {
        self.walkers.iter().map(|walker| walker.effort()).fold(Effort::default(), |a, b| a + b)
    }

    pub fn memo_hits(&self) -> u64 {
        self.walkers.iter().map(|walker| walker.memo_hits()).sum()
    }

    /// The covers found so far, weighted.
    pub fn count(&mut self) -> BigUint {
        self.count_above(usize::MAX)
    }

    /// The same, less what was counted under the branches that `open(depth)` leaves whole.
    pub fn count_above(&mut self, depth: usize) -> BigUint {
        self.walkers.iter_mut().map(|w| w.stack().count(depth) + &w.harvest().count).sum()
    }

    pub fn depth(&mut self) -> usize {
        self.walkers.iter_mut().map(|walker| walker.stack().frames.len()).max().unwrap_or(0)
    }

    /// An estimate of how much is done, from 0 to 1.
    pub fn fraction(&mut self) -> f64 {
        let done: f64 = self.walkers.iter_mut().map(|w| w.stack().done() + w.harvest().share).sum();
        done.clamp(0.0, 1.0)
    }

    pub fn take_covers(&mut self) -> Vec<Cover> {
        self.walkers.iter_mut().flat_map(|w| std::mem::take(&mut w.harvest().covers)).collect()
    }

    /// What is left to do, in the order in which one thread would do it. Branches below so many
    /// levels are left whole, as if they were not begun.
    pub fn open(&mut self, depth: usize) -> Vec<Task> {
        let mut jobs = self.jobs.clone();
        self.walkers.iter_mut().for_each(|walker| jobs.extend(walker.stack().waiting(depth)));
        jobs.into_iter().rev().map(|job| job.task).collect()
    }
}

/// What the threads share during a turn.
struct Turn {
    quota: Quota,
    jobs: Mutex<Vec<Job>>,
    threads: usize,
    /// Threads waiting for a job. It and `over` change only under the lock.
    hungry: AtomicUsize,
    over: AtomicBool,
    news: Condvar,
}

/// Ends the turn for all when one thread leaves it, even by a panic.
struct Whistle<'a>(&'a Turn);

impl Drop for Whistle<'_> {
    fn drop(&mut self) {
        let _jobs = self.0.jobs.lock();
        self.0.over.store(true, Relaxed);
        self.0.news.notify_all();
    }
}

impl Turn {
    fn jobs(&self) -> MutexGuard<'_, Vec<Job>> {
        self.jobs.lock().expect("no thread panics")
    }

    fn work(&self, walker: &mut dyn Walk) {
        let _whistle = Whistle(self);
        let start = walker.effort();
        // A job is not split until it has repaid the cost of handing it over.
        let mut ripe = start.work;
        while !self.over.load(Relaxed) && walker.harvest().covers.len() < self.quota.covers {
            let now = walker.effort();
            let work = self.quota.work.saturating_sub(now.work - start.work);
            let nodes = self.quota.nodes.saturating_sub(now.nodes - start.nodes);
            if work == 0 || nodes == 0 {
                return;
            }
            if !walker.is_busy() {
                let Some(job) = self.next_job() else { return };
                walker.begin(job);
                ripe = now.work + 4 * (walker.effort().work - now.work);
            } else if self.hungry.load(Relaxed) > 0 && now.work >= ripe {
                self.feed(walker);
            }
            // Options that only restore a job do not use up the nodes, so a turn always gains.
            walker.run(Quota { work: work.min(POLL), nodes, ..self.quota });
        }
    }

    /// Waits for a job, until the turn is over or no thread has any.
    fn next_job(&self) -> Option<Job> {
        let mut jobs = self.jobs();
        let last = self.hungry.fetch_add(1, Relaxed) + 1 == self.threads;
        while jobs.is_empty() && !last && !self.over.load(Relaxed) {
            jobs = self.news.wait(jobs).expect("no thread panics");
        }
        self.hungry.fetch_sub(1, Relaxed);
        jobs.pop()
    }

    fn feed(&self, walker: &mut dyn Walk) {
        let mut jobs = self.jobs();
        if jobs.len() < self.hungry.load(Relaxed)
            && let Some(job) = walker.stack().split()
        {
            jobs.push(job);
            self.news.notify_one();
        }
    }
}
