//! A solution, and the values in it.

use std::fmt;

use super::{Error, Problem, Result};
use crate::engine::Cover;
use crate::eval::Shown;
use crate::source::Sources;
use crate::{model, render};

/// One solution of a [`Problem`], in the terms that the problem was stated in.
#[derive(Clone)]
pub struct Solution {
    inner: render::Solution,
    sources: Sources,
}

impl Solution {
    pub(super) fn new(problem: &Problem, cover: &Cover) -> Self {
        let inner = render::Solution::new(&problem.instance, cover);
        Self { inner, sources: problem.sources.clone() }
    }

    /// The variable, map of variables or board with this name. A board is a list of records
    /// `(name, cells)`, one for each tile on it.
    pub fn value(&self, name: &str) -> Option<Value> {
        let (_, shown) = self.inner.values().into_iter().find(|(known, _)| **known == *name)?;
        Some(Value(match shown {
            Shown::Value(value) => value,
            Shown::Board(tiling) => render::placed(&tiling),
        }))
    }

    /// The chosen options, each as its items: `name`, or `name:colour`. For a model, these are only
    /// the options that its `option` statements made.
    pub fn options(&self) -> Vec<Vec<String>> {
        self.inner.options()
    }

    /// The positions of those options, from 0, in increasing order.
    pub fn option_numbers(&self) -> Vec<usize> {
        self.inner.option_numbers()
    }

    /// The value of the objective, if the problem has one.
    pub fn cost(&self) -> Option<i128> {
        self.inner.cost
    }

    /// What `xcc solve` prints. It fails if one of the model's `show` statements does.
    pub fn to_text(&self) -> Result<String> {
        self.inner.text(render::Style::Plain).map_err(|error| Error::new(error, &self.sources))
    }

    /// What `xcc solve --svg` draws. It fails if one of the model's `show` statements does.
    pub fn to_svg(&self) -> Result<String> {
        self.inner.svg().map_err(|error| Error::new(error, &self.sources))
    }

    /// The line that `xcc solve --json` prints, without its line break.
    pub fn to_json(&self) -> String {
        self.inner.json(&[])
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

/// A value of the language. It displays as a model would write it.
///
/// ```
/// let problem = xcc::Problem::from_model("var x[1..2] in 5..6  require x[1] > x[2]")?;
/// let x = problem.search().best()?.unwrap().value("x").unwrap();
/// let pairs: Vec<_> = x.entries().map(|(key, value)| format!("{key}: {value}")).collect();
/// assert_eq!(pairs, ["1: 6", "2: 5"]);
/// # Ok::<(), xcc::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value(model::Value);

impl Value {
    /// The number, if it is an integer.
    pub fn as_int(&self) -> Option<i64> {
        self.0.as_int()
    }

    /// The truth, if it is `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        if let model::Value::Bool(truth) = self.0 { Some(truth) } else { None }
    }

    /// A text, or the name of an enum's member.
    pub fn as_text(&self) -> Option<&str> {
        match &self.0 {
            model::Value::Text(text) => Some(text),
            model::Value::Member(of, index) => Some(&of.members[*index as usize]),
            _ => None,
        }
    }

    /// A map's keys, a record's field names, or the positions in a list or a tuple, each with its
    /// value. Other kinds have none.
    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        use model::Value::{Int, List, Map, Range, Record, Text, Tuple};
        let pairs: Box<dyn Iterator<Item = _>> = match &self.0 {
            Map(map) => Box::new(map.iter().map(|(key, value)| (key.clone(), value.clone()))),
            Record(record) => {
                Box::new(record.iter().map(|(name, value)| (Text(name.clone()), value.clone())))
            }
            Tuple(_) | List(_) | Range { .. } => {
                Box::new((0..).map(Int).zip(self.0.members().into_iter().flatten()))
            }
            _ => Box::new(std::iter::empty()),
        };
        pairs.map(|(key, value)| (Value(key), Value(value)))
    }

    /// The values of [`entries`](Self::entries).
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.entries().map(|(_, value)| value)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
