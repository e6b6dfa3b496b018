//! The library and the examples: their expectations, their helpers, and how they read puzzles.

use std::fs;

use crate::support::{Run, Scratch, on_model, project, xcc};

/// The library's default sudoku, and its published solution's first row.
const PI: &str =
    "..3.1....415....9.2.65..3..5...8...9.7.9...32.38..4.6....26.4.3...3....832...795.";
const PI_BEGINS: &str = "[7, 9, 3, 4, 1, 2, 6, 8, 5]";

fn run(command: &str, module: &str, puzzle: &str, flags: &[&str]) -> Run {
    let module = format!("std.{module}");
    let args = [&[command, &module, "-D", "puzzle=@puzzle.txt"], flags].concat();
    Scratch::with("puzzle.txt", puzzle).xcc(&args)
}

/// Each expression must hold where the module is imported.
#[track_caller]
fn holds(module: &str, facts: &[&str]) {
    let asserts: String = facts.iter().map(|fact| format!("assert {fact}, \"false\"\n")).collect();
    on_model(&format!("import std.{module}\n{asserts}"), "count", &[]).counts(1);
}

#[test]
fn every_quick_expectation_holds() {
    for folder in ["stdlib", "examples"] {
        xcc(&["test", "--threads", "1", project(folder).to_str().unwrap()]).exits(0);
    }
}

#[test]
fn every_module_is_in_the_manual_and_solves_its_default() {
    let manual = fs::read_to_string(project("docs/library.md")).unwrap();
    for entry in fs::read_dir(project("stdlib")).unwrap() {
        let name = format!("std.{}", entry.unwrap().path().file_stem().unwrap().display());
        assert!(manual.contains(&format!("`{name}`")), "{name} is not in the manual");
        let solved = xcc(&["solve", &name]).exits(0);
        assert!(!solved.stderr.to_lowercase().contains("warning"), "{name}: {solved}");
    }
}

#[test]
fn list_helpers() {
    holds(
        "list",
        &[
            "last([1, 2]) == 2 and take([1], 3) == [1] and drop([1], 3) == []",
            "rotate([1, 2, 3], 1) == [2, 3, 1] and rotate([], 1) == []",
            "position([5, 6, 6], 6) == 1 and position([5], 6) == none",
            "occurrences([5, 6, 6], 6) == 2",
            "chunks(1..5, 2) == [[1, 2], [3, 4], [5]] and chunks([], 2) == []",
            "windows(1..3, 2) == [[1, 2], [2, 3]] and windows([1], 3) == []",
            "consecutive(1..3) == [(1, 2), (2, 3)] and pairs(1..3) == [(1, 2), (1, 3), (2, 3)]",
            "len(combinations(1..6, 3)) == 20 and combinations([1], 2) == []",
            "increasing([1, 2]) and not increasing([1, 1])",
            "groups({1: 7, 2: 8, 3: 7}) == {7: [1, 3], 8: [2]}",
        ],
    );
}

#[test]
fn text_helpers() {
    holds(
        "text",
        &[
            r#"starts_with("abc", "ab") and not starts_with("a", "ab")"#,
            r#"ends_with("abc", "bc") and not ends_with("c", "bc")"#,
            r#"without("a-b c", " -") == "abc" and is_letter("é") and not is_letter("7")"#,
            r#"paragraphs("\na\nb\n \n\nc") == ["a\nb", "c"]"#,
            r#"word_list("one, Two\nONE") == ["ONE", "TWO"]"#,
        ],
    );
}

#[test]
fn grid_helpers() {
    holds(
        "grid",
        &[
            r#"table("12 .\n- b") == {(0, 0): "12", (1, 1): "b"}"#,
            "extent(rect(2, 3)) == (2, 3) and len(king_steps) == 8",
            "columns_of(rect(2, 1)) == [[(0, 0), (1, 0)]] and len(rows_of(rect(2, 1))) == 2",
            "neighbours((0, 0), rect(2, 2)) == [(0, 1), (1, 0)]",
            "len(adjacent(rect(3, 4))) == 17 and len(adjacent(box(2, 2, 2))) == 12",
            r####"[len(orientations(shape(s))) for s in ["#", "##", "###\n#..", "##.\n.##"]] == [1, 2, 8, 4]"####,
        ],
    );
    let count = |model: &str| on_model(&format!("import std.grid\n{model}"), "count", &[]);
    count("var x[rect(4, 4)] in 1..4 require latin(x)").counts(576);
    count("var x[adjacent(rect(3, 3))] in bool require one_loop(x)").counts(13);
    // With the first domino across, the rest is a strip of 2 by 2, which has two tilings.
    count(
        "tile d = \"##\" board b = rect(2, 4) place d on b times any with rotations
         require filled(b) and same_tile(b, (0, 0), (0, 1))",
    )
    .counts(2);
}

