//! The commands, one to a file. The doc comment on a command's `Args` is its line in `--help`.

mod check;
mod compile;
mod completions;
mod count;
mod decode;
mod estimate;
mod eval;
mod explain;
mod fmt;
mod list;
mod lsp;
mod merge;
mod solve;
mod test;
mod trace;

use super::outcome::{Result, Status};
use super::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Count(count::Args),
    Compile(compile::Args),
    Check(check::Args),
    Test(test::Args),
    Eval(eval::Args),
    Estimate(estimate::Args),
    Merge(merge::Args),
    Explain(explain::Args),
    Trace(trace::Args),
    Decode(decode::Args),
    List(list::Args),
    Fmt(fmt::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(&self, shell: &mut Shell) -> Result<Status> {
        match self {
            Self::Solve(args) => solve::run(args, shell),
            Self::Count(args) => count::run(args, shell),
            Self::Compile(args) => compile::run(args, shell),
            Self::Check(args) => check::run(args, shell),
            Self::Test(args) => test::run(args, shell),
            Self::Eval(args) => eval::run(args, shell),
            Self::Estimate(args) => estimate::run(args, shell),
            Self::Merge(args) => merge::run(args, shell),
            Self::Explain(args) => explain::run(args, shell),
            Self::Trace(args) => trace::run(args, shell),
            Self::Decode(args) => decode::run(args, shell),
            Self::List(args) => list::run(args, shell),
            Self::Fmt(args) => fmt::run(args, shell),
            Self::Lsp(args) => lsp::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
