//! A constraint language that compiles to exact cover with colours, and a solver for it.

// Imports point down this list.
mod cli;

mod lsp;

mod teach;

mod render;

mod pipeline;

mod solution;

mod lower;

mod eval;

mod model;

mod syntax;

mod dlx;

mod durable;

mod engine;

mod geometry;

mod problem;

mod diagnostic;

mod limits;

mod source;

#[doc(hidden)]
pub use cli::main as run_command_line;
