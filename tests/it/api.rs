//! The public Rust API, beyond what its doc tests show.

use std::collections::BTreeSet;
use std::time::Duration;

use xcc::{Builder, Cancel, Compiler, Problem};

/// Far more solutions than anyone could count.
fn endless() -> Problem {
    Problem::from_model("import std.queens(n = 26)").unwrap()
}

#[test]
fn the_iterator_gives_each_solution_once() {
    let problem = Problem::from_model("import std.queens").unwrap();
    for threads in [1, 3] {
        let found = problem.search().threads(threads).solutions();
        let found: Vec<_> = found.map(|solution| solution.unwrap().to_json()).collect();
        assert_eq!((found.len(), BTreeSet::from_iter(&found).len()), (92, 92));
    }
}

#[test]
fn dropping_an_iterator_ends_its_search_and_no_other() {
    let cancel = Cancel::new();
    let search = endless().search().threads(2).cancel_with(&cancel);
    assert_eq!(search.solutions().take(2).flatten().count(), 2);
    assert!(!cancel.is_cancelled() && search.best().unwrap().is_some());
}

#[test]
fn a_cancelled_iterator_ends_with_an_error() {
    let cancel = Cancel::new();
    let mut solutions = endless().search().threads(1).cancel_with(&cancel).solutions();
    assert!(solutions.next().unwrap().is_ok());
    cancel.cancel();
    assert!(solutions.next().unwrap().unwrap_err().is_cancelled());
    assert!(solutions.next().is_none());
}

#[test]
fn a_deadline_stops_a_count_and_a_compilation() {
    let soon = || Cancel::after(Duration::from_millis(50));
    assert!(endless().search().threads(1).cancel_with(&soon()).count().unwrap_err().is_cancelled());
    let compiler = Compiler::new().max_steps(u64::MAX).cancel_with(&soon());
    let slow = "for i in 1..1000000, j in 1..1000000 { assert i + j > 0, \"\" }";
    assert!(compiler.compile(slow).unwrap_err().is_cancelled());
}

#[test]
fn a_problem_by_hand_has_multiplicities() {
    let mut builder = Builder::new();
    builder.primary_times("A", 1..=2);
    for _ in 0..4 {
        builder.option(["A"]);
    }
    let problem = builder.build().unwrap();
    // One of four, or two of four.
    assert_eq!(problem.search().count().unwrap(), 4 + 6);
    assert_eq!(
        Problem::from_dlx(&problem.to_dlx().unwrap()).unwrap().search().count().unwrap(),
        10
    );
}

#[test]
fn a_builder_names_each_fault() {
    let fault = |add: fn(&mut Builder)| {
        let mut builder = Builder::new();
        add(builder.primary("A").secondary("x"));
        builder.build().unwrap_err().message().to_owned()
    };
    assert_eq!(fault(|it| _ = it.secondary("A")), "the item `A` is declared twice");
    assert_eq!(fault(|it| _ = it.option(["A", "B"])), "option 0 has the unknown item `B`");
    assert_eq!(fault(|it| _ = it.option(["A", "A"])), "option 0 repeats the item `A`");
    assert_eq!(fault(|it| _ = it.option(["x"])), "option 0 has no primary item");
    let coloured = fault(|it| _ = it.option(["x"]).colour("A", "red"));
    assert_eq!(coloured, "option 0 colours the primary item `A`");
    let empty = fault(|it| _ = it.primary_times("B", std::ops::RangeInclusive::new(2, 1)));
    assert_eq!(empty, "the range of `B` is empty");
}

#[test]
fn text_keeps_the_count_of_a_connected_model() {
    // The runs in a row of four cells, and the empty one.
    let model = "var on[0..3] in bool
                 require connected([k for k in on where on[k]], [(k, k + 1) for k in 0..2])";
    let problem = Problem::from_model(model).unwrap();
    assert_eq!(problem.search().count().unwrap(), 11);
    assert_eq!(
        Problem::from_dlx(&problem.to_dlx().unwrap()).unwrap().search().count().unwrap(),
        11
    );
}

#[test]
fn a_compiler_sees_no_disk_and_keeps_its_limits() {
    let reading = Compiler::new().compile("let text = read(\"Cargo.toml\")").unwrap_err();
    assert!(reading.to_string().contains("no such file"), "{reading}");
    let small = [Compiler::new().max_variables(5), Compiler::new().max_options(5)];
    for compiler in small {
        assert!(!compiler.compile("import std.queens").unwrap_err().is_cancelled());
    }
    assert!(Compiler::new().max_recursion(5).compile("fn f(n) = f(n + 1) let x = f(0)").is_err());
    assert!(Compiler::new().param("n", 1).read("A\nA\n").is_err());
}

#[test]
fn values_and_warnings_come_in_the_models_terms() {
    let model = "enum Size { big, small } var s in Size var free in [true, false]
                 tile d = \"##\" board b = rect(1, 2) place d on b";
    let problem = Compiler::new().require("s == small").compile(model).unwrap();
    assert!(problem.warnings()[0].contains("`free`"), "{:?}", problem.warnings());
    let solution = problem.search().best().unwrap().unwrap();
    let value = |name| solution.value(name).unwrap();
    assert_eq!(value("s").as_text(), Some("small"));
    assert!(value("free").as_bool().is_some() && solution.value("absent").is_none());
    let tile = value("b").values().next().unwrap();
    let fields = Vec::from_iter(tile.entries().map(|(name, value)| format!("{name} {value}")));
    assert_eq!(fields, ["\"name\" \"d\"", "\"cells\" [(0, 0), (0, 1)]"]);
    assert!(solution.to_svg().unwrap().contains("<svg"));
}
