//! Expressions over unknowns.

use super::run;
use crate::model::{Op, Term};

/// Each line is a requirement, `=>`, and how many solutions it leaves.
#[track_caller]
fn check(statements: &str, table: &str) {
    for line in table.lines().filter(|line| !line.trim().is_empty()) {
        let (requirement, count) = line.split_once(" => ").unwrap();
        let found = run(&format!("{statements}\nrequire {requirement}")).count();
        assert_eq!(found.to_string(), count, "{requirement}");
    }
}

#[test]
fn the_nearest_truth_is_false_where_a_value_is_undefined() {
    check(
        "var x in 0..3",
        "
        6 / x >= 0 => 3
        not (6 / x >= 0) => 1
        6 / x != 3 => 2
        6 / x not in [3] => 2
        [1, 1][x] == 1 or x == 3 => 3
        (if x == 0 then [][0] else 1) == 1 => 3
        min(k for k in 1..2 where k <= x) == 1 => 3
        not all(k >= 0 for k in [[1], [2]][x]) => 2
        count(k > 5 for k in [[x], [2]][x]) == 0 => 2
        3 in [6 / x, 3] => 3
        all_different(6 / x, 7) => 3
    ",
    );
}

#[test]
fn unknown_indices() {
    check(
        "var v[0..2] in 0..2  var i in 0..3",
        "
        v[i] == 2 => 27
        v[v[i]] == i => 45
        sum(values(v)[0..<i]) == 0 => 40
        sum([[v[0]], [v[1], v[2]]][i]) == 2 => 18
        [k for k in v where v[k] == 0][i] == 2 => 9
        {v[k]: k for k in v}[i] == 0 => 6
    ",
    );
}

#[test]
fn guarded_lists() {
    check(
        "var lit[0..3] in bool  let on = [k for k in lit where lit[k]]",
        "
        len(on) == 2 => 6
        sum(on) == 3 => 4
        2 in on and 3 not in on => 4
        all_different(k % 2 for k in on) => 9
        on == [1, 3] => 1
        len(unique(k / 2 for k in on)) == 2 => 9
        all(b == a + 1 for (a, b) in zip(on, reverse(reverse(on))[1..<len(on)])) => 11
        connected(on, [(0, 1), (1, 2), (2, 3)]) => 11
        connected(0..3, [(k, (k + 1) % 4) for k in on]) => 5
    ",
    );
}

#[test]
fn structures_of_unknowns() {
    let statements = r#"
        var p in rect(2, 2)  var word in ["a", "ab", "abc"]  let (r, c) = p
        fn pick(k) { if k == 0 { return (c, 5) }  return (9, c) }
    "#;
    check(
        statements,
        r#"
        r < c => 3
        p + (1, 1) == (c + 1, r + 1) => 6
        (r, c) < (c, r) => 3
        pick(r)[1] == 5 => 6
        count(letter != "a" for letter in word) == r + c => 4
        "{word}{r}" == "ab1" => 2
        sort([c, r])[0] == 0 => 9
        sum(k for k in r..c) == 1 => 6
        (row = r, col = c).col == 1 => 6
    "#,
    );
}

#[test]
fn a_domain_may_mix_kinds() {
    let model = r#"var x in [1, "a", none, (1, 2), (1, 2, 3), 1]"#;
    check(
        model,
        r#"
        true => 5
        x == "a" => 1
        x != 1 => 4
        x > 0 => 1
        all(a < b for (a, b) in [x]) => 1
    "#,
    );
}

#[test]
fn recursion_that_only_unknowns_end() {
    let statements = "
        var a in -2..6  var b in 0..4
        fn factorial(n) = if n == 0 then 1 else n * factorial(n - 1)
        fn gcd(a, b) = if b == 0 then a else gcd(b, a % b)
        fn halvings((n, so_far)) = if n <= 1 then so_far else halvings((n / 2, so_far + 1))
    ";
    check(
        statements,
        "
        factorial(b) == 6 => 9
        a >= 0 and factorial(a) == factorial(b) => 7
        a > 0 and gcd(a, b) == 2 => 6
        halvings((a, 0)) == 2 => 15
        
    ",
    );
}

#[test]
fn a_recursion_has_no_value_where_it_goes_round_in_a_circle() {
    let statements = "
        var next[0..2] in 0..3
        fn hops(p) = if p == 3 then 0 else 1 + hops(next[p])
        fn arrives(p) = p == 3 or arrives(next[p])
    ";
    // By Cayley's formula, there are 16 trees on four nodes.
    check(statements, "all(arrives(p) for p in next) => 16\nhops(0) == 2 => 8");
}

#[test]
fn an_undefined_argument_does_not_recurse_for_ever() {
    let model = "var x in 0..1  fn steps(n) = if n == 0 then 0 else 1 + steps(n - 1)";
    assert_eq!(run(&format!("{model}  show steps(2 / x) == 2")).shown(), ["false", "true"]);
}

#[test]
fn blocks_under_unknowns_are_implications() {
    let count = |statements: &str| run(&format!("var x, y in 0..2\n{statements}")).count();
    assert_eq!(
        count(
            "if x == 0 { require y == 0 } else if x == 1 { require y < 2 } else { require false }"
        ),
        3
    );
    assert_eq!(count("for k in 0..2 where k <= x { let other = k  require y != other }"), 3);
    assert_eq!(count("for k in 0..<x { require y != k }"), 6);
    assert_eq!(count("for k in [[0], [1]][x] { require y != k }"), 4);
}

#[test]
fn an_undefined_objective_excludes_the_solution() {
    assert_eq!(run("var x in 0..2  minimize 6 / x").count(), 2);
}

#[test]
fn a_long_sum_is_one_term() {
    let run = run(&format!("var x in 0..1  require {} == 0", vec!["x"; 20_000].join(" - ")));
    let model = &run.program().model;
    let Term::Apply(_, sides) = &model.terms[model.requirements[0].term] else {
        panic!("not a comparison")
    };
    assert!(
        matches!(&model.terms[sides[0]], Term::Apply(Op::Sum, members) if members.len() == 20_000)
    );
    assert_eq!(run.count(), 1);
}
