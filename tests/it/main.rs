//! The tests that use xcc as its users do. One binary, because linking is the slow part.

mod encodings;
mod fmt;
mod formats;
mod long_searches;
mod manual;
mod support;
mod teach;
