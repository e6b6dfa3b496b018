//! Expressions without unknowns.

use super::constant;

/// Each line is an expression, `=>`, and its value.
#[track_caller]
fn check(statements: &str, table: &str) {
    for line in table.lines().filter(|line| !line.trim().is_empty()) {
        let (expression, value) = line.split_once(" => ").unwrap();
        assert_eq!(constant(statements, expression.trim()), value, "{expression}");
    }
}

#[test]
fn arithmetic() {
    check("", "
        [7 / 2, -7 / 2, 7 / -2, -7 / -2, -6 / 2] => [3, -4, -4, 3, -3]
        [7 % 3, -7 % 3, 7 % -3, -7 % -3, -6 % 3] => [1, 2, -2, -1, 0]
        [2 ** 3 ** 2, -2 ** 2, 0 ** 0, (-1) ** 99999999999, 1 - 2 - 3 - 4 - 5 - 6] => [512, -4, 1, -1, -19]
        (-9223372036854775807 - 1) % -1 => 0
        (-9223372036854775807 - 1) / -1 => error: -9223372036854775808 / -1 does not fit in a 64-bit integer
        abs(-9223372036854775807 - 1) => error: 9223372036854775808 does not fit in a 64-bit integer
        2 ** -1 => error: the exponent -1 is negative
        3 * (1, 2) - (1, 1) + -(0, 1) * 2 => (2, 3)
    ");
}

#[test]
fn comparisons() {
    check(
        "enum Colour { red, green }  enum Pet { cat }",
        r#"
        [1 < 2 <= 2, 1 < 2 < 2, 3 == 3 == 3] => [true, false, true]
        [(1, 2) < (1, 3), [1] < [1, 0], "ab" < "b", red < green] => [true, true, true, true]
        [0..2 == [0, 1, 2], 3..2 == [], 1 == none, none == none] => [true, true, false, true]
        [{1: 2, 3: 4} == {3: 4, 1: 2}, (a = 1, b = 2) == (b = 2, a = 1)] => [true, true]
        {0..2: "x"}[[0, 1, 2]] => "x"
        ["bc" in "abcd", 2 in {1: 2}, 1 in ["1"], 10 ** 17 in 0..10 ** 18] => [true, false, false, true]
        [Colour, Colour.green, int(green)] => [[red, green], green, 1]
        (1, 2) == [1, 2] => error: cannot compare a tuple with a list
        red == cat => error: cannot compare a member of `Colour` with a member of `Pet`
        [false and 1 / 0 == 1, true or [][0], false implies 1, true implies false implies 1] => [false, true, true, true]
    "#,
    );
}

#[test]
fn lists_and_maps() {
    check(
        "",
        r#"
        [[5, 6, 7, 8][1..2], (1, 2, 3)[0..<2], [1][3..2], (10..20)[2..3]] => [[6, 7], (1, 2), [], [12, 13]]
        [5, 6][-1] => error: the index -1 is out of range for a list of length 2
        [5, 6][1..2] => error: the slice 1..2 is out of range for a list of length 2
        [len(0..<10 ** 18), sum(1..10 ** 9), max(0..<10 ** 18)] => [1000000000000000000, 500000000500000000, 999999999999999999]
        [keys({2: 0, 1: 5}), values({2: 0, 1: 5}), entries("ab"), indices([7, 7])] => [[2, 1], [0, 5], [(0, "a"), (1, "b")], [0, 1]]
        [reverse(1..3), reverse("ab"), sort([3, 1, 2]), unique("ABA")] => [[3, 2, 1], "ba", [1, 2, 3], ["A", "B"]]
        [flatten([[(0, 0)], [], [(1, 1)]]), flatten([(1, 2), 3..4]), [1] ++ 2..3] => [[(0, 0), (1, 1)], [1, 2, 3, 4], [1, 2, 3]]
        zip(0..10 ** 15, "ab") => [(0, "a"), (1, "b")]
        sort([1, "a"]) => error: cannot compare an integer with a text
        [min(3, 1, 2), max((1, 5)), sum({1: 10}), product([]), count(true, false, true)] => [1, 5, 10, 1, 2]
        [all([]), any([]), all_different(1, "1"), all_different([(1, 2), (1, 2)])] => [true, false, true, false]
        [(a, c) for (a, _) in [(1, 2), (3, 4)], c in 0..<a where c != 1] => [(1, 0), (3, 0), (3, 2)]
        {k % 2: 0 for k in 0..3} => {0: 0, 1: 0}
        {k % 2: k for k in 0..3} => error: the key 0 has two values, 0 and 2
        [(40, 1) in rect(41, 2), (41, 1) in rect(41, 2), bool] => [true, false, [false, true]]
    "#,
    );
}

#[test]
fn texts_and_data() {
    check(
        "",
        r#"
        ["{1 + 1} {"a"} {["a"]} {{", "aéb"[1], len("aéb"), "aéb"[1..2]] => ["2 a [\"a\"] {{", "é", 3, "éb"]
        join("é{k}" for k in 0..999)[1..3] ++ join("é" for k in 0..999)[999] => "0é1é"
        [split(" a  b "), split("a,,b", ","), lines("a\n\nb\n"), join(1..3, "-")] => [["a", "b"], ["a", "", "b"], ["a", "", "b"], "1-2-3"]
        [replace("aXa", "a", "bb"), upper("é"), lower("A"), trim(" a ")] => ["bbXbb", "É", "a", "a"]
        [int("-12"), int(true), is_int("1x"), is_int("7"), is_int(7), is_int(none)] => [-12, 1, false, true, true, false]
        csv("a,b\n1,\"x,y\"\n\n2, z\n") => [{"a": "1", "b": "x,y"}, {"a": "2", "b": "z"}]
        csv("a;b\n1,5;2")[0].a => "1,5"
        csv("a,b\n1") => error: line 2 of the CSV has 1 fields, and its header has 2
        json("{{\"b\": [1, 2.0, null], \"a\": true}}") => {"b": [1, 2, none], "a": true}
        json("1.5") => error: the JSON number 1.5 is not a 64-bit integer
    "#,
    );
}

#[test]
fn geometry() {
    check(
        "tile square[k in 1..2] = rect(k, 1)  tile L = \"#.\\n##\"",
        r#"
        [rect(2, 2), box(2, 1, 1), rect(0, 5)] => [[(0, 0), (0, 1), (1, 0), (1, 1)], [(0, 0, 0), (1, 0, 0)], []]
        grid("\na.\n b\n") => {(0, 0): "a", (1, 1): "b"}
        shape("x\n\n\n.x") => [(0, 0, 0), (1, 0, 1)]
        tiles("ab\na")["a"] => (name = "a", cells = [(0, 0), (1, 0)])
        [square[2].name, L.cells] => ["square[2]", [(0, 0), (1, 0), (1, 1)]]
        [connected([1, 2, 3], [(1, 2), (3, 2)]), connected([1, 3], [(1, 2), (2, 3)]), connected([], [])] => [true, false, true]
    "#,
    );
}

#[test]
fn functions_and_names() {
    let statements = "
        fn fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)
        fn even(n) = n == 0 or odd(n - 1)
        fn odd(n) = n != 0 and even(n - 1)
        fn sign(n) { if n < 0 { return -1 } else if n == 0 { return 0 }  let one = 1  return one }
        fn twice(f, x) = f(f(x))
        fn first(m) = [k for k in m, _ in 0..99][0]
        fn size(xs) = len(xs)
        let len = len([0, 0])
    ";
    check(
        statements,
        "
        fib(90) => 2880067194370816120
        [even(9000), odd(7)] => [true, true]
        [sign(k) for k in -1..1] => [-1, 0, 1]
        [twice(fib, 7), twice(abs, -1)] => [233, 1]
        [first({1: 0, 2: 0}), first({2: 0, 1: 0})] => [1, 2]
        [size([0]), len] => [1, 2]
    ",
    );
}
