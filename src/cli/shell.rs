//! What every command works with: the inputs read so far, standard error, and the ways to stop.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use super::disk::Disk;
use super::stop::Stop;
pub use crate::diagnostic::quantity;
use crate::diagnostic::{Diagnostic, Style, printable};
use crate::source::Sources;

#[derive(Default)]
pub struct Shell {
    /// The texts of the latest compilation, to which diagnostics refer.
    pub sources: Sources,
    pub disk: Disk,
    pub stop: Stop,
    /// The warnings given, so that a series of runs does not repeat them.
    warned: HashSet<String>,
}

impl Shell {
    /// Prints an error or a note.
    pub fn report(&self, diagnostic: &Diagnostic) {
        write_stderr(&self.render(diagnostic));
    }

    pub fn warn(&mut self, warnings: Vec<Diagnostic>) {
        for warning in warnings {
            let text = self.render(&warning);
            if self.warned.insert(text.clone()) {
                write_stderr(&text);
            }
        }
    }

    fn render(&self, diagnostic: &Diagnostic) -> String {
        let colour = wants_colour(io::stderr().is_terminal());
        diagnostic.render(&self.sources, if colour { Style::Colour } else { Style::Plain })
    }
}

/// Prints a line on standard error. It may quote the user's text.
pub fn say(message: impl Display) {
    write_stderr(&printable(&format!("{message}\n")));
}

/// A failure here has nowhere to be reported, and must not change the answer.
fn write_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn wants_colour(terminal: bool) -> bool {
    terminal
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|value| value != "dumb")
}
