//! `xcc check`.

use crate::cli::args::ModelArgs;
use crate::cli::outcome::{Result, Status};
use crate::cli::search::say_sizes;
use crate::cli::shell::Shell;

/// Report errors and warnings, without searching
#[derive(clap::Args)]
#[command(after_help = "Examples:
  xcc check model.xcc
  xcc check std.soma --stats")]
pub struct Args {
    /// Print the problem's sizes on standard error
    #[arg(long)]
    stats: bool,

    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: &Args, shell: &mut Shell) -> Result<Status> {
    let mut loaded = args.model.load(shell)?;
    loaded.recipe.inputs.symmetry = true;
    let instance = loaded.compile(shell)?;
    if args.stats {
        say_sizes(instance.problem());
    }
    Ok(Status::Answered)
}
