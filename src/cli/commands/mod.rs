//! The commands, one to a file. The doc comment on a command's `Args` is its line in `--help`.

mod completions;
mod fmt;
mod lsp;

use super::outcome::{Result, Status};
use super::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    Fmt(fmt::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(&self, shell: &mut Shell) -> Result<Status> {
        match self {
            Self::Fmt(args) => fmt::run(args, shell),
            Self::Lsp(args) => lsp::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
