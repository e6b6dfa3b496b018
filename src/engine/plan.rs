//! Which stores, rules and shortcuts a search uses, and which of them may be combined.

use std::sync::OnceLock;

use super::lane::Lane;
use super::links::Links;
use super::memo::Memo;
use super::walk::{Rules, Walker};
use super::{Settings, Task};

pub struct Planner<'a> {
    pub rules: &'a Rules<'a>,
    pub settings: &'a Settings,
    pub memo: &'a OnceLock<Memo>,
}

impl<'a> Planner<'a> {
    /// The lane that starts at once, and settles most problems alone.
    pub fn opening(&self) -> Lane<'a> {
        let rules = self.rules;
        Lane::new("links, fewest options".into(), move || {
            Box::new(Walker::new(Links::new(rules.problem, ()), rules, None))
        })
    }

    /// For a search that has proved long: lanes to race in place of the opening one, each started
    /// on tasks that give the same answer as `tasks`.
    pub fn contenders(&self, _tasks: &[Task]) -> Vec<Lane<'a>> {
        Vec::new()
    }
}
