//! `xcc list`.

use crate::cli::load::suggest_module;
use crate::cli::outcome::{Result, Status};
use crate::cli::output::Output;
use crate::cli::shell::Shell;
use crate::diagnostic::Diagnostic;
use crate::eval::library;
use crate::source::Source;
use crate::syntax::{self, ast::StatementKind};

/// A default that is longer than this is a puzzle or a word list, and is left out.
const LONGEST_DEFAULT: usize = 24;

/// List the library's modules, or print the source of one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  xcc list
  xcc list sudoku > mine.xcc")]
pub struct Args {
    /// A module, with or without its `std.`
    name: Option<String>,
}

pub fn run(args: &Args, shell: &mut Shell) -> Result<Status> {
    Output::print(&match &args.name {
        Some(name) => module(name)?.text,
        None => catalogue(shell)?,
    })?;
    Ok(Status::Answered)
}

fn module(name: &str) -> Result<Source, Diagnostic> {
    library::source(name).or_else(|| library::source(&format!("std.{name}"))).ok_or_else(|| {
        suggest_module(Diagnostic::error(format!("the library has no module `{name}`")), name)
    })
}

/// Each module with the first paragraph of its documentation, and its parameters below.
fn catalogue(shell: &mut Shell) -> Result<String> {
    let modules = library::modules();
    let width = modules.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (name, text) in modules {
        let file = syntax::parse(shell.sources.add(module(&name)?), text)?;
        let doc = file.doc.as_deref().unwrap_or_default();
        let summary = doc.lines().map(str::trim).take_while(|line| !line.is_empty());
        let params = file.statements.iter().filter_map(|statement| {
            let StatementKind::Param { name, default } = &statement.kind else { return None };
            let default = &text[default.span.bytes()];
            let brief = default.len() <= LONGEST_DEFAULT && !default.contains('\n');
            Some(format!("{} = {}", name.text, if brief { default } else { "..." }))
        });
        let params = Some(Vec::from_iter(params).join(", ")).filter(|params| !params.is_empty());
        let mut label = name.as_str();
        for line in summary.map(String::from).chain(params.map(|params| format!("({params})"))) {
            lines.push(format!("{:width$}  {line}\n", std::mem::take(&mut label)));
        }
        lines.extend((!label.is_empty()).then(|| format!("{label}\n")));
    }
    Ok(lines.concat())
}
