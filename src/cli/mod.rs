//! The command line: with `lsp`, the only code that touches the terminal, files and signals.
//!
//! Each command has a file under `commands`, with its arguments and a `run`. Results go through an
//! [`Output`](output::Output), and all else through the [`Shell`]; nothing uses `println!`, which
//! panics on a closed pipe.

mod args;
mod commands;
mod disk;
mod journal;
mod keeper;
mod load;
mod outcome;
mod output;
mod print;
mod progress;
mod puzzles;
mod search;
mod series;
mod shell;
mod stop;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use outcome::{Failure, Result, Status};
use shell::{Shell, say};

/// State the rules of a puzzle, then solve it as an exact cover with colours
#[derive(Parser)]
#[command(name = "xcc", version, max_term_width = 100)]
#[command(after_help = "Examples:
  xcc solve std.soma
  xcc count std.queens -D n=10
  xcc compile model.xcc -o model.dlx

Exit status:
  0  answered
  1  no solution, not exactly one (--unique), or a failed expectation
  2  bad input or usage
  3  stopped early by a timeout or a signal")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let mut shell = Shell::default();
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.command.run(&mut shell),
        Err(error) => usage(&error),
    };
    ExitCode::from(match outcome {
        Ok(status) => status,
        Err(Failure::ClosedPipe) => Status::Answered,
        Err(Failure::Error(error)) => {
            shell.report(&error);
            Status::BadInput
        }
    })
}

/// Prints help, the version, or a fault in the arguments.
fn usage(error: &clap::Error) -> Result<Status> {
    if error.use_stderr() {
        // Without clap's colours, since it would pass on the codes in an argument with them.
        say(error.render().to_string().trim_end());
        return Ok(Status::BadInput);
    }
    error.print().map_err(|error| Failure::writing("standard output", &error))?;
    Ok(Status::Answered)
}
