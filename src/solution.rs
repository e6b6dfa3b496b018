//! Chosen options back to the user's names.

use crate::lower::{Lowered, Meaning};
use crate::model::Assignment;
use crate::problem::Opt;

/// The solution that a cover stands for.
pub fn assignment(lowered: &Lowered, cover: &[Opt]) -> Assignment {
    let values = lowered.defaults.iter().map(|default| default.unwrap_or(0)).collect();
    let mut assignment = Assignment { values, ..Assignment::default() };
    for &option in cover {
        match lowered.options[option.index()].meaning {
            Meaning::Placement(placement) => assignment.placements.push(placement),
            Meaning::Raw(raw) => assignment.raw_options.push(raw),
            Meaning::Value(variable, position) => assignment.values[variable.index()] = position,
            Meaning::Row => {
                for (variable, position) in lowered.values(option) {
                    assignment.values[variable.index()] = position;
                }
            }
            Meaning::Gap(..) | Meaning::Helper => {}
        }
    }
    assignment.placements.sort_unstable();
    assignment.raw_options.sort_unstable();
    assignment
}
