//! Source in, solutions out.
