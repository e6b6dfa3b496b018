//! The modules of `stdlib/`, embedded in the binary.

use include_dir::{Dir, include_dir};

use crate::source::Source;

static STDLIB: Dir = include_dir!("$CARGO_MANIFEST_DIR/stdlib");

/// Each module's name, such as `std.queens`, with its text, in alphabetical order.
pub fn modules() -> Vec<(String, &'static str)> {
    let module = |file: &'static include_dir::File| {
        let stem = file.path().to_str()?.strip_suffix(".xcc")?;
        Some((format!("std.{stem}"), file.contents_utf8()?))
    };
    let mut modules: Vec<_> = STDLIB.files().filter_map(module).collect();
    modules.sort();
    modules
}

/// The module with a name such as `std.queens`.
pub fn source(name: &str) -> Option<Source> {
    let file = STDLIB.get_file(format!("{}.xcc", name.strip_prefix("std.")?))?;
    Some(Source { name: name.to_owned(), text: file.contents_utf8()?.to_owned(), library: true })
}
