//! Explanations and traces.
