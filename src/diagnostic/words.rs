//! Counts and lists, as a sentence has them.

use std::fmt::Display;

/// `1 option`, `2 options`.
pub fn quantity(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// At most so many of some names, and how many more there are.
pub fn list_of(names: impl ExactSizeIterator<Item = String>, most: usize, between: &str) -> String {
    // "And 1 more" would be no shorter than the name.
    let shown = if names.len() <= most + 1 { names.len() } else { most };
    let more = names.len() - shown;
    let list = names.take(shown).collect::<Vec<_>>().join(between);
    if more == 0 { list } else { format!("{list} and {more} more") }
}
