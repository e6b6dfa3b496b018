//! A required `connected` becomes a graph of the problem, which the engine prunes on.

use crate::lower::Lowering;
use crate::lower::formula::{Formula, Outcome};
use crate::lower::origin::Rule;
use crate::lower::refusal::{Refusal, Result};
use crate::model::Edges;
use crate::problem::{Graph, Presence};

impl Lowering<'_> {
    pub fn connected(&mut self, graph: &Edges, truths: &[Formula]) -> Result<()> {
        let presences = truths.iter().map(|&truth| self.presence(truth));
        let mut nodes: Vec<_> = presences.collect::<Result<_>>()?;
        let edges = graph.ends.iter().zip(nodes.split_off(graph.nodes));
        let edges = edges.map(|(&(a, b), presence)| (a, b, presence)).collect();
        self.draft.begin(Rule::Connected);
        self.draft.graphs.push(Graph { nodes, edges });
        Ok(())
    }

    fn presence(&mut self, truth: Formula) -> Result<Presence> {
        let view = self.view_of(truth)?;
        Ok(match self.formulas.outcome(view) {
            Some(Outcome::Overflow) => return Err(Refusal::Overflow),
            Some(known) if known.is_true() => Presence::Always,
            Some(_) => Presence::AnyOf(Vec::new()),
            None => {
                let positions = self.positions_where(view, true)?;
                Presence::AnyOf(self.options_of(self.unknown_of(view), &positions).collect())
            }
        })
    }
}
