//! Times the release `xcc` as whole processes, and checks every answer.
//!
//! docs/performance.md explains the method. The tables come out as Markdown, ready for that page.

mod compile;
mod long;
mod models;
mod process;
mod race;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench speed --")]
struct Args {
    /// The sections to run [default: all]
    sections: Vec<Section>,

    /// A folder with suite.tsv and the DLX files that it names
    #[arg(long, value_name = "FOLDER")]
    suite: Option<PathBuf>,

    /// A folder of built solvers, under Knuth's names: dlx2, ssxcc, ssmcc-frb and so on
    #[arg(long, value_name = "FOLDER")]
    solvers: Option<PathBuf>,

    /// Race every solver that can take a problem, not only the one that suite.tsv names
    #[arg(long)]
    all_solvers: bool,

    /// Race only on the problems whose names contain this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,

    /// A file of sudokus with one solution each, one a line, to solve through --each
    #[arg(long, value_name = "FILE")]
    sudokus: Option<PathBuf>,

    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// One thread against other solvers; needs --suite and --solvers
    Race,
    /// Two threads against one
    Threads,
    /// Models, from source text to answer
    Models,
    /// Models against MiniZinc with Gecode; needs minizinc on the path
    Minizinc,
    /// Time and memory of compiling, at two sizes
    Compile,
    /// The cost and balance of --part, and the cost of --checkpoint
    Parts,
    /// Every expectation of stdlib and examples, slow ones included
    Library,
}

fn main() -> ExitCode {
    let args = Args::parse();
    // `cargo test --all-targets` runs this too, on an unoptimised build.
    if !args.bench {
        return ExitCode::SUCCESS;
    }
    let sections = match &args.sections[..] {
        [] => Section::value_variants(),
        named => named,
    };
    let mut status = ExitCode::SUCCESS;
    for section in sections {
        let outcome = match section {
            Section::Race => race::run(&args),
            Section::Threads => long::threads(),
            Section::Models => models::alone(args.sudokus.as_deref()),
            Section::Minizinc => models::against_minizinc(),
            Section::Compile => compile::run(),
            Section::Parts => long::parts(),
            Section::Library => models::library(),
        };
        if let Err(error) = outcome {
            eprintln!("error: {error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
