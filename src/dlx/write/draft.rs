//! A problem being fitted. Items come and go in any order, and those of the original problem keep
//! their numbers.

use crate::problem::{Bounds, Entry, Item, Names, Objective, Opt, Problem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Primary(Bounds),
    Secondary,
    /// In no option, and not printed.
    Gone,
}

pub struct Column {
    pub kind: Kind,
    pub name: String,
}

pub struct Row {
    pub entries: Vec<Entry>,
    pub cost: i64,
    pub original: Option<Opt>,
}

pub struct Draft {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub objective: Option<Objective>,
    /// How many of the columns are the original problem's. The colours of the others count from 0,
    /// as `Colour(1)`.
    pub original_items: usize,
}

impl Draft {
    pub fn new(problem: &Problem, names: &dyn Names) -> Self {
        let columns = problem.items().map(|item| Column {
            kind: problem.bounds().get(item.index()).map_or(Kind::Secondary, |&b| Kind::Primary(b)),
            name: names.item(item),
        });
        let rows = problem.options().map(|option| Row {
            entries: problem.option(option).to_vec(),
            cost: problem.objective.map_or(0, |_| problem.cost(option)),
            original: Some(option),
        });
        Self {
            columns: columns.collect(),
            rows: rows.collect(),
            objective: problem.objective,
            original_items: problem.item_count(),
        }
    }

    pub fn add_item(&mut self, kind: Kind, name: String) -> Item {
        self.columns.push(Column { kind, name });
        Item(self.columns.len() as u32 - 1)
    }

    pub fn add_helper(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.rows.push(Row { entries: entries.into_iter().collect(), cost: 0, original: None });
    }

    pub fn has_costs(&self) -> bool {
        self.rows.iter().any(|row| row.cost != 0)
    }

    /// How many options each item is in.
    pub fn degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.columns.len()];
        for entry in self.rows.iter().flat_map(|row| &row.entries) {
            degrees[entry.item.index()] += 1;
        }
        degrees
    }

    /// His readers take no upper bound of 0, and no bound of more than seven digits.
    pub fn tighten_bounds(&mut self) {
        for column in &mut self.columns {
            if matches!(column.kind, Kind::Primary(Bounds { max: 0, .. })) {
                column.kind = Kind::Gone;
            }
        }
        let is_allowed = |entry: &Entry| self.columns[entry.item.index()].kind != Kind::Gone;
        self.rows.retain(|row| row.entries.iter().all(is_allowed));
        let degrees = self.degrees();
        for (column, degree) in self.columns.iter_mut().zip(degrees) {
            if let Kind::Primary(bounds) = &mut column.kind {
                bounds.min = bounds.min.min(degree + 1);
                bounds.max = bounds.max.min(degree).max(bounds.min).max(1);
            }
        }
    }

    /// His readers need a primary item, so the empty cover becomes a cover of one helper.
    pub fn ensure_primary(&mut self) {
        if !self.columns.iter().any(|column| matches!(column.kind, Kind::Primary(_))) {
            let dummy = self.add_item(Kind::Primary(Bounds::ONCE), "dummy".to_owned());
            self.add_helper([Entry::plain(dummy)]);
        }
    }
}
