//! A view's outcome for each value of its unknown.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::fold;
use super::{Formula, Formulas, Node, Outcome};
use crate::model::Value;

impl Formulas {
    /// The outcomes of a formula of at most one unknown, for these values of it.
    pub fn column<'v>(
        &self,
        view: Formula,
        values: impl Iterator<Item = &'v Value>,
    ) -> Vec<Outcome> {
        let values: Vec<_> = values.map(|value| Outcome::Value(value.clone())).collect();
        match &self[view] {
            Node::Known(outcome) => return vec![outcome.clone(); values.len()],
            Node::Unknown(_) => return values,
            Node::Apply(..) => {}
        }
        let mut columns = FxHashMap::<Formula, Vec<Outcome>>::default();
        for formula in self.applications(view) {
            let Node::Apply(op, arguments) = &self[formula] else { continue };
            // A constant is a column of one row, which every row reads.
            let inputs: Vec<&[Outcome]> = (arguments.iter())
                .map(|argument| match &self[*argument] {
                    Node::Known(outcome) => std::slice::from_ref(outcome),
                    Node::Unknown(_) => &values,
                    Node::Apply(..) => &columns[argument],
                })
                .collect();
            let column = (0..values.len())
                .map(|row| fold(op, inputs.len(), |at| &inputs[at][row.min(inputs[at].len() - 1)]));
            let column = column.collect();
            columns.insert(formula, column);
        }
        columns.remove(&view).unwrap_or_default()
    }

    /// The applications within a formula, each after its arguments.
    fn applications(&self, root: Formula) -> Vec<Formula> {
        let mut found = vec![root];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&formula) = found.get(next) {
            let arguments = self.arguments(formula).iter();
            found.extend(arguments.filter(|&&id| self.op(id).is_some() && seen.insert(id)));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// The members of a constant list or tuple, or the keys of a constant map.
    pub fn members(&self, container: Formula) -> Option<Cow<'_, [Value]>> {
        match self.outcome(container)? {
            Outcome::Value(Value::List(members) | Value::Tuple(members)) => {
                Some(Cow::Borrowed(&members[..]))
            }
            Outcome::Value(Value::Map(map)) => Some(map.keys().cloned().collect()),
            _ => None,
        }
    }
}
