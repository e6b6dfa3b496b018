//! Syntax to model: runs loops and functions, and leaves unknowns symbolic.
