//! Every store, rule and setting against brute force.

use std::sync::OnceLock;
use std::time::Duration;

use fastrand::Rng;
use num_bigint::BigUint;

use super::{ENGINES, Listener, oracle, planted, whole};
use crate::engine::plan::Planner;
use crate::engine::race::{Pace, search_at};
use crate::engine::walk::{Quota, Rules};
use crate::engine::*;
use crate::problem::Opt;

fn settings(random: &mut Rng) -> Settings {
    Settings {
        engine: ENGINES[random.usize(..ENGINES.len())],
        vector: [Vector::Baseline, Vector::Avx2, Vector::Avx512][random.usize(..3)],
        threads: Some([1, 1, 2, 3][random.usize(..4)]),
        seed: random.bool().then(|| random.u64(..)),
        memory: Some([0, 16 << 10, 64 << 20][random.usize(..3)]),
    }
}

/// So quick that small problems go through every stage of a race.
fn pace(random: &mut Rng) -> Pace {
    let turn = 1 << random.u32(6..14);
    Pace {
        opening: 1 << random.u32(0..16),
        opening_per_entry: 0,
        shortest_turn: turn,
        longest_turn: 8 * turn,
        report_every: Duration::ZERO,
    }
}

fn goal(random: &mut Rng) -> Goal {
    let goals = [Goal::List(Some(random.u64(..5))), Goal::Best(random.usize(..5))];
    random.choice([Goal::Count, Goal::Count, Goal::List(None), goals[0], goals[1]]).unwrap()
}

/// Checks the end of a search against all the covers.
fn check(goal: Goal, state: &State, heard: &[Cover], covers: &[Cover]) {
    let (found, most) = match goal {
        Goal::Count => return assert_eq!(state.count, covers.len().into()),
        Goal::List(most) => (heard, most.map_or(usize::MAX, |most| most as usize)),
        Goal::Best(most) => {
            assert!(state.best.iter().zip(covers).all(|(ours, best)| ours.cost == best.cost));
            (&state.best[..], most)
        }
    };
    let distinct: std::collections::BTreeSet<_> = found.iter().collect();
    assert_eq!((found.len(), distinct.len()), (covers.len().min(most), found.len()), "{goal:?}");
    assert_eq!(state.count, found.len().into());
    assert!(found.iter().all(|cover| covers.binary_search(cover).is_ok()));
}

#[test]
fn every_lane_alone_finds_every_cover() {
    oracle::for_each(160, |problem, covers, random| {
        for engine in ENGINES {
            let goal = [Goal::Count, Goal::List(None), Goal::Best(3)][random.usize(..3)];
            let settings = &Settings { engine, ..settings(random) };
            let (rules, memo) = (Rules::new(problem, goal, None, settings.seed), OnceLock::new());
            let planner = Planner { rules: &rules, settings, memo: &memo };
            let (tasks, pool) = ([Task::root()], planner.pool());
            for mut lane in planner.contenders(&tasks, &[]) {
                lane.start(&tasks);
                while !lane.is_finished() {
                    lane.run(Quota::work(100_000), pool.as_ref());
                }
                let best = rules.podium.covers();
                let count = if goal == Goal::Best(3) { best.len().into() } else { lane.count() };
                check(goal, &State { count, best, open: Vec::new() }, &lane.take_covers(), covers);
            }
        }
    });
}

#[test]
fn a_race_and_its_snapshots_meet_the_goal() {
    oracle::for_each(240, |problem, covers, random| {
        let keeps = |options: &[Opt]| options.iter().map(|option| option.0).sum::<u32>() % 3 > 0;
        let filter = (random.u8(..4) == 0).then_some(&keeps as Filter);
        let mut covers = covers.to_vec();
        covers.retain(|cover| filter.is_none_or(|keeps| keeps(&cover.options)));
        let (goal, first, second) = (goal(random), settings(random), settings(random));

        let mut listener = Listener::default();
        let search = Search { filter, ..whole(problem, goal, &first) };
        let outcome = search_at(pace(random), search, &mut listener);
        assert_eq!(outcome.ending, Ending::Finished);
        check(goal, &outcome.state, &listener.covers, &covers);

        for (heard, from) in random.choose_multiple(listener.snapshots, 2) {
            let covers_before = listener.covers[..heard].to_vec();
            let mut again = Listener { covers: covers_before, ..Listener::default() };
            let search = Search { filter, from, ..whole(problem, goal, &second) };
            let outcome = search_at(pace(random), search, &mut again);
            check(goal, &outcome.state, &again.covers, &covers);
        }
    });
}

#[test]
fn a_race_meets_the_goal_through_symmetry() {
    planted::for_each(1000, |problem, covers, random| {
        let goal = [Goal::Count, Goal::Best(1), Goal::List(Some(1))][random.usize(..3)];
        let (settings, mut listener) = (settings(random), Listener::default());
        let outcome = search_at(pace(random), whole(problem, goal, &settings), &mut listener);
        check(goal, &outcome.state, &listener.covers, covers);
    });
}

#[test]
fn a_search_stopped_again_and_again_meets_the_goal() {
    oracle::for_each(120, |problem, covers, random| {
        let goal = goal(random);
        let mut listener = Listener { patience: Some(random.usize(1..200)), ..Listener::default() };
        let mut state = State::start(vec![Task::root()]);
        for round in 1.. {
            let (settings, nodes) = (settings(random), Some(random.u64(1..=round * round)));
            let budget = Budget { nodes, ..Budget::default() };
            let search = Search { budget, from: state, ..whole(problem, goal, &settings) };
            let outcome = search_at(pace(random), search, &mut listener);
            state = outcome.state;
            if outcome.ending == Ending::Finished {
                break;
            }
        }
        check(goal, &state, &listener.covers, covers);
    });
}

/// Parts with no item in common make the wide, sparse problems that the small ones never are.
#[test]
fn the_count_of_separate_parts_is_the_product() {
    let mut parts = Vec::new();
    oracle::for_each(120, |problem, covers, random| {
        if !problem.graphs.is_empty()
            || !(1..40).contains(&covers.len())
            || problem.option_count() > 70
        {
            return;
        }
        parts.push((problem.clone(), covers.len()));
        let whole_problem = oracle::side_by_side(parts.iter().cycle().take(40).map(|part| &part.0));
        let product: BigUint =
            parts.iter().cycle().take(40).map(|part| BigUint::from(part.1)).product();
        for engine in [Engine::Auto, Engine::Cells, Engine::Bits] {
            let settings = Settings { engine, memory: None, ..settings(random) };
            let search = whole(&whole_problem, Goal::Count, &settings);
            assert_eq!(search_at(pace(random), search, &mut ()).state.count, product);
        }
        parts.rotate_right(1);
    });
}

#[test]
fn one_thread_always_does_the_same() {
    oracle::for_each(40, |problem, _, random| {
        let (settings, pace) = (Settings { threads: Some(1), ..settings(random) }, pace(random));
        let run = |vector| {
            let (settings, mut listener) = (Settings { vector, ..settings }, Listener::default());
            let outcome =
                search_at(pace, whole(problem, Goal::List(None), &settings), &mut listener);
            (listener.covers, outcome.stats.nodes)
        };
        assert_eq!(run(Vector::Baseline), run(Vector::Avx512));
    });
}
