//! Model to problem.
