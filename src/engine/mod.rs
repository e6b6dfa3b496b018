//! Problem to covers. The engines know nothing of the language, and look only at structure.

mod interface;

pub use interface::*;
