//! Text that Knuth's programs accept. A problem is first *fitted* to what they can read, as another
//! problem with exactly one cover for each of its own and the same objective, and then printed.

mod capacity;
mod costs;
mod draft;
mod names;
mod print;
#[cfg(test)]
mod tests;

use super::Listing;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::problem::{Names, Opt, Problem};

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Keep names and colours whole, although Knuth's programs cannot read them.
    pub long_names: bool,
    pub limits: Limits,
}

/// A problem as its text has it. It displays as that text.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// What reading the text gives.
    pub listing: Listing,
    originals: Vec<Option<Opt>>,
    legend: Vec<String>,
    /// Which programs can run it.
    programs: String,
}

impl Fitted {
    /// The option of the original problem that a fitted one stands for. A helper has none, and the
    /// other options of a cover determine the helpers.
    pub fn original(&self, option: Opt) -> Option<Opt> {
        self.originals[option.index()]
    }
}

/// Fits a problem that has no graphs.
pub fn fit(
    problem: &Problem,
    names: &dyn Names,
    settings: &Settings,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Fitted> {
    assert!(problem.graphs.is_empty(), "text cannot hold a graph");
    let mut draft = draft::Draft::new(problem, names);
    draft.tighten_bounds();
    if draft.has_costs() {
        costs::remove_multiplicities(&mut draft, &settings.limits)?;
        costs::remove_negatives(&mut draft)?;
    }
    draft.ensure_primary();
    let originals = draft.rows.iter().map(|row| row.original).collect();
    let (listing, legend) = names::name(draft, names, settings.long_names);
    let programs = capacity::programs(&listing, settings.long_names, warnings);
    Ok(Fitted { listing, originals, legend, programs })
}

/// The text of a problem that has no graphs.
pub fn write(
    problem: &Problem,
    names: &dyn Names,
    settings: &Settings,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String> {
    Ok(fit(problem, names, settings, warnings)?.to_string())
}
