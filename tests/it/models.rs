//! The models of `tests/models`, and faults that users of other solvers have reported.

use serde_json::json;

use crate::support::{Scratch, model, on_model, xcc};

#[test]
fn the_models_meet_their_expectations() {
    let folder = crate::support::project("tests/models");
    xcc(&["test", folder.to_str().unwrap(), "--threads", "1"]).exits(0).shows(" passed, 0 failed");
}

/// The numbers of primary items, secondary items and options.
fn sizes(name: &str, flags: &[&str]) -> [usize; 3] {
    let stats = xcc(&[&["check", &model(name), "--stats"], flags].concat()).exits(0).stderr;
    ["primary items: ", "secondary items: ", "options: "].map(|label| {
        stats.lines().find_map(|line| line.strip_prefix(label)).expect(&stats).parse().unwrap()
    })
}

#[test]
fn the_models_compile_to_the_sizes_an_expert_would_reach() {
    assert_eq!(sizes("lecture-csp", &["--encoding", "textbook"]), [4, 6, 15]);
    assert_eq!(sizes("menage", &[]), [10, 0, 15]);
    assert_eq!(sizes("sudoku", &["-D", &format!("puzzle={}", ".".repeat(81))]), [324, 0, 729]);
    assert_eq!(sizes("soma", &[]), [34, 0, 688]);
    assert_eq!(sizes("pentominoes", &[]), [72, 0, 2056]);
    assert!(matches!(sizes("queens", &[]), [16, ..=30, 64]));
    assert!(matches!(sizes("macmahon", &[]), [48, 38, ..=1008]));
    assert!(matches!(sizes("dominate", &[]), [..=65, 0, 64]));
}

/// Listing, counting and a limit agree, in every engine.
#[track_caller]
fn has_solutions(source: &str, count: usize) {
    for engine in ["--engine=auto", "--engine=links", "--engine=cells", "--engine=bits"] {
        on_model(source, "count", &[engine]).counts(count);
        let listed = |flag| on_model(source, "solve", &[engine, "--json", flag]).json().len();
        assert_eq!([listed("--all"), listed("-n2")], [count, count.min(2)], "{engine}");
    }
}

#[test]
fn a_solution_at_depth_zero_is_a_solution() {
    has_solutions("", 1);
    has_solutions("var x[[]] in []", 1);
    has_solutions("var x in []", 0);
}

#[test]
fn optional_items_end() {
    has_solutions("0:1|A 0:1|B\nA\nB\n", 4);
}

#[test]
fn all_different_takes_repeats_spare_values_and_gaps() {
    has_solutions("var x, y in 1..3 require all_different(x, y, x)", 0);
    has_solutions("var x, y in [1, 5, 9] require all_different(x, y)", 6);
}

#[test]
fn the_first_option_is_printed() {
    on_model("A B\nA\nB\n", "solve", &[]).exits(0).prints("A\nB\n");
}

#[test]
fn options_past_65_535_are_told_apart() {
    let text = format!("A B | x\n{}A x:1\nB x:1\n", "A x:0\n".repeat(70_000));
    let found = on_model(&text, "solve", &["--all", "--json"]).exits(0).json();
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["options"], json!([["A", "x:1"], ["B", "x:1"]]));
}

#[test]
fn a_solution_is_in_the_users_own_coordinates() {
    let source = "tile d = \"##\" board b = [(-7, 40), (-7, 41)] place d on b var v[[12]] in [-5]";
    let expected = json!({"b": [{"name": "d", "cells": [[-7, 40], [-7, 41]]}], "v": {"12": -5}});
    assert_eq!(on_model(source, "solve", &["--json"]).exits(0).json()[0]["values"], expected);
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let text = "param word = \"ab\"\n\tvar x in 1..len(word)\nrequire x > 0";
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.into(), windows.clone().into_bytes(), utf16(&windows)] {
        let scratch = Scratch::with("m.xcc", bytes);
        scratch.write("word", utf16("\u{feff}abc\r\n"));
        scratch.xcc(&["count", "m.xcc"]).counts(2);
        scratch.xcc(&["count", "m.xcc", "-D", "word=@word"]).counts(3);
        scratch.xcc(&["count", "m.xcc", "--each", "word=@word"]).counts(3);
    }
}
