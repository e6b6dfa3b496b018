//! `xcc check`.

use crate::cli::args::BuildArgs;
use crate::cli::outcome::{Result, Status};
use crate::cli::search::say_sizes;
use crate::cli::shell::Shell;

/// Report errors and warnings, without searching
#[derive(clap::Args)]
#[command(after_help = "Examples:
  xcc check model.xcc
  xcc check std.soma --stats")]
pub struct Args {
    #[command(flatten)]
    build: BuildArgs,
}

pub fn run(args: &Args, shell: &mut Shell) -> Result<Status> {
    let mut loaded = args.build.model.load(shell)?;
    loaded.recipe.inputs.symmetry = true;
    let instance = loaded.compile(shell)?;
    if args.build.stats {
        say_sizes(instance.problem());
    }
    Ok(Status::Answered)
}
