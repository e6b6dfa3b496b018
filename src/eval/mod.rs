//! Syntax to model: runs loops and functions, and leaves unknowns symbolic.

mod inputs;
pub mod library;

use std::sync::Arc;

pub use inputs::{File, Files, Inputs, NoFiles};
use num_bigint::BigUint;

use crate::diagnostic::{Diagnostic, Result};
use crate::geometry::{Cell, Lattice};
use crate::model::{Assignment, Model, Value};
use crate::source::{SourceId, Sources, Span};

/// Runs a model's source.
pub fn evaluate(
    _sources: &mut Sources,
    _root: SourceId,
    _inputs: &Inputs,
    _files: &dyn Files,
    _warnings: &mut Vec<Diagnostic>,
) -> Result<Program> {
    Err(Diagnostic::error("models cannot be evaluated yet"))
}

/// Runs a model's source, and then gives the value of a constant expression in its scope.
pub fn constant(
    _sources: &mut Sources,
    _root: SourceId,
    _inputs: &Inputs,
    _files: &dyn Files,
    _warnings: &mut Vec<Diagnostic>,
    _expression: &str,
) -> Result<Value> {
    Err(Diagnostic::error("models cannot be evaluated yet"))
}

/// A model, with what its source says about testing it and showing its solutions.
pub struct Program {
    pub model: Arc<Model>,
    /// Those of the root source.
    pub params: Vec<Parameter>,
    /// Those of the root source.
    pub expects: Vec<Expectation>,
}

impl Program {
    /// Whether there is a `show`. Without one, a solution prints as its values and raw options.
    pub fn has_show(&self) -> bool {
        false
    }

    /// What each `show` gives for a solution.
    pub fn show(&self, _solution: &Assignment) -> Result<Vec<Shown>> {
        Ok(Vec::new())
    }

    /// Every variable, map of variables and board, in the order declared, under distinct names.
    pub fn values(&self, _solution: &Assignment) -> Vec<(Arc<str>, Shown)> {
        Vec::new()
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Arc<str>,
    /// The value in force, which need not be the default.
    pub value: Value,
}

/// One run of an `expect`.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub outcome: Expected,
    pub up_to_symmetry: bool,
    pub span: Span,
}

impl Expectation {
    /// Whether it has a `where` or a `with`, and so needs an evaluation of its own.
    pub fn changes_model(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    Solutions(BigUint),
    Some,
    Cost(i64),
}

/// Something to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    Value(Value),
    Board(Tiling),
}

/// A board with its tiles on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiling {
    pub lattice: Lattice,
    pub cells: Vec<Cell>,
    pub tiles: Vec<PlacedTile>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedTile {
    pub name: Arc<str>,
    pub cells: Vec<Cell>,
}
