//! `xcc count`.

use std::path::PathBuf;

use crate::cli::args::RunArgs;
use crate::cli::outcome::{Result, Status};
use crate::cli::output::Output;
use crate::cli::search;
use crate::cli::series::Series;
use crate::cli::shell::{Shell, quantity, say};
use crate::diagnostic::one_line;
use crate::engine::{Ending, Goal};
use crate::render;

/// Print the exact number of solutions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  xcc count std.queens -D n=10
  xcc count std.queens --up-to-symmetry
  xcc count std.menage --sweep n=3..10
  xcc count problem.dlx --timeout 10m")]
pub struct Args {
    /// Print each count as a line of JSON
    #[arg(long)]
    json: bool,

    /// Write to a file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args, shell: &mut Shell) -> Result<Status> {
    let series = Series::new(shell, &args.run)?;
    let mut output = Output::open(args.output.as_deref(), &shell.disk)?;
    for case in series.sweeps().flatten() {
        let instance = case.compile(shell)?;
        let outcome = search::run(shell, &args.run.search, &instance, Goal::Count, &mut output)?;
        let count = outcome.state.count;
        if outcome.ending == Ending::Stopped {
            let (reason, found) = (shell.stop.reason(), quantity(count, "solution"));
            say(case.about(format_args!("{reason}: at least {found}, a partial count")));
            output.abandon()?;
            return Ok(Status::Stopped);
        }
        if args.json {
            output.line(render::count_json(&count, &case.params(&instance)))?;
        } else if let Some((_, value)) = &case.swept {
            output.line(format_args!("{}\t{count}", one_line(&value.plain().to_string())))?;
        } else {
            output.line(count)?;
        }
        output.flush()?;
    }
    output.finish(&shell.disk)?;
    Ok(Status::Answered)
}
