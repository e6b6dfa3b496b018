//! Prunes the subproblems in which a graph can no longer be connected.

use super::store::View;
use crate::problem::{Graph, Opt, Presence, Problem};

/// Disjoint sets of a graph's nodes.
#[derive(Default)]
struct Components {
    parent: Vec<u32>,
}

impl Components {
    /// Joins the nodes of the graph that `may_be` present, along the edges that may be.
    fn find(&mut self, graph: &Graph, may_be: impl Fn(&Presence) -> bool) {
        const ABSENT: u32 = u32::MAX;
        self.parent.clear();
        let nodes = graph.nodes.iter().zip(0..);
        self.parent.extend(nodes.map(|(node, i)| if may_be(node) { i } else { ABSENT }));
        for (a, b, edge) in &graph.edges {
            if [a, b].iter().all(|&&end| self.parent[end as usize] != ABSENT) && may_be(edge) {
                let (a, b) = (self.root(*a), self.root(*b));
                self.parent[a.max(b) as usize] = a.min(b);
            }
        }
    }

    /// Names the component of a node that may be present.
    fn root(&mut self, mut node: u32) -> u32 {
        while self.parent[node as usize] != node {
            let grandparent = self.parent[self.parent[node as usize] as usize];
            self.parent[node as usize] = grandparent;
            node = grandparent;
        }
        node
    }
}

pub struct Connectivity<'a> {
    graphs: &'a [Graph],
    chosen: Vec<bool>,
    components: Components,
    /// The work of one check.
    pub work: u64,
}

impl<'a> Connectivity<'a> {
    pub fn new(problem: &'a Problem) -> Option<Self> {
        let graphs = &problem.graphs;
        (!graphs.is_empty()).then(|| Self {
            graphs,
            chosen: vec![false; problem.option_count()],
            components: Components::default(),
            work: graphs.iter().map(|g| 15 * (g.nodes.len() + g.edges.len()) as u64).sum(),
        })
    }

    /// Whether the nodes already present can still be joined. Exact when no option is live.
    pub fn is_possible(&mut self, view: &(impl View + ?Sized)) -> bool {
        view.chosen().iter().for_each(|option| self.chosen[option.index()] = true);
        let is_chosen = |option: Opt| self.chosen[option.index()];
        let possible = self.graphs.iter().all(|graph| {
            self.components.find(graph, |p| holds(p, |o| is_chosen(o) || view.is_live(o)));
            let present = graph.nodes.iter().zip(0..).filter(|(node, _)| holds(node, is_chosen));
            let mut roots = present.map(|(_, node)| self.components.root(node));
            roots.next().is_none_or(|first| roots.all(|root| root == first))
        });
        view.chosen().iter().for_each(|option| self.chosen[option.index()] = false);
        possible
    }
}

fn holds(presence: &Presence, has: impl Fn(Opt) -> bool) -> bool {
    match presence {
        Presence::Always => true,
        Presence::AnyOf(options) => options.iter().any(|&option| has(option)),
    }
}
