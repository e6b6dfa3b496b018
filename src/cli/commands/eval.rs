//! `xcc eval`.

use crate::cli::args::ModelArgs;
use crate::cli::outcome::{Result, Status};
use crate::cli::output::Output;
use crate::cli::shell::Shell;
use crate::diagnostic::printable;
use crate::eval;

/// Print the value of a constant, to see how a puzzle was read
#[derive(clap::Args)]
#[command(after_help = "Examples:
  xcc eval std.queens 'n * n'
  xcc eval model.xcc -D puzzle=@today.txt 'grid(puzzle)'")]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,

    /// An expression without unknowns, which may use the model's names
    #[arg(allow_hyphen_values = true)]
    expr: String,
}

pub fn run(args: &Args, shell: &mut Shell) -> Result<Status> {
    let loaded = args.model.load(shell)?;
    let (root, inputs) = (loaded.root("`xcc eval`")?, &loaded.recipe.inputs);
    let (sources, mut warnings) = (&mut shell.sources, Vec::new());
    let value = eval::constant(sources, root, inputs, &shell.disk, &mut warnings, &args.expr);
    shell.warn(warnings);
    Output::print(&printable(&format!("{}\n", value?.plain())))?;
    Ok(Status::Answered)
}
