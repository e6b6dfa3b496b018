//! Whether an `expect` holds.

use num_bigint::BigUint;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Goal, State};
use crate::eval::{Expectation, Expected};
use crate::problem::Problem;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    /// There are so many solutions instead.
    Solutions(BigUint),
    /// This is the best cost instead.
    Cost(i128),
}

/// The search that settles an expectation.
pub fn goal_of(expectation: &Expectation, problem: &Problem) -> Result<Goal> {
    match expectation.outcome {
        Expected::Solutions(_) => Ok(Goal::Count),
        Expected::Some => Ok(Goal::List(Some(1))),
        Expected::Cost(_) if problem.objective.is_some() => Ok(Goal::Best(1)),
        Expected::Cost(_) => Err(Diagnostic::error("the model has no objective, and so no cost")
            .at(expectation.span)
            .hint("add `minimize` or `maximize`")),
    }
}

/// Compares an expectation with what its search found when it finished.
pub fn judge(expectation: &Expectation, problem: &Problem, found: &State) -> Verdict {
    let best = found.best.first().zip(problem.objective).map(|(best, it)| it.value(best.cost));
    match (&expectation.outcome, best) {
        (Expected::Solutions(count), _) if *count == found.count => Verdict::Holds,
        (Expected::Some, _) if found.count != BigUint::ZERO => Verdict::Holds,
        (Expected::Cost(cost), Some(best)) if i128::from(*cost) == best => Verdict::Holds,
        (Expected::Cost(_), Some(best)) => Verdict::Cost(best),
        _ => Verdict::Solutions(found.count.clone()),
    }
}
