//! A question about an instance, put to the engine.

use num_bigint::BigUint;

use super::Instance;
use crate::diagnostic::Result;
use crate::engine::{self, Budget, Filter, Goal, Observer, Outcome, Search, Settings, State, Task};
use crate::problem::{Opt, Problem};
use crate::symmetry::Classes;

pub struct Query<'a> {
    pub problem: &'a Problem,
    pub goal: Goal,
    /// Set when one solution of each class is wanted.
    classes: Option<Classes<'a>>,
}

impl Instance {
    /// A model has its declared symmetries only if its recipe asked for them.
    pub fn query(&self, goal: Goal, up_to_symmetry: bool) -> Result<Query<'_>> {
        let classes = || Classes::new(&self.compiled("a search up to symmetry")?.lowered);
        let classes = up_to_symmetry.then(classes).transpose()?;
        Ok(Query { problem: self.problem(), goal, classes })
    }

    /// The best so many solutions if there is an objective, and otherwise any so many.
    pub fn goal_for(&self, solutions: u64) -> Goal {
        match self.problem().objective {
            Some(_) => Goal::Best(usize::try_from(solutions).unwrap_or(usize::MAX)),
            None => Goal::List(Some(solutions)),
        }
    }
}

impl Query<'_> {
    /// The size of the symmetry group, in a search up to symmetry.
    pub fn group_order(&self) -> Option<BigUint> {
        self.classes.as_ref().map(Classes::order)
    }

    /// The state of a search that has not begun.
    pub fn start(&self) -> State {
        State::start(vec![self.classes.as_ref().map_or_else(Task::root, Classes::task)])
    }

    pub fn search(
        &self,
        settings: &Settings,
        budget: Budget,
        from: State,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let keeps = self.classes.as_ref().map(|classes| |cover: &[Opt]| classes.keeps(cover));
        let filter = keeps.as_ref().map(|keeps| keeps as Filter);
        let Self { problem, goal, .. } = *self;
        engine::search(Search { problem, goal, settings, budget, filter, from }, observer)
    }
}
