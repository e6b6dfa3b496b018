//! The steps of the dancing-links engine, as it takes them.

use std::ops::ControlFlow;

use super::links::Links;
use super::walk::{Job, Quota, Rules, Walk, Walker};
use super::{Ending, Goal, Task};
use crate::problem::{Colour, Item, Opt, Problem};

/// One step. A step is announced before the smaller steps that make it up, except that `Untry`
/// and `Unexclude` follow theirs. A node is named by its option and item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The item to branch on, which has `size` options.
    Choose {
        item: Item,
        size: u32,
    },
    /// This item has fewer options than it needs.
    DeadEnd(Item),
    /// The options being tried are a cover.
    Solution,
    Try(Opt),
    /// Backs up from an option.
    Untry(Opt),
    /// Goes on without an option: the second branch at an item with room for several.
    Exclude(Opt),
    Unexclude(Opt),
    Cover(Item),
    Uncover(Item),
    Purify {
        item: Item,
        colour: Colour,
    },
    Unpurify {
        item: Item,
        colour: Colour,
    },
    Hide(Opt),
    Unhide(Opt),
    Unlink {
        option: Opt,
        item: Item,
    },
    Relink {
        option: Opt,
        item: Item,
    },
}

/// Hears the engine's steps. The hook of an ordinary search, `()`, compiles to nothing.
pub trait Hook {
    fn event(&mut self, _event: Event) {}
}

impl Hook for () {}

/// Knuth's measures of work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Nodes of the search tree: the root, and each option tried.
    pub nodes: u64,
    /// Removals from a list: each item covered, and each node unlinked. His programs also cover
    /// the empty item of a dead end, so that counts too.
    pub updates: u64,
    pub solutions: u64,
}

/// Hears each step, with the counters that include it.
pub type Listener<'a> = &'a mut dyn FnMut(Event, Counters) -> ControlFlow<()>;

struct Recorder<'a> {
    listener: Listener<'a>,
    counters: Counters,
    stopped: bool,
}

impl Hook for Recorder<'_> {
    fn event(&mut self, event: Event) {
        if self.stopped {
            return;
        }
        match event {
            Event::Try(_) => self.counters.nodes += 1,
            Event::Cover(_) | Event::DeadEnd(_) | Event::Unlink { .. } => {
                self.counters.updates += 1
            }
            Event::Solution => self.counters.solutions += 1,
            _ => {}
        }
        self.stopped = (self.listener)(event, self.counters).is_break();
    }
}

/// Visits every cover by dancing links, whatever its cost, until the listener has had enough.
pub fn trace(problem: &Problem, listener: Listener) -> (Ending, Counters) {
    let counters = Counters { nodes: 1, ..Counters::default() };
    let store = Links::new(problem, Recorder { listener, counters, stopped: false });
    // With a filter, the walker looks at each cover rather than only counting it.
    let rules = Rules::new(problem, Goal::Count, Some(&|_| true), None);
    let mut walker = Walker::new(store, &rules, None);
    walker.begin(Job { task: Task::root(), share: 1.0 });
    while walker.is_busy() && !walker.store.hook.stopped {
        walker.run(Quota::work(1000));
    }
    let Recorder { stopped, counters, .. } = walker.store.hook;
    (if stopped { Ending::Stopped } else { Ending::Finished }, counters)
}
