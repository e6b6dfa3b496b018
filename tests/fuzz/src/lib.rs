//! What every fuzz target checks: no panic, no control code in any output, and the same answers
//! from a problem as from its compiled text.

use std::time::Duration;

use xcc::{Cancel, Compiler, Problem, Result, Search};

/// A search may rightly take for ever, so each gets only a moment.
const SEARCH_TIME: Duration = Duration::from_millis(10);

/// Its limits are small, and it has no deadline, so an input that is slow has found a gap in them.
pub fn compiler() -> Compiler {
    Compiler::new().max_recursion(100).max_steps(20_000).max_variables(200).max_options(2_000)
}

pub fn check(outcome: Result<Problem>) {
    match outcome {
        Ok(problem) => {
            problem.warnings().iter().for_each(|warning| assert_harmless(warning));
            check_output(&problem);
            check_round_trip(&problem);
        }
        Err(error) => assert_harmless(&error.to_string()),
    }
}

fn search(problem: &Problem) -> Search {
    problem.search().threads(1).cancel_with(&Cancel::after(SEARCH_TIME))
}

fn check_output(problem: &Problem) {
    let Ok(Some(solution)) = search(problem).best() else { return };
    for output in [solution.to_text(), solution.to_svg(), Ok(solution.to_json())] {
        assert_harmless(&output.unwrap_or_else(|error| error.to_string()));
    }
}

fn check_round_trip(problem: &Problem) {
    let Ok(text) = problem.to_dlx() else { return };
    assert_harmless(&text);
    let again = Problem::from_dlx(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let answers = |problem| {
        let count = search(problem).count().ok()?;
        let best = search(problem).best().ok()?;
        Some((count.to_string(), best.map(|solution| solution.cost())))
    };
    if let Some(before) = answers(problem)
        && let Some(after) = answers(&again)
    {
        assert_eq!(before, after, "\n{text}");
    }
}

fn assert_harmless(output: &str) {
    let is_obeyed = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    assert!(!output.contains(is_obeyed), "{output:?}");
}
