//! The command line: with `lsp`, the only code that touches the terminal, files and signals.

use std::process::ExitCode;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    ExitCode::from(2)
}