#[test]
fn piece_sets_are_complete() {
    holds(
        "polyomino",
        &[
            "[len(polyominoes(n)) for n in 1..6] == [1, 1, 2, 5, 12, 35]",
            "len(one_sided(tetrominoes)) == 7 and len(one_sided(pentominoes)) == 18",
            r#"keys(renamed(trominoes, "3")) == ["I3", "L3"]"#,
        ],
    );
    // Each set has as many placements in a large board as there are fixed polyforms, when they
    // must all begin at one cell.
    for (module, pieces, board, firsts, fixed) in [
        ("polyomino", "trominoes", "square = rect(9, 9)", "(0, 4)", 6),
        ("polyomino", "tetrominoes", "square = rect(9, 9)", "(0, 4)", 19),
        ("polyomino", "pentominoes", "square = rect(9, 9)", "(0, 4)", 63),
        ("polycube", "tricubes", "cube = box(3, 5, 5)", "(0, 2, 2)", 15),
        ("polycube", "tetracubes", "cube = box(4, 7, 7)", "(0, 3, 3)", 86),
        ("polyhex", "trihexes", "hex = hex_parallelogram(4, 9)", "(0, 8)", 11),
        ("polyhex", "tetrahexes", "hex = hex_parallelogram(4, 9)", "(0, 8)", 44),
        ("polyiamond", "tetriamonds", "triangle = rect(4, 15)", "(0, 6), (0, 7)", 14),
        ("polyiamond", "pentiamonds", "triangle = rect(4, 15)", "(0, 6), (0, 7)", 36),
        ("polyiamond", "hexiamonds", "triangle = rect(4, 15)", "(0, 6), (0, 7)", 94),
    ] {
        let model = format!(
            "import std.{module} board b: {board}
             place {pieces} on b times 0..1 with rotations, reflections
             require len(placed(b)) == 1 and all(min(t.cells) in [{firsts}] for t in placed(b))"
        );
        // A reflection makes each screw of the other.
        let model = if module == "polycube" { model.replace(", reflections", "") } else { model };
        on_model(&model, "count", &[]).counts(fixed);
    }
    holds("polyhex", &["len(hex_hexagon(3)) == 19 and len(hex_triangle(4)) == 10"]);
    holds("polyiamond", &["[len(triangle_hexagon(k)) for k in 1..3] == [6, 24, 54]"]);
}

#[test]
fn a_sudoku_reads_the_same_in_every_form() {
    let rows = |blank: &str, between: &str| -> Vec<String> {
        let cells: Vec<_> = PI.chars().map(|c| c.to_string().replace('.', blank)).collect();
        cells.chunks(9).map(|row| row.join(between)).collect()
    };
    let boxed = |between: &str, bar: &str, border: &str| {
        let split = |row: &String| {
            let cells: Vec<_> = row.chars().map(String::from).collect();
            cells.chunks(3).map(|part| part.join(between)).collect::<Vec<_>>().join(bar)
        };
        let rows: Vec<_> = rows(".", "").iter().map(split).collect();
        rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join(border)
    };
    let forms = [
        PI.replace('.', "0") + "\r\n",
        PI.replace('.', "-"),
        format!("{PI}:1:{}", "1".repeat(81)),
        format!("{PI}  # hard"),
        rows(".", " ").join(" "),
        rows(".", "").join(" "),
        format!("#D digits of pi\n#B 2018\n{}\n", rows(".", "").join("\n")),
        format!("Grid 01\n{}", rows("0", "").join("\n")),
        format!("9 9\n{}\n\n", rows("-", " ").join("\n")),
        format!("\u{feff}{}\r\n", rows("", ",").join("\r\n")),
        format!("Sudoku;;;;;;;;\n{}", rows("", ";").join("\n")),
        rows("", ",").join(",\n").replace('3', "3.0") + ",",
        rows("", "\t").join("\n"),
        rows(".", "\t").join("\t\n"),
        boxed(" ", " | ", "\n------+-------+------\n"),
        boxed("", "|", "\n-----------\n"),
        boxed("", " ", "\n\n"),
    ];
    let first_row = format!("[cell[0, c] for c in 0..8] == {PI_BEGINS}");
    for form in forms {
        run("count", "sudoku", &form, &["--require", &first_row]).counts(1);
    }
}

