//! DLX text to and from a problem.
