//! Prints solutions one after another, as text or JSON, and draws the first.

use std::path::PathBuf;
use std::sync::Arc;

use super::disk::Disk;
use super::outcome::Result;
use super::output::Output;
use super::shell::wants_colour;
use crate::diagnostic::one_line;
use crate::model::Value;
use crate::render::{Solution, Style};

#[derive(clap::Args, Clone, Debug)]
pub struct PrintArgs {
    /// Print each solution as a line of JSON
    #[arg(long)]
    pub json: bool,

    /// Also draw the first solution printed
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,

    /// Write to a file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

pub struct Printer {
    pub output: Output,
    picture: Option<Output>,
    /// `None` for JSON.
    style: Option<Style>,
    /// Whether a solution has been printed.
    pub started: bool,
    /// Printed above the next solution, in text.
    pub heading: Option<String>,
    /// Printed within each solution, in JSON.
    pub params: Vec<(Arc<str>, Value)>,
}

impl Printer {
    pub fn open(args: &PrintArgs, disk: &Disk) -> Result<Self> {
        Self::new(args, Output::open(args.output.as_deref(), disk)?, disk)
    }

    pub fn new(args: &PrintArgs, output: Output, disk: &Disk) -> Result<Self> {
        let picture = args.svg.as_deref().map(|path| Output::open(Some(path), disk)).transpose()?;
        picture.iter().try_for_each(|picture| picture.differs_from(&output))?;
        let style = (!args.json).then(|| match output.is_terminal() {
            false => Style::Plain,
            true if wants_colour(true) => Style::Coloured,
            true => Style::Outlined,
        });
        Ok(Self { output, picture, style, started: false, heading: None, params: Vec::new() })
    }

    pub fn is_json(&self) -> bool {
        self.style.is_none()
    }

    /// Goes on with a listing whose first solution an earlier run has printed.
    pub fn resume(&mut self) -> Result<()> {
        self.started = true;
        self.picture.take().map_or(Ok(()), Output::abandon)
    }

    pub fn differs_from(&self, other: &Output) -> Result<()> {
        self.picture.iter().chain([&self.output]).try_for_each(|own| own.differs_from(other))
    }

    pub fn print(&mut self, solution: &Solution) -> Result<()> {
        if let Some(style) = self.style {
            let text = solution.text(style)?;
            if self.started {
                self.output.line("")?;
            }
            if let Some(heading) = self.heading.take() {
                self.output.line(one_line(&heading))?;
            }
            self.output.text(if text.is_empty() { "(the empty solution)\n" } else { &text })?;
        } else {
            self.output.line(solution.json(&self.params))?;
        }
        if let Some(picture) = self.picture.as_mut().filter(|_| !self.started) {
            picture.text(&solution.svg()?)?;
        }
        // The first solution is worth a system call. Later ones wait for the next tick.
        if !std::mem::replace(&mut self.started, true) || self.output.is_terminal() {
            self.output.flush()?;
        }
        Ok(())
    }

    /// Keeps the picture if one was drawn, and the solutions if they are `whole`.
    pub fn finish(self, whole: bool, disk: &Disk) -> Result<()> {
        if whole {
            self.output.finish(disk)?;
        } else {
            self.output.abandon()?;
        }
        match self.picture {
            Some(picture) if self.started => picture.finish(disk),
            Some(picture) => picture.abandon(),
            None => Ok(()),
        }
    }
}
