//! Searching less where the symmetry really holds.
//!
//! Every cover has one option of a *pivot* item. The symmetries that keep the pivot's options among
//! themselves sort them into orbits, and each class has a cover with the first option of an orbit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::group::Group;
use super::points::Points;
use super::{Motion, NOWHERE};
use crate::lower::{Lowered, Meaning};
use crate::model::VarId;
use crate::problem::{Bounds, Colour, Opt};

/// With more work than this in trying each member on each pivot, only the generators are tried.
const ALL_MEMBERS: u64 = 20_000_000;

/// All that an item says: its bounds, and the points of its options, a list for each colour. The
/// first list holds the uncoloured ones.
type Signature = (Option<Bounds>, Vec<Vec<u32>>);

/// The options that the search can leave out, or `None` if the group is not known to carry every
/// cover to a cover of the same cost.
pub fn spared_options(lowered: &Lowered, points: &Points, group: &Group) -> Option<Vec<Opt>> {
    let (signatures, option_at) = signatures(lowered, points)?;
    let known: FxHashSet<_> = signatures.iter().collect();
    let holds = |motion: &Motion| {
        keeps_options(lowered, points, &option_at, motion)
            && signatures.iter().all(|signature| known.contains(&image(signature, motion)))
    };
    if !group.generators.iter().all(holds) {
        return None;
    }
    let pivots = signatures.iter().filter(|signature| signature.0 == Some(Bounds::ONCE));
    let thorough = group.order() * lowered.problem.entry_count() as u64 <= ALL_MEMBERS;
    let candidates = pivots.map(|(_, lists)| (spared(&lists[0], group, thorough), lists[0].len()));
    // The greatest share spared, and then the fewest options left.
    let best = candidates.min_by(|(a, of_a), (b, of_b)| {
        (b.len() * of_a).cmp(&(a.len() * of_b)).then(of_a.cmp(of_b))
    });
    let spared = best.into_iter().flat_map(|(spared, _)| spared);
    spared.map(|point| option_at[point as usize]).collect()
}

/// Each item's signature, and each point's option. There are none if an option is a helper.
fn signatures(lowered: &Lowered, points: &Points) -> Option<(Vec<Signature>, Vec<Option<Opt>>)> {
    let problem = &lowered.problem;
    let mut bounds: Vec<_> = problem.bounds().iter().copied().map(Some).collect();
    bounds.resize(problem.item_count(), None);
    let mut lists = vec![FxHashMap::<Colour, Vec<u32>>::default(); problem.item_count()];
    let mut option_at = vec![None; points.len()];
    for option in problem.options() {
        let entries = problem.option(option);
        let is_gap = matches!(lowered.options[option.index()].meaning, Meaning::Gap(..));
        if is_gap && entries.len() == 1 && problem.cost(option) == 0 {
            bounds[entries[0].item.index()] = Some(Bounds { min: 0, max: 1 });
            continue;
        }
        let point = points.of_option(lowered, option)?;
        option_at[point as usize] = Some(option);
        for entry in entries {
            lists[entry.item.index()].entry(entry.colour).or_default().push(point);
        }
    }
    let signatures = bounds.into_iter().zip(lists).map(|(bounds, mut by_colour)| {
        let plain = by_colour.remove(&Colour::NONE).unwrap_or_default();
        normal((bounds, [plain].into_iter().chain(by_colour.into_values()).collect()))
    });
    problem.graphs.is_empty().then(|| (signatures.collect(), option_at))
}

fn normal((bounds, mut lists): Signature) -> Signature {
    lists.iter_mut().for_each(|list| list.sort_unstable());
    lists[1..].sort_unstable();
    (bounds, lists)
}

fn image((bounds, lists): &Signature, motion: &Motion) -> Signature {
    let moved = |list: &Vec<u32>| list.iter().map(|&point| motion[point as usize]).collect();
    normal((*bounds, lists.iter().map(moved).collect()))
}

/// Whether options go to options of the same cost, and the values that have no option follow them.
fn keeps_options(
    lowered: &Lowered,
    points: &Points,
    option_at: &[Option<Opt>],
    motion: &Motion,
) -> bool {
    let option = |point: u32| option_at.get(point as usize).copied().flatten();
    let cost = |point| option(point).map(|option| lowered.problem.cost(option));
    let options_agree =
        (0..points.len() as u32).filter(|&point| option(point).is_some()).all(|point| {
            motion[point as usize] != NOWHERE && cost(motion[point as usize]) == cost(point)
        });
    let live = |variable| points.of_variable(variable).filter(|&point| option(point).is_some());
    let default =
        |variable: VarId| Some(points.of_value(variable, lowered.defaults[variable.index()]?));
    options_agree
        && (0..lowered.defaults.len() as u32).map(VarId).all(|variable| {
            let Some(image) = default(variable).map(|point| motion[point as usize]) else {
                return true;
            };
            points.variable_at(image).is_some_and(|other| {
                let moved = live(variable).map(|point| motion[point as usize]);
                default(other) == Some(image) && moved.eq(live(other))
            })
        })
}

/// The points of a pivot that some symmetry of the pivot takes to an earlier one.
fn spared(pivot: &[u32], group: &Group, thorough: bool) -> Vec<u32> {
    let mut spared = vec![false; pivot.len()];
    let mut visit = |image: &[u32]| {
        if image.iter().all(|point| pivot.binary_search(point).is_ok()) {
            (0..pivot.len()).for_each(|at| spared[at] |= image[at] < pivot[at]);
        }
    };
    if thorough {
        group.each_member(pivot, visit);
    } else {
        for motion in &group.generators {
            visit(&pivot.iter().map(|&point| motion[point as usize]).collect::<Vec<_>>());
        }
    }
    pivot.iter().zip(spared).filter_map(|(&point, spared)| spared.then_some(point)).collect()
}
