//! The one place where a command runs a search.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::args::SearchArgs;
use super::outcome::{Failure, Result};
use super::progress::Meter;
use super::shell::{Shell, quantity, say};
use crate::engine::{Cover, Goal, Observer, Outcome, Progress, Settings, State};
use crate::pipeline::{Instance, Query};
use crate::problem::Problem;

/// Where the covers of a listing go.
pub trait Sink {
    fn cover(&mut self, _cover: &Cover) -> Result<()> {
        Ok(())
    }

    /// Called several times a second, so that a slow listing is seen as it comes.
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether a cover would be printed over the progress line.
    fn is_terminal(&self) -> bool {
        false
    }
}

impl Sink for () {}

/// Searches until the goal is met or the user stops it.
pub fn run(
    shell: &Shell,
    args: &SearchArgs,
    instance: &Instance,
    goal: Goal,
    sink: &mut dyn Sink,
) -> Result<Outcome> {
    let query = instance.query(goal, args.up_to_symmetry)?;
    if let Some(order) = query.group_order() {
        say(format_args!("the symmetry group has {}", quantity(order, "member")));
    }
    let started = Instant::now();
    let outcome = answer(shell, &args.engine.settings(), &query, sink)?;
    if args.stats {
        say_sizes(query.problem);
        say_time("search", started.elapsed());
        say(format_args!("nodes: {}", outcome.stats.nodes));
        for (name, value) in &outcome.stats.details {
            say(format_args!("{name}: {value}"));
        }
    }
    Ok(outcome)
}

/// The search alone, with its progress line.
pub fn answer(
    shell: &Shell,
    settings: &Settings,
    query: &Query,
    sink: &mut dyn Sink,
) -> Result<Outcome> {
    let meter = Meter::start(query.problem.objective);
    let mut watcher = Watcher { sink, meter, failure: None };
    let outcome = query.search(settings, shell.stop.budget(), query.start(), &mut watcher);
    watcher.failure.map_or(Ok(outcome), Err)
}

struct Watcher<'a> {
    sink: &'a mut dyn Sink,
    meter: Meter,
    failure: Option<Failure>,
}

impl Watcher<'_> {
    fn attempt(&mut self, action: impl FnOnce(&mut dyn Sink) -> Result<()>) -> ControlFlow<()> {
        if self.failure.is_none() {
            self.failure = action(self.sink).err();
        }
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Observer for Watcher<'_> {
    fn cover(&mut self, cover: &Cover) -> ControlFlow<()> {
        if self.sink.is_terminal() {
            self.meter.hide();
        }
        self.attempt(|sink| sink.cover(cover))
    }

    fn progress(&mut self, progress: &Progress) {
        if self.attempt(|sink| sink.flush()).is_continue() {
            self.meter.show(progress);
        }
    }

    /// After a failure to flush, a snapshot is the next chance to stop.
    fn wants_snapshot(&mut self) -> bool {
        self.failure.is_some()
    }

    fn snapshot(&mut self, _: &State) -> ControlFlow<()> {
        self.attempt(|_| Ok(()))
    }
}

pub fn say_sizes(problem: &Problem) {
    say(format_args!("primary items: {}", problem.primary_count()));
    say(format_args!("secondary items: {}", problem.secondary_count()));
    say(format_args!("options: {}", problem.option_count()));
    say(format_args!("entries: {}", problem.entry_count()));
}

pub fn say_time(phase: &str, time: Duration) {
    say(format_args!("{phase} time: {:.3} s", time.as_secs_f64()));
}
