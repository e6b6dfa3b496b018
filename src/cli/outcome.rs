//! How a command ends.

use std::io;
use std::process::ExitCode;

use crate::diagnostic::Diagnostic;

/// The exit status. When a command makes several runs, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Answered = 0,
    /// No solution, not exactly one, or a failed expectation.
    Negative = 1,
    BadInput = 2,
    /// By a timeout or a signal, so that what was printed is partial.
    Stopped = 3,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

#[derive(Debug)]
pub enum Failure {
    /// Its spans refer to the shell's sources.
    Error(Diagnostic),
    /// The reader has seen enough, as `head` does. That is no fault.
    ClosedPipe,
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    /// A failure to write to the named place.
    pub fn writing(place: &str, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Diagnostic::error(format!("cannot write {place}: {}", cause(error))).into(),
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

/// The system's words for an error, without its number.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}
