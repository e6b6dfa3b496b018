//! Syntax to model: runs loops and functions, and leaves unknowns symbolic.
//!
//! An `Evaluator` gives expressions their values, and a [`build`]er around it runs statements. A
//! value is a constant, a term of unknowns from the `store`, or a structure of these.

mod aggregates;
mod build;
mod builtins;
mod calls;
mod cases;
mod chain;
mod comparing;
mod evaluator;
mod expression;
mod flow;
mod indexing;
mod inputs;
mod kinds;
pub mod library;
mod listing;
mod loader;
mod names;
mod operations;
mod possible;
mod program;
mod rearranging;
mod report;
mod scope;
mod show;
mod store;
mod val;

use build::Builder;
#[cfg(test)]
pub use builtins::names as builtin_names;
pub use inputs::{File, Files, Inputs};
use loader::Loader;
pub use program::{Expectation, Expected, Program, Shown, Tiling};
#[cfg(test)]
pub use {inputs::NoFiles, program::PlacedTile};

use crate::diagnostic::{Diagnostic, Result};
use crate::model::Value;
use crate::source::{SourceId, Sources};

/// Runs a model's source.
pub fn evaluate(
    sources: &mut Sources,
    root: SourceId,
    inputs: &Inputs,
    files: &dyn Files,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Program> {
    let mut pass = |foreseen| {
        let mut builder =
            Builder::new(Loader::new(sources, files, inputs.limits.file_size), inputs, foreseen);
        let outcome = builder.run(root);
        let (program, found, unfinished) = builder.finish();
        (outcome.map(|()| program), found, unfinished)
    };
    let (first, found, unfinished) = pass(None);
    // A `place` or an `option` came after something that needed to know them all.
    let (program, found, _) = match &first {
        Ok(draft) if unfinished => pass(Some(&draft.model)),
        _ => {
            warnings.extend(found);
            return first;
        }
    };
    warnings.extend(found);
    program
}

/// Runs a model's source, and then gives the value of a constant expression in its scope.
pub fn constant(
    sources: &mut Sources,
    root: SourceId,
    inputs: &Inputs,
    files: &dyn Files,
    warnings: &mut Vec<Diagnostic>,
    expression: &str,
) -> Result<Value> {
    let mut builder =
        Builder::new(Loader::new(sources, files, inputs.limits.file_size), inputs, None);
    let value = builder.run(root).and_then(|()| builder.query(expression));
    warnings.extend(builder.finish().1);
    value
}

#[cfg(test)]
mod tests;
