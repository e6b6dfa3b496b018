//! The dance as one page that needs nothing else: its markup, style and scripts, and a recording.
//!
//! The shape of the recording is declared in `replay.js`. The user's text is only ever in there.

mod figures;

use std::ops::ControlFlow;

use serde_json::{Value, json};

use super::lesson::Lesson;
use super::rules::describe;
use super::statements::{Account, statements};
use super::steps::{Action, Recording, Step, record};
use super::tree::{Branch, Edge, Verdict};
use crate::diagnostic::{Diagnostic, Result, quantity};
use crate::engine::Budget;
use crate::lower::{Lowered, StepId};
use crate::problem::{Item, Opt};
use crate::source::{Sources, Span};

const MARKUP: &str = include_str!("dance.html");
const STYLE: &str = include_str!("dance.css");
const SCRIPT: &str = concat!(
    include_str!("replay.js"),
    include_str!("links.js"),
    include_str!("panels.js"),
    include_str!("player.js"),
);

/// With these, a page stays within some tens of megabytes.
const MOST_NODES: usize = 1_000_000;
const MOST_MOVES: usize = 2_000_000;
/// A step takes about as much room as so many moves of a node.
const STEP_MOVES: usize = 20;

/// Records at most so many steps, and returns the page that plays them.
pub fn page(
    lesson: Lesson,
    sources: &Sources,
    title: &str,
    most: usize,
    budget: Budget,
) -> Result<(String, Recording)> {
    let problem = lesson.problem();
    if problem.entry_count() + problem.item_count() > MOST_NODES {
        return Err(Diagnostic::error(format!("too large to draw: {}", lesson.sizes()))
            .note(format!("a page holds {MOST_NODES} nodes"))
            .hint("try smaller parameters, or print the steps as text"));
    }
    let mut first_nodes = vec![0];
    for option in problem.options() {
        first_nodes.push(first_nodes[option.index()] + problem.option(option).len());
    }
    let node = |&(option, item): &(Opt, Item)| {
        let place = problem.option(option).iter().position(|entry| entry.item == item);
        first_nodes[option.index()] + place.expect("a node is in its option")
    };
    let (mut steps, mut moves) = (Vec::new(), 0);
    let recording = record(lesson, most, budget, &mut |step| {
        moves += STEP_MOVES + step.unlinked.len() + step.relinked.len();
        steps.push(step_data(lesson, &step, &node));
        if moves < MOST_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });

    let script = match lesson {
        Lesson::Model(lowered) => Script::of_model(lowered, sources),
        Lesson::Listing(_) => Script::of_listing(lesson, title),
    };
    let figures = figures::Figures::new(lesson);
    let items = problem.items().zip(script.items).map(|(item, statement)| {
        let times = lesson.multiplicity(item).map(|times| format!(" ×{times}"));
        let name = lesson.item(item) + &times.unwrap_or_default();
        json!({ "name": name, "primary": problem.is_primary(item), "statement": statement })
    });
    let options = problem.options().zip(script.options).map(|(option, statement)| {
        let nodes = problem.option(option).iter().map(|&it| json!([it.item.0, lesson.colour(it)]));
        json!({
            "label": lesson.option(option),
            "statement": statement,
            "nodes": Value::from_iter(nodes),
            "marks": figures.marks(option),
        })
    });
    let dance = json!({
        "title": title,
        "notice": recording.notice(),
        "items": Value::from_iter(items),
        "options": Value::from_iter(options),
        "statements": script.statements,
        "sources": script.sources,
        "figures": figures.figures,
        "steps": steps,
        "tree": Value::from_iter(recording.tree.branches.iter().map(|it| branch_data(lesson, it))),
    });
    // With no `<` in it, nothing can end the element that holds it.
    let data = dance.to_string().replace('<', "\\u003c");
    let page = MARKUP.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", SCRIPT);
    Ok((page.replace("/*DATA*/", &data), recording))
}

fn step_data(lesson: Lesson, step: &Step, node: &dyn Fn(&(Opt, Item)) -> usize) -> Value {
    let (item, option, colour) = match step.action {
        Action::Choose { item, .. }
        | Action::DeadEnd(Some(item))
        | Action::Descend(Edge::Enough(item))
        | Action::Cover(item)
        | Action::Uncover(item) => (Some(item), None, String::new()),
        Action::Purify(entry) | Action::Unpurify(entry) => {
            (Some(entry.item), None, lesson.colour(entry))
        }
        Action::Descend(edge) | Action::BackUp(edge) => (None, edge.option(), String::new()),
        Action::Start | Action::DeadEnd(None) | Action::Solution => (None, None, String::new()),
    };
    json!({
        "kind": step.verb(),
        "text": step.text,
        "item": item.map(Item::index),
        "option": option.map(Opt::index),
        "colour": colour,
        "unhooked": Value::from_iter(step.unlinked.iter().map(node)),
        "rehooked": Value::from_iter(step.relinked.iter().map(node)),
        "branch": step.branch,
        "nodes": step.counters.nodes,
        "updates": step.counters.updates,
        "solutions": step.counters.solutions,
    })
}

