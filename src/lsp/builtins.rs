//! What an editor says about each built-in name.

pub fn name(heading: &str) -> &str {
    heading.split_once('(').map_or(heading, |(name, _)| name)
}

/// How each is called, and what it gives.
pub const BUILTINS: &[(&str, &str)] = &[
    ("len(xs)", "The number of members of a list, a map or a text."),
    ("keys(map)", "The keys of a map, in its order."),
    ("values(map)", "The values of a map, in its order."),
    ("entries(xs)", "The pairs `(key, value)` of a map, or `(index, value)` of a list."),
    ("indices(xs)", "The indices of a list or a text, from 0."),
    ("reverse(xs)", "The members in the opposite order."),
    ("sort(xs)", "The members in increasing order."),
    ("unique(xs)", "The members without their repeats."),
    ("flatten(lists)", "The members of several lists, as one list."),
    ("zip(xs, ys)", "The tuples of members that have the same index."),
    ("bool", "The two truth values, as a domain."),
    ("abs(n)", "A number without its sign."),
    ("min(xs)", "The least member, or the least of several arguments."),
    ("max(xs)", "The greatest member, or the greatest of several arguments."),
    ("sum(xs)", "The sum of the members, or of several arguments."),
    ("product(xs)", "The product of the members, or of several arguments."),
    ("count(xs)", "How many of the members are true."),
    ("all(xs)", "Whether every member is true."),
    ("any(xs)", "Whether some member is true."),
    ("all_different(xs)", "Whether no two members are equal."),
    ("int(x)", "The integer that a text spells."),
    ("is_int(text)", "Whether a text spells an integer."),
    ("text(x)", "A value as text."),
    ("split(text, separator)", "The fields of a text; without a separator, its words."),
    ("join(texts, separator)", "One text, with the separator between the members."),
    ("replace(text, old, new)", "The text with each `old` replaced by `new`."),
    ("upper(text)", "The text in capital letters."),
    ("lower(text)", "The text in small letters."),
    ("trim(text)", "The text without the space at its ends."),
    ("lines(text)", "The lines of a text."),
    ("read(path)", "The text of a file, whose path is relative to this source."),
    ("csv(text)", "A map for each row, keyed by the header."),
    ("json(text)", "The value that a JSON text describes."),
    ("rect(rows, cols)", "The cells `(r, c)` of a rectangle, from 0."),
    ("box(layers, rows, cols)", "The cells `(l, r, c)` of a box, from 0."),
    ("grid(picture)", "A map from each cell to its character, without `.` and spaces."),
    ("shape(picture)", "The cells that a picture draws."),
    ("tiles(picture)", "A map from each character of a picture to the tile that it draws."),
    ("filled(board)", "Whether a tile covers every cell."),
    ("placed(board)", "The placements chosen, as a guarded list of records `(name, cells)`."),
    ("connected(nodes, edges)", "Whether the nodes present form at most one component."),
];

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn every_built_in_name_is_described() {
        let described = super::BUILTINS.iter().map(|(heading, _)| super::name(heading));
        assert_eq!(BTreeSet::from_iter(described), crate::eval::builtin_names().collect());
    }
}
