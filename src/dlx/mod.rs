//! Problems as text: the forms that other exact-cover programs read, and the one that we write.

mod listing;
mod objective;
mod read;
mod write;

pub use listing::Listing;
pub use read::{Format, Input};
pub use write::{Fitted, Settings, fit, write};
