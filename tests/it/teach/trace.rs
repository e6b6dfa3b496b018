use insta::assert_snapshot;

use super::{COLOURED, CSP, QUEENS, SEVEN};
use crate::support::{Scratch, on_model};

fn trace(source: &str, flags: &[&str]) -> String {
    on_model(source, "trace", flags).exits(0).stdout
}

#[test]
fn the_seven_items_are_traced() {
    assert_snapshot!(trace(SEVEN, &[]));
}

/// The figures are those that Knuth's DLX1 prints.
#[test]
fn the_counters_are_knuths() {
    assert_eq!(trace(SEVEN, &["--counters"]), "solutions: 1\nsearch nodes: 6\nupdates: 29\n");
}

#[test]
fn colours_are_purified_in_the_terms_of_the_model() {
    assert_snapshot!(trace(CSP, &["--encoding", "textbook", "--steps", "30"]));
}

#[test]
fn multiplicities_branch_two_ways() {
    assert_snapshot!(trace(COLOURED, &["--brief"]) + &trace(COLOURED, &["--tree"]));
}

#[test]
fn the_tree_is_drawn() {
    assert_snapshot!(trace(QUEENS, &["-D", "n=4", "--tree"]));
}

#[test]
fn the_tree_is_written_for_graphviz() {
    assert_snapshot!(trace(SEVEN, &["--dot"]));
}

#[test]
fn names_stay_text_for_graphviz() {
    let source = r#"var x in ["\"]; \\N &lt;", "b"]"#;
    on_model(source, "trace", &["--dot"]).shows(r#"[label="x = \"\\\"]; \\\\N &amp;lt;\""];"#);
}

#[test]
fn a_graph_that_falls_apart_is_a_dead_end() {
    let source = "var on[0..2] in bool
require count(on) == 2
require connected([k for k in on where on[k]], [(0, 1), (1, 2)])";
    let tree = trace(source, &["--tree"]);
    assert!(
        tree.contains("✕ the parts cannot be connected") && tree.contains("\n2 solutions"),
        "{tree}"
    );
    assert!(!tree.contains("..."), "{tree}");
}

#[test]
fn a_cut_trace_is_the_start_of_the_whole_one_and_says_so() {
    let whole = trace(COLOURED, &[]);
    let steps: Vec<&str> = whole.lines().take_while(|line| !line.is_empty()).collect();
    for most in 0..steps.len() {
        let run = on_model(COLOURED, "trace", &["--steps", &most.to_string()]).exits(0);
        assert!(run.stdout.starts_with(&(steps[..=most].join("\n") + "\n\n")), "{run}");
        let is_cut = most + 1 < steps.len();
        assert_eq!(run.stderr.contains(&format!("cut to the first {most} step")), is_cut, "{run}");
    }
}

#[test]
fn the_name_of_the_output_chooses_its_form() {
    let scratch = Scratch::with("seven.dlx", SEVEN.replace('A', "</script>"));
    for (name, start) in [("a.html", "<!DOCTYPE html>"), ("a.gv", "digraph"), ("a.txt", "start")] {
        scratch.xcc(&["trace", "seven.dlx", "-o", name]).exits(0).prints("");
        assert!(scratch.read(name).starts_with(start), "{name}");
    }
    assert_eq!(scratch.read("a.html").matches("</script>").count(), 2);
    scratch.xcc(&["trace", "seven.dlx", "-o", "seven.dlx"]).refuses("which is an input");
}
