//! The compiler's encodings: their sizes, and counts that are known from elsewhere.

use crate::support::{Run, model, on_model, xcc};

/// Primary items, secondary items and options of DLX text, and the length of its longest option.
fn size(compiled: Run) -> [usize; 4] {
    let text = compiled.exits(0).stdout;
    let mut lines = text.lines().filter(|line| !line.starts_with('|'));
    let items = lines.next().unwrap();
    let (primary, secondary) = items.split_once(" | ").unwrap_or((items, ""));
    let words = |line: &str| line.split_whitespace().count();
    [words(primary), words(secondary), lines.clone().count(), lines.map(words).max().unwrap_or(0)]
}

fn size_of(source: &str) -> [usize; 4] {
    size(on_model(source, "compile", &[]))
}

#[track_caller]
fn counts(source: &str, expected: u64) {
    for encoding in ["compact", "textbook"] {
        let count = on_model(source, "count", &["--encoding", encoding]).exits(0).stdout;
        assert_eq!(count.trim(), expected.to_string(), "{encoding}: {source}");
    }
}

#[track_caller]
fn passes(source: &str) {
    on_model(source, "test", &[]).exits(0);
}

#[test]
fn the_models_have_the_sizes_that_an_expert_would_write() {
    let empty = format!("puzzle={}", ".".repeat(81));
    for (name, flags, expected) in [
        ("lecture-csp", vec!["--encoding", "textbook"], [4, 6, 15, 4]),
        ("menage", vec![], [10, 0, 15, 2]),
        // Four of the 30 diagonals have one square.
        ("queens", vec![], [16, 26, 64, 4]),
        ("sudoku", vec!["-D", &empty], [324, 0, 729, 4]),
        ("soma", vec![], [34, 0, 688, 5]),
        ("pentominoes", vec![], [72, 0, 2056, 6]),
        ("macmahon", vec![], [48, 38, 1008, 6]),
        // A queen in the centre sees 28 squares.
        ("dominate", vec![], [65, 0, 64, 29]),
    ] {
        assert_eq!(
            size(xcc(&[&["compile", &model(name)], &flags[..]].concat())),
            expected,
            "{name}"
        );
    }
}

#[test]
fn what_says_nothing_is_dropped() {
    let dominoes =
        "tile D = rect(1, 2)  board b = rect(4, 4)  place D on b times any with rotations";
    assert_eq!(size_of(&format!("{dominoes}  require filled(b)")), [16, 0, 24, 2]);
    assert_eq!(size_of("tile D = rect(1, 2)  board b = rect(1, 4)  place D on b"), [1, 2, 3, 3]);
    assert_eq!(size_of("var f[0..5] in bool  require 1 <= count(f) <= 3"), [1, 0, 6, 1]);
    assert_eq!(size_of("var x, y in 0..2  require x == y  require y == x"), [2, 1, 6, 2]);
}

#[test]
fn a_sum_of_different_digits_chooses_the_set_first() {
    // 8 is 1 + 2 + 5 or 1 + 3 + 4: two sets, and five digits for each cell.
    let kakuro = "var x[0..2] in 1..9  require all_different(x) and sum(x) == 8";
    assert_eq!(size_of(kakuro)[2], 2 + 3 * 5);
    counts(kakuro, 12);
}

#[test]
fn all_different_takes_repeats_gaps_and_spare_values() {
    counts("var x, y in 0..5  require all_different(x, y, x)", 0);
    counts("var x[0..2] in [1, 5, 9, 40]  require all_different(x)", 24);
    counts("var x[0..3] in [1, 5, 9]  require all_different(x)", 0);
    counts("var x, y in 0..2  require all_different(x, 2 - x, y)", 2);
}

#[test]
fn two_views_of_one_variable_count_twice() {
    counts("var x, y in 0..2  require count(x > 0, x > 1, y > 0) == 2", 3);
}

#[test]
fn empty_things_have_the_right_counts() {
    counts("var x[0..<0] in []", 1);
    counts("var x in []", 0);
    counts("let n = 1", 1);
    counts("var x in 0..2  require 1 > 2", 0);
}

#[test]
fn helpers_never_multiply_a_count() {
    counts("var x[0..3] in 0..2  require (x[0] < x[1]) or (x[2] < x[3])", 81 - 36);
    // Reading a secondary item does not colour it.
    counts("primary p  secondary s  option p  option p, {s: 1}  require s == 1", 1);
}

