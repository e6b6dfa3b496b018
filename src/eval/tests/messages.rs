//! Errors and warnings, each after the source that causes it.

use std::fmt::Write;

use super::{defining, run_with};
use crate::eval::Inputs;
use crate::limits::Limits;

const FILES: &[(&str, &str)] = &[
    ("a.xcc", "import \"b.xcc\""),
    ("b.xcc", "import \"a.xcc\""),
    ("one.xcc", "param n = 1\nlet size = n\nassert n > 0, \"n must be positive\""),
    ("two.xcc", "let size = 2"),
];

/// Each line is a model, in which ` ¶ ` breaks a line.
#[track_caller]
fn reports(inputs: &Inputs, models: &str) -> String {
    let mut out = String::new();
    for model in models.lines().map(str::trim).filter(|model| !model.is_empty()) {
        let model = model.replace(" ¶ ", "\n");
        let report = run_with(&model, inputs, FILES).report();
        assert!(!report.is_empty(), "nothing is said of {model}");
        writeln!(out, "{model}\n\n{report}").unwrap();
    }
    out
}

#[test]
fn names() {
    insta::assert_snapshot!(reports(
        &Inputs::default(),
        r#"
        let cells = 1 ¶ let a = cels
        var q[0..1] in 0..1 ¶ require all_diferent(q)
        if false { show nowhere }
        let a = b ¶ let b = 1
        let a = 1 ¶ var a in 0..1
        let a = pentominoes
        let r = (piece = 1, turn = 2) ¶ let a = r.peice
        fn f(a) = a ¶ let b = f(1, 2)
        fn f(a) { if a > 0 { return 1 } } ¶ let b = f(0)
        let xs = [1] ¶ let a = xs(0)
    "#
    ));
}

#[test]
fn values() {
    insta::assert_snapshot!(reports(
        &Inputs::default(),
        r#"
        fn at(xs, k) = xs[k] ¶ for i in 0..2, j in 0..<i { let a = at([0, 0], i + j) }
        let a = "a" + "b"
        let a = 1 == "1"
        for (a, b) in [(1, 2, 3)] {}
        for k in 5 {}
        var x[0..2] in 0..1 ¶ require x[3] == 0
        var x in 0..1 ¶ require x == "a"
        var x in 0..1 ¶ require x
        var x[0..1] in bool ¶ require x
        var x[0..1] in bool ¶ require sum(x) == 1
        var x in bool ¶ require x + 1 == 2
        var x in rect(2, 2) ¶ require x + (1, 2, 3) == x
        var x[rect(2, 2)], k in 0..1 ¶ require x[k] == 0
        enum A { a } ¶ enum B { b } ¶ var x in A ¶ require x == b
        var x in 0..1 ¶ assert x == 0
        var x in 0..1 ¶ var y in 0..x
        var x in 9
    "#
    ));
}

#[test]
fn statements() {
    insta::assert_snapshot!(reports(
        &Inputs { symmetry: true, ..Inputs::default() },
        r#"
        if false { var x in 0..1 }
        fn f(x) { require x }
        var x in bool ¶ if x { minimize 1 }
        minimize 1 ¶ maximize 2
        tile t = "x" ¶ board b = "xx" ¶ place t on b ¶ place t on b
        tile t = box(2, 1, 1) ¶ board b = "xx" ¶ place t on b
        board b: hex = "xx"
        board b: sqare = "xx"
        board b = "xx" ¶ place rect(1, 1) on b
        secondary s ¶ option s
        primary p ¶ option p, p
        primary p, q ¶ option p, {q: 1}
        primary p ¶ secondary s ¶ option p, {s: true}
        primary p ¶ secondary s ¶ option p, {s: 1}, {s: 2}
        primary p ¶ option p cost 1 ¶ maximize 1
        var a, b in 0..1 ¶ symmetry a = v => b = v
        var q[0..1] in 0..1 ¶ symmetry q[r] = c => q[r] = c + 1
        param n = 1 ¶ expect 1 solution with m = 2
    "#
    ));
}

#[test]
fn modules() {
    let mut out = reports(
        &Inputs::default(),
        r#"
        import std.quens
        import "gone.xcc"
        import "a.xcc"
        import "one.xcc"(m = 1)
        import "one.xcc"(n = 0)
        import "one.xcc" ¶ import "two.xcc" ¶ let a = size
        import "one.xcc" as one ¶ let a = one.sise
    "#,
    );
    out += &reports(&defining(&[("rowz", "3")]), "param rows = 1 ¶ param cols = 1");
    out += &reports(&defining(&[("n", "eight")]), "param n = 1");
    insta::assert_snapshot!(out);
}

#[test]
fn a_fault_in_the_library_points_at_what_the_user_wrote() {
    for (model, inputs, blamed) in [
        (
            r#"import std.sudoku(puzzle = "123")"#,
            Inputs::default(),
            r#"import std.sudoku(puzzle = "123")"#,
        ),
        ("std.sudoku", defining(&[("puzzle", "123")]), "123"),
        ("import std.grid  let a = adjacent(5)", Inputs::default(), "adjacent(5)"),
    ] {
        let run = run_with(model, &inputs, &[]);
        assert_eq!(run.sources.text(run.outcome.err().unwrap().labels[0].span), blamed);
    }
}

#[test]
fn warnings() {
    insta::assert_snapshot!(reports(
        &Inputs::default(),
        r#"
        var x[0..2], k in 0..3 ¶ require x[k] == 0
        var k in 0..1 ¶ require (if k == 0 then [1][1] else 1) == 1
        var q[0..3] in 0..3 ¶ require all_different(q) and 3 in q
        var x[0..3], y in 0..1 ¶ require y == x[0]
        var x in 0..1 ¶ require x in ["0"]
        tile t = "x.x" ¶ board b = "xxx" ¶ place t on b
        primary p, q ¶ for k in 0..1 { option p, q }
    "#
    ));
}

#[test]
fn what_is_no_slip_gets_no_warning() {
    let model = "
        var x[0..2], k in 0..3
        require k < 3 implies x[k] == 0
        require x[if k > 0 then k - 1 else 0] < 3
        for i in x where i + 1 in x { require x[i] <= x[i + 1] }
    ";
    assert_eq!(run_with(model, &Inputs::default(), &[]).report(), "");
}

#[test]
fn limits() {
    let limits = Limits { steps: 1_000_000, variables: 100, options: 100, ..Limits::default() };
    insta::assert_snapshot!(reports(
        &Inputs { limits, ..Inputs::default() },
        r#"
        fn f(n) = f(n + 1) ¶ let a = f(0)
        fn f(n, k) = if n == 0 then k else f(n - 1, 2 * k) - f(n - 1, 2 * k + 1) ¶ let a = f(50, 0)
        for k in 0..10 ** 15 {}
        let a = 2 ** 64
        var x[rect(99999, 99999)] in bool
        var x[0..10 ** 15] in bool
        var x in 0..10 ** 15
        let a = reverse(0..10 ** 15)
        primary p[0..99] ¶ for i in p, j in 0..<i { option p[i], p[j] }
        fn nest(x, n) = if n == 0 then x else nest([x], n - 1) ¶ let a = nest(0, 999)
        fn double(x, n) = if n == 0 then x else double((x, x), n - 1) ¶ let a = double(0, 99)
        fn double(t, n) = if n == 0 then t else double(t ++ t, n - 1) ¶ let a = double("x", 99)
    "#
    ));
}
