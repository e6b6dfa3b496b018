//! Searches that outlast a process and outgrow a machine: checkpoints, parts, and merging them.
//!
//! Bytes come in and go out; the command line owns the files.

mod checkpoint;
mod fingerprint;
mod merge;
mod parts;

use checkpoint::Question;
pub use checkpoint::{Checkpoint, Identity, Listing, Printed, Refusal};
pub use merge::{Total, merge};
pub use parts::{Part, divide, whole};