fn branch_data(lesson: Lesson, branch: &Branch) -> Value {
    let (kind, verdict) = match branch.verdict {
        Verdict::Open => ("inner", String::new()),
        Verdict::Chose(item) => ("inner", lesson.item(item)),
        Verdict::Dead(item) => {
            ("dead", format!("✕ {}", item.map(|it| lesson.item(it)).unwrap_or_default()))
        }
        Verdict::Solution(_) => ("solution", "★".to_owned()),
    };
    json!({
        "parent": branch.from.map(|(parent, _)| parent),
        "option": branch.from.and_then(|(_, edge)| edge.chosen()).map(Opt::index),
        "label": branch.from.map_or("start".to_owned(), |(_, edge)| edge.label(lesson)),
        "kind": kind,
        "verdict": verdict,
        "reached": branch.reached,
        "judged": branch.judged,
    })
}

/// The text of a problem, cut into statements.
struct Script {
    sources: Vec<Value>,
    /// What the page says of each statement.
    statements: Vec<String>,
    /// The statement that made each item, and each option.
    items: Vec<usize>,
    options: Vec<usize>,
}

impl Script {
    fn of_model(lowered: &Lowered, sources: &Sources) -> Self {
        let accounts = statements(lowered);
        let made_by = |step: StepId| {
            let span = lowered.step(step).statement.site(&lowered.model).span;
            accounts.get_index_of(&span).expect("every step has its statement")
        };
        let about = |account: &Account| match account.rules.first() {
            Some((&rule, made)) if account.rules.len() == 1 => {
                format!("{} It made {}.", describe(rule).1, made.sizes())
            }
            _ => {
                let rules = account.rules.iter();
                let parts =
                    rules.map(|(&rule, made)| format!("[{}] {}.", describe(rule).0, made.sizes()));
                parts.collect::<Vec<_>>().join(" ")
            }
        };
        let spans: Vec<(usize, Span)> = accounts.keys().copied().enumerate().collect();
        let cut = |spans: &[(usize, Span)]| {
            let source = sources.get(spans[0].1.source);
            let (mut parts, mut end) = (Vec::new(), 0);
            for &(statement, span) in spans {
                let start = span.bytes().start.max(end);
                parts.push(json!([source.text[end..start], null]));
                end = span.bytes().end.max(start);
                parts.push(json!([source.text[start..end], statement]));
            }
            parts.push(json!([source.text[end..], null]));
            json!({ "name": source.name, "parts": parts })
        };
        Self {
            sources: spans.chunk_by(|a, b| a.1.source == b.1.source).map(cut).collect(),
            statements: accounts.values().map(about).collect(),
            items: lowered.items.iter().map(|origin| made_by(origin.step)).collect(),
            options: lowered.options.iter().map(|origin| made_by(origin.step)).collect(),
        }
    }

    /// Whatever its form was, it is shown in Knuth's. Each item and each option is a statement.
    fn of_listing(lesson: Lesson, name: &str) -> Self {
        let problem = lesson.problem();
        let (mut parts, mut statements) = (Vec::new(), Vec::new());
        let mut add = |before: &str, text: String, about: String| {
            parts.extend([json!([before, null]), json!([text, statements.len()])]);
            statements.push(about);
            statements.len() - 1
        };
        let items = Vec::from_iter(problem.items().map(|item| {
            let times =
                lesson.multiplicity(item).map_or("exactly once".to_owned(), |it| it + " times");
            let about = match problem.is_primary(item) {
                true => format!("A primary item, to be covered {times}."),
                false => {
                    "A secondary item, used at most once or always with one colour.".to_owned()
                }
            };
            let before = match item.index() {
                at if at == problem.primary_count() => " | ",
                0 => "",
                _ => " ",
            };
            add(before, lesson.item(item), about)
        }));
        let options = Vec::from_iter(problem.options().map(|option| {
            let about = format!("An option of {}.", quantity(problem.option(option).len(), "item"));
            add("\n", lesson.option_in_full(option), about)
        }));
        Self { sources: vec![json!({ "name": name, "parts": parts })], statements, items, options }
    }
}