#[test]
fn wide_constraints_keep_published_counts() {
    // Proper 3-colourings of the 4 by 4 grid: OEIS A078099.
    passes(
        "var x[rect(4, 4)] in 0..2
         require count(x[p] == x[p + d] for p in x, d in [(0, 1), (1, 0)] where p + d in x) == 0
         expect 7812 solutions",
    );
    // Connected sets of cells of the 3 by 3 grid, OEIS A059525, and the empty set.
    let connected = "var on[rect(3, 3)] in bool
        let sides = [(p, p + d) for p in on, d in [(0, 1), (1, 0)] where p + d in on]
        require connected([p for p in on where on[p]], sides)";
    counts(connected, 218 + 1);
    passes("var x[0..7] in 0..7  require sort(values(x)) == 0..7  expect 40320 solutions");
}

#[test]
fn a_product_is_cut_by_divisibility() {
    // One 4, or two 2s, among thirty factors.
    passes("var x[0..<30] in 1..9  require product(x) == 4  expect 465 solutions");
}

#[test]
fn equal_maps_that_an_unknown_chooses_between_keep_their_orders() {
    let [up, down] = ["{1: 5, 2: 7}", "{2: 7, 1: 5}"];
    for chosen in [
        format!("if x == 0 then {up} else {down}"),
        format!("[{up}, {down}][x]"),
        format!("{{0: {up}, 1: {down}}}[x]"),
        format!("[(m = {up}), (m = {down})][x].m"),
    ] {
        counts(&format!("var x in 0..1  require values({chosen})[0] == 7 and x == 1"), 1);
        counts(&format!("var x in 0..1  require ({chosen}) == {up}"), 2);
    }
}

#[test]
fn an_import_that_spells_out_a_default_is_the_same_import() {
    passes("import std.queens  import std.queens(n = 8)  expect 92 solutions");
}

#[test]
fn a_primary_item_may_be_covered_any_number_of_times() {
    counts("primary p times any  primary q[0..2] times 0..1  for k in q { option p, q[k] }", 8);
}

#[test]
fn large_domains_are_added_by_digits() {
    assert!(size_of("var x, y in 0..<5000  require x < y")[2] < 11_000);
    passes("var x, y, z in 0..<2000  require x + y + 1990 <= z  expect 220 solutions");
    passes("var x, y in 0..<2000  require x < y  maximize x  expect cost 1998");
}

#[test]
fn terms_that_read_one_sum_share_its_helper() {
    // 0 + 1 + ... + 9 is 45, so `a + b` is 10.
    let source = "var a, b in 0..<40  require sum(k for k in 0..<a + b) == 45";
    assert!(size_of(source)[2] <= 40 * 40 + 2 * 40);
    counts(source, 11);
}

#[test]
fn an_overflow_that_the_unknowns_can_reach_is_an_error() {
    let run = on_model("var x, y in [1, 2 ** 62]  require x + y > 0", "count", &[]).exits(2);
    assert!(run.stderr.contains("overflows 64 bits"), "{run}");
    counts("var x in [1, 99]  require x > 9 or 2 ** x == 2", 2);
}

#[test]
fn a_textbook_table_past_the_limit_is_refused_by_name() {
    let source = "var x[0..<20] in 0..9\nrequire sum(x) == 90";
    let run = on_model(source, "count", &["--encoding", "textbook"]).exits(2);
    assert!(
        run.stderr.contains("require sum(x) == 90") && run.stderr.contains("--max-options"),
        "{run}"
    );
}

#[test]
fn classes_are_never_a_division() {
    let dominoes =
        "tile D = rect(1, 2)  board b = rect(4, 4)  place D on b times any with rotations
        require filled(b)  expect 36 solutions  expect 9 solutions up to symmetry";
    passes(dominoes);
    // Of the three tilings of 2 by 3, one is its own mirror image.
    passes(&dominoes.replace("rect(4, 4)", "rect(2, 3)").replace("36", "3").replace(" 9 ", " 2 "));
}

#[test]
fn a_generator_moves_raw_options_by_their_colours() {
    // ABC forwards or backwards in a row of four: two classes under reversal.
    passes(
        "primary word  secondary letter[0..3]
         for at in 0..1, w in [\"ABC\", \"CBA\"] { option word, {letter[at + k]: w[k] for k in 0..2} }
         symmetry letter[i] = c => letter[3 - i] = c
         expect 4 solutions  expect 2 solutions up to symmetry",
    );
}

#[test]
fn symmetry_without_a_group_says_why() {
    for (source, why) in [
        ("var x in 0..1", "no board"),
        ("board a = rect(1, 1)  board b = rect(1, 1)", "more than one board"),
        ("board a = rect(1, 1)  var x in 0..1", "variables"),
    ] {
        let run = on_model(source, "count", &["--up-to-symmetry"]).exits(2);
        assert!(run.stderr.contains(why), "{run}");
    }
}
