//! The engines against brute force, and against counts known from mathematics.

mod known;
mod oracle;
pub mod planted;
mod random;

use std::ops::ControlFlow;

use super::{Budget, Cover, Engine, Goal, Observer, Search, Settings, State, Task};
use crate::problem::Problem;

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Links, Engine::Cells, Engine::Bits];

fn whole<'a>(problem: &'a Problem, goal: Goal, settings: &'a Settings) -> Search<'a> {
    let from = State::start(vec![Task::root()]);
    Search { problem, goal, settings, budget: Budget::default(), filter: None, from }
}

/// Keeps what it hears, and asks to stop at every so many covers.
#[derive(Default)]
struct Listener {
    covers: Vec<Cover>,
    patience: Option<usize>,
    /// Each with the number of covers heard before it.
    snapshots: Vec<(usize, State)>,
}

impl Observer for Listener {
    fn cover(&mut self, cover: &Cover) -> ControlFlow<()> {
        self.covers.push(cover.clone());
        let is_tired = self.patience.is_some_and(|most| self.covers.len().is_multiple_of(most));
        if is_tired { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn wants_snapshot(&mut self) -> bool {
        self.snapshots.len() < 30
    }

    fn snapshot(&mut self, state: &State) -> ControlFlow<()> {
        self.snapshots.push((self.covers.len(), state.clone()));
        ControlFlow::Continue(())
    }
}