#[test]
fn a_large_sudoku_may_use_letters_and_count_from_zero() {
    for symbols in ["123456789ABCDEFG", "0123456789abcdef"] {
        // Each row shifts the last, by a box's width within a band and by one more between bands.
        let symbol = |r: usize, c: usize| symbols.as_bytes()[(4 * r + r / 4 + c) % 16] as char;
        let row = |r| (0..16).map(|c| if c == r { '.' } else { symbol(r, c) }).collect::<String>();
        let puzzle = (0..16).map(row).collect::<Vec<_>>().join("\n");
        run("count", "sudoku", &puzzle, &[]).counts(1);
    }
}

#[test]
fn the_other_grids_read_characters_or_tokens_with_or_without_a_size() {
    // Only the loop round the two cells on the left gives each of them three sides.
    for puzzle in ["3..\n3..", "3 - -\n3 . .", "2 3\n3 - -\n3 - -\n", "Easy one\n2 3\n3--\n3--"] {
        run("eval", "slitherlink", puzzle, &["(rows, cols, keys(clue))"])
            .prints("(2, 3, [(0, 0), (1, 0)])\n");
    }
    run("eval", "hitori", "1 2\n2 1", &["len(cells)"]).prints("4\n");
    run("eval", "hitori", "2 2\n1 2\n2 1", &["len(cells)"]).prints("4\n");
    run("count", "hidato", "# 1 #\n. # .\n# . #", &[]).counts(2);
    for puzzle in
        ["- 3, 4,\n,3 0 0\n,4 0 0", "# 3\\ 4\\\n\\3 . .\n\\4 . .", "- 3, 4,\n,3 - -\n,4 - -"]
    {
        run("count", "kakuro", puzzle, &["--require", "cell[2, 2] == 3"]).counts(1);
    }
}

#[test]
fn a_malformed_puzzle_names_the_row_and_the_cause() {
    for (module, puzzle, message) in [
        ("sudoku", "", "the puzzle has no rows"),
        ("sudoku", &PI[1..], "row 1 has 80 cells"),
        ("sudoku", "1...\n...\n....\n....", "row 2 has 3 cells, but the puzzle is 4 wide"),
        ("sudoku", "1...\n....\n....", "needs 4 rows, not 3"),
        ("sudoku", "1...\n....\n.5..\n....", "row 3, column 2: expected a number from 1 to 4"),
        ("sudoku", &format!("{PI}\n{PI}"), "use --each"),
        ("sudoku", "..\n..\n11\n12", "row 1, column 1: this region has 3 cells, not 2"),
        ("slitherlink", "3 3\n...\n...", "announces 3 rows, but 2 follow"),
        ("slitherlink", "..\n.7", "row 2, column 2: expected a number from 0 to 4, found `7`"),
        ("masyu", "...\n.o.", "row 2, column 2: expected `w`, `b` or a blank"),
        ("hitori", "12\n.1", "row 2, column 1 is blank"),
        ("hidato", "1.\n.9", "row 2, column 2: expected a number from 1 to 4"),
        ("hidato", "1 . .\n# o .\n. . .", "row 2, column 2: expected a number"),
        ("futoshiki", ".^.\n---\n.-.", "row 1, column 2: `^` does not stand between two cells"),
        ("kenken", "3+ .\n. .\n1 1\n2 2", "row 2, column 1: this cage has no clue"),
        ("kenken", "3+ 2*\n3+ .\n1 1\n2 2", "row 1, column 2: this cage has a clue already"),
        ("kenken", "3? .\n3+ .\n1 1\n2 2", "row 1, column 1: expected a clue"),
        ("kakuro", "- 3, 3,\n- 0 0\n,3 0 0", "row 2, column 1: the run across from here has no"),
        ("kakuro", "- 3, 99,\n,3 0 0\n,3 0 0", "row 1, column 3: expected a clue `down,across`"),
    ] {
        run("solve", module, puzzle, &[]).refuses(message);
    }
}

#[test]
fn an_unsolvable_eight_puzzle_is_said_to_be_so() {
    let start = ["solve", "std.eight_puzzle", "-D", "start=213456780"];
    xcc(&start).exits(1).says("unsolvable");
    xcc(&[&start[..], &["--sweep", "moves=0..31"]].concat()).exits(1).says("unsolvable");
}
