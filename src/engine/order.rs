//! An order of the primary items in which few items are part done at any moment.
//!
//! Taking the items in order sweeps a *frontier* across the problem: the items that the options
//! passed share with the options to come. A subproblem is known by the state of its frontier, so
//! the shorter that is, the fewer subproblems there are. On a board, this finds a sweep along the
//! long side, with the pieces left to the end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::problem::{Item, Opt, Problem};

/// Entries that smoothing may visit, for each starting order.
const SMOOTHING: usize = 400_000;

pub fn frontier_order(problem: &Problem) -> Vec<Item> {
    let mut uses = vec![Vec::new(); problem.item_count()];
    for option in problem.options() {
        problem.option(option).iter().for_each(|entry| uses[entry.item.index()].push(option));
    }
    let sweep = Sweep { problem, uses };
    let given: Vec<Item> = problem.items().take(problem.primary_count()).collect();
    let most_rounds = (SMOOTHING / problem.entry_count().max(1)).clamp(1, 256);
    let mut candidates = Vec::new();
    for start in [given, sweep.greedy()] {
        let mut places = vec![None; problem.item_count()];
        start.iter().zip(0..).for_each(|(item, i)| places[item.index()] = Some(f64::from(i)));
        for round in 0..most_rounds {
            let moments = sweep.moments(&places);
            if round == 0 {
                candidates.push(sweep.arrange(&places, &moments));
            }
            places = moments.iter().map(|moments| moments.map(|(mean, _)| mean)).collect();
            if (round + 1).is_power_of_two() && round > 0 || round + 1 == most_rounds {
                candidates.push(sweep.arrange(&places, &moments));
            }
        }
        candidates.push(start);
    }
    let scored = candidates.into_iter().map(|order| (sweep.score(&order), order));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a candidate").1
}

struct Sweep<'a> {
    problem: &'a Problem,
    uses: Vec<Vec<Opt>>,
}

impl Sweep<'_> {
    /// Takes the options of `item` that were not yet passed, and visits each of their items.
    fn pass(&self, item: Item, passed: &mut [bool], mut visit: impl FnMut(Item)) {
        for &option in &self.uses[item.index()] {
            if !std::mem::replace(&mut passed[option.index()], true) {
                self.problem.option(option).iter().for_each(|entry| visit(entry.item));
            }
        }
    }

    /// Always goes on with the frontier item that has the fewest options to come, and of those
    /// the oldest. An item joins the frontier with any secondary item of its options.
    fn greedy(&self) -> Vec<Item> {
        const UNSEEN: usize = usize::MAX;
        let primary = self.problem.primary_count();
        let mut left: Vec<usize> = self.uses.iter().map(Vec::len).collect();
        let (mut ages, mut taken) = (vec![UNSEEN; left.len()], vec![false; primary]);
        let mut passed = vec![false; self.problem.option_count()];
        let rank = |item: usize, age, left| Reverse((age == UNSEEN, left, age, item));
        let mut queue: BinaryHeap<_> = (0..primary).map(|i| rank(i, UNSEEN, left[i])).collect();
        let (mut order, mut touched) = (Vec::new(), Vec::new());
        while let Some(Reverse((.., next))) = queue.pop() {
            if std::mem::replace(&mut taken[next], true) {
                continue;
            }
            order.push(Item(next as u32));
            self.pass(Item(next as u32), &mut passed, |item| {
                left[item.index()] -= 1;
                touched.push(item.index());
                if item.index() >= primary && ages[item.index()] == UNSEEN {
                    ages[item.index()] = order.len();
                    let entries =
                        self.uses[item.index()].iter().flat_map(|&o| self.problem.option(o));
                    touched.extend(entries.map(|e| e.item.index()).filter(|&i| i < primary));
                }
            });
            touched.sort_unstable();
            touched.dedup();
            for item in touched.drain(..).filter(|&item| item < primary) {
                ages[item] = ages[item].min(order.len());
                queue.push(rank(item, ages[item], left[item]));
            }
        }
        order
    }

    /// For each item, the mean and the variance of its options' centres. Moving the items to those
    /// means, again and again, straightens a sweep.
    fn moments(&self, places: &[Option<f64>]) -> Vec<Option<(f64, f64)>> {
        let centre = |option| {
            let places = self.problem.option(option).iter().filter_map(|e| places[e.item.index()]);
            let (sum, count) = places.fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
            sum / count
        };
        let centres: Vec<f64> = self.problem.options().map(centre).collect();
        let moments = |options: &Vec<Opt>| {
            let centres = options.iter().map(|option| centres[option.index()]);
            let (sum, squares) = centres.fold((0.0, 0.0), |(s, q), x| (s + x, q + x * x));
            let (count, mean) = (options.len() as f64, sum / options.len() as f64);
            (count > 0.0).then_some((mean, squares / count - mean * mean))
        };
        self.uses.iter().map(moments).collect()
    }

    /// The primary items by place, except that those whose options are spread far and wide go last.
    fn arrange(&self, places: &[Option<f64>], moments: &[Option<(f64, f64)>]) -> Vec<Item> {
        let mut order: Vec<Item> =
            self.problem.items().take(self.problem.primary_count()).collect();
        let spread = |item: &Item| moments[item.index()].map_or(0.0, |(_, variance)| variance);
        order.sort_by(|a, b| spread(a).total_cmp(&spread(b)));
        let wide = order.get(order.len() / 2).map_or(0.0, |median| 3.0 * spread(median));
        let place = |item: &Item| places[item.index()].unwrap_or(f64::MIN);
        order.sort_by(|a, b| {
            (spread(a) > wide).cmp(&(spread(b) > wide)).then(place(a).total_cmp(&place(b)))
        });
        order
    }

    /// The logarithm of a guess at the number of subproblems.
    fn score(&self, order: &[Item]) -> f64 {
        let mut left: Vec<usize> = self.uses.iter().map(Vec::len).collect();
        let mut passed = vec![false; self.problem.option_count()];
        let (mut frontier, mut sizes) = (0i32, Vec::new());
        for &next in order {
            self.pass(next, &mut passed, |item| {
                frontier += i32::from(left[item.index()] == self.uses[item.index()].len());
                left[item.index()] -= 1;
                frontier -= i32::from(left[item.index()] == 0);
            });
            sizes.push(f64::from(frontier) / 4.0);
        }
        let most = sizes.iter().copied().fold(0.0, f64::max);
        most + sizes.iter().map(|size| (size - most).exp()).sum::<f64>().ln()
    }
}
