//! The progress line, which a terminal shows once a search has taken a second.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use num_traits::ToPrimitive;

use crate::engine::Progress;
use crate::problem::Objective;

const PATIENCE: Duration = Duration::from_secs(1);
const TEMPLATE: &str = "{bar:20} about {percent}%  {wide_msg}";
const STEPS: u64 = 1000;

pub struct Meter {
    started: Instant,
    objective: Option<Objective>,
    terminal: bool,
    /// It clears its line when it is dropped.
    bar: Option<ProgressBar>,
}

impl Meter {
    pub fn start(objective: Option<Objective>) -> Self {
        let terminal = std::io::stderr().is_terminal();
        Self { started: Instant::now(), objective, terminal, bar: None }
    }

    pub fn show(&mut self, progress: &Progress) {
        let elapsed = self.started.elapsed();
        if !self.terminal || elapsed < PATIENCE {
            return;
        }
        let rate = |amount: f64| HumanCount((amount / elapsed.as_secs_f64()) as u64);
        let found = match (progress.best_cost, self.objective) {
            (Some(cost), Some(objective)) => format!("best so far {}", objective.value(cost)),
            _ => {
                let count = &progress.count;
                format!("{count} solutions ({}/s)", rate(count.to_f64().unwrap_or(f64::MAX)))
            }
        };
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
            ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        bar.set_position((progress.fraction * STEPS as f64) as u64);
        let (seconds, speed) = (elapsed.as_secs(), rate(progress.nodes as f64));
        bar.set_message(format!("{seconds} s, {found}, {speed} nodes/s"));
    }

    /// Makes way for other output, until progress is next shown.
    pub fn hide(&mut self) {
        self.bar = None;
    }
}
