use proptest::prelude::*;

use super::*;
use crate::source::{Source, SourceId, Sources};

fn add(sources: &mut Sources, name: &str, text: &str) -> SourceId {
    sources.add(Source { name: name.into(), text: text.into(), library: false })
}

#[test]
fn each_label_is_drawn_in_its_own_source() {
    let mut sources = Sources::default();
    let text =
        format!("let 行 = f(1)\nshow 行\n\n\nshow [\n  1,\n]\nshow [\n{}]", "  1,\n".repeat(9));
    let model = add(&mut sources, "model.xcc", &text);
    let library = add(&mut sources, "std.f", "\n\nfn f(x) = x / 0");
    let find =
        |part: &str| text.find(part).map(|at| Span::new(model, at..at + part.len())).unwrap();
    let diagnostic = Diagnostic::warning("two\nlines")
        .label(Span::new(library, 12..17), "first")
        .label(find("f(1)"), "called here")
        .at(find("show 行"))
        .label(find("[\n  1,\n]"), "short")
        .label(find("[\n  1,\n  1").to(Span::new(model, 0..text.len())), "long")
        .label(Span::new(library, 17..17), "the end")
        .note("x = 1")
        .suggest("quen", ["king", "queen"]);
    insta::assert_snapshot!(diagnostic.render(&sources, Style::Plain));
    assert!(diagnostic.render(&sources, Style::Colour).contains("\x1b["));
}

#[test]
fn a_message_alone_is_one_line() {
    assert_eq!(Diagnostic::error("no").render(&Sources::default(), Style::Plain), "error: no\n");
}

proptest! {
    #[test]
    fn any_labels_render_without_control_characters(
        text in "([a 行\t\r\n\x1b\u{9b}\u{202e}\u{301}]|x{130}){0,30}",
        spans in prop::collection::vec((0..300_usize, 0..40_usize), 1..5),
    ) {
        let mut sources = Sources::default();
        let source = add(&mut sources, &text, &text);
        let mut diagnostic = Diagnostic::error(&text).note(&text).hint(&text);
        for &(start, length) in &spans {
            let start = start % (text.len() + 1);
            diagnostic = diagnostic.label(Span::new(source, start..start + length), "here\x07");
        }
        let rendered = diagnostic.render(&sources, Style::Plain);
        prop_assert_eq!(rendered.matches("here␇").count(), spans.len(), "{}", rendered);
        let obeyed = ['\r', '\x1b', '\u{9b}', '\u{202e}'];
        prop_assert!(!rendered.contains(obeyed));
    }
}
