//! A diagram as items and options: one table of its paths if that is small, or else a layer at a
//! time.

use rustc_hash::FxHashMap;

use super::{Diagram, Set, Target};
use crate::lower::Lowering;
use crate::lower::origin::{Meaning, Role, Rule};
use crate::lower::refusal::Result;
use crate::problem::{Colour, Item, Opt};

/// The item that an option colours to read a level, and the colour of each class.
type Reader = Option<(Item, Vec<Colour>)>;

/// The primary item at which the paths end, and its options with their leaves.
type Ends = (Item, Vec<(usize, Opt)>);

impl Diagram {
    /// For each level, how many targets are waited for across it. Each costs an option there.
    fn bypasses(&self) -> Vec<usize> {
        let mut earliest = FxHashMap::from_iter(self.root.map(|root| (root, 0)));
        for node in self.nodes.iter().rev() {
            for &(_, to) in &node.edges {
                earliest.entry(to).or_insert(node.level as usize + 1);
            }
        }
        let mut changes = vec![0isize; self.levels.len() + 1];
        for (target, from) in earliest {
            changes[from] += 1;
            changes[self.level_of(target)] -= 1;
        }
        let open = changes.into_iter().scan(0, |open, change| {
            *open += change;
            Some(*open as usize)
        });
        open.take(self.levels.len()).collect()
    }
}

impl Lowering<'_> {
    pub fn require_diagram(&mut self, diagram: Diagram) -> Result<()> {
        match diagram.root {
            None => self.draft.contradict(Rule::Contradiction),
            Some(Target::Leaf(_)) => self.draft.begin(Rule::AlwaysTrue),
            Some(Target::Node(_)) => drop(self.emit(&diagram, |_| Role::Constraint)?),
        }
        Ok(())
    }

    /// Makes options of which each assignment with a path takes exactly one set. `role` gives the
    /// role of the last primary item from the step's number.
    pub fn emit(&mut self, diagram: &Diagram, role: impl FnOnce(u32) -> Role) -> Result<Ends> {
        let (paths, entries) = diagram.sum_paths((1.0, 0.0), |total: (f64, f64), _, _, below| {
            (total.0 + below.0, total.1 + below.1 + below.0)
        });
        let bypasses = diagram.bypasses();
        let edges: usize = diagram.nodes.iter().map(|node| node.edges.len()).sum();
        let layered = (edges + bypasses.iter().sum::<usize>()) as f64;
        let table =
            entries <= self.thresholds.small_table.max(self.thresholds.table_allowance * layered);
        self.draft.begin(if table { Rule::Table } else { Rule::Layers });
        self.draft.reserve(if table { paths } else { layered })?;
        let readers = self.readers(diagram, &bypasses)?;
        let role = role(self.draft.number());
        if !table {
            return self.layers(diagram, &readers, role);
        }
        let item = self.draft.primary(role);
        let mut ends = Vec::new();
        diagram.each_path(|path, leaf| {
            let option = self.draft.option(Meaning::Helper, item)?;
            ends.push((leaf as usize, option));
            path.iter().try_for_each(|&(level, class)| self.read(option, &readers, level, class))
        })?;
        Ok((item, ends))
    }

    /// Also rules out the values that no path allows.
    fn readers(&mut self, diagram: &Diagram, bypasses: &[usize]) -> Result<Vec<Reader>> {
        let mut used: Vec<_> =
            diagram.levels.iter().map(|level| vec![false; level.classes.len()]).collect();
        for node in &diagram.nodes {
            node.edges.iter().for_each(|edge| used[node.level as usize][edge.0 as usize] = true);
        }
        let mut readers = Vec::new();
        for ((level, used), &bypasses) in diagram.levels.iter().zip(used).zip(bypasses) {
            if !used.contains(&true) {
                readers.push(None);
                continue;
            }
            let allowed = used.into_iter().map(|used| used || bypasses > 0);
            let item = self.class_item(level.unknown, level.classes.iter().zip(allowed))?;
            let colours = level.classes.iter().map(|class| self.colour_of(level.unknown, class[0]));
            readers.push(Some((item, colours.collect())));
        }
        Ok(readers)
    }

    fn read(&mut self, option: Opt, readers: &[Reader], level: u32, class: u32) -> Result<()> {
        match &readers[level as usize] {
            Some((item, colours)) => self.draft.add(option, *item, colours[class as usize]),
            None => Ok(()),
        }
    }

    fn layers(&mut self, diagram: &Diagram, readers: &[Reader], role: Role) -> Result<Ends> {
        let read: Vec<_> = (0..readers.len()).filter(|&level| readers[level].is_some()).collect();
        let mut arrivals = Set::from_iter(diagram.root);
        let (mut state_in, mut item, mut ends) = (None, Item(0), Vec::new());
        for (layer, &level) in (1..).zip(&read) {
            let last = layer as usize == read.len();
            item = self.draft.primary(if last { role } else { Role::Layer(layer) });
            let state_out = (!last).then(|| self.draft.secondary(Role::State(layer)));
            let mut departures = Set::default();
            for (arrival, from) in (1..).map(Colour).zip(arrivals) {
                let edges = match from {
                    Target::Node(node) if diagram.level_of(from) == level => {
                        let edges = diagram.nodes[node as usize].edges.iter();
                        edges.map(|&(class, to)| (Some(class), to)).collect()
                    }
                    _ => vec![(None, from)],
                };
                for (class, to) in edges {
                    let option = self.draft.option(Meaning::Helper, item)?;
                    if let Some(state) = state_in {
                        self.draft.add(option, state, arrival)?;
                    }
                    if let Some(class) = class {
                        self.read(option, readers, level as u32, class)?;
                    }
                    if let Some(state) = state_out {
                        let departure = Colour(departures.insert_full(to).0 as u32 + 1);
                        self.draft.add(option, state, departure)?;
                    } else if let Target::Leaf(leaf) = to {
                        ends.push((leaf as usize, option));
                    }
                }
            }
            (arrivals, state_in) = (departures, state_out);
        }
        Ok((item, ends))
    }
}
