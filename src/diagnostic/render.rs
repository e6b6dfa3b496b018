//! A diagnostic as text for a terminal. It depends on no setting but the [`Style`].

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpts;
use super::{Diagnostic, Severity, printable};
use crate::source::Sources;

/// More places than this would scroll the message away.
const LABELS: usize = 40;
/// A line of a message is cut after this many characters, since it may quote any value.
const MESSAGE_WIDTH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// With ANSI colours.
    Colour,
}

impl Diagnostic {
    /// The message, the underlined source, the notes and the hints. Every line ends in a line
    /// break, and none is wrapped.
    pub fn render(&self, sources: &Sources, style: Style) -> String {
        let theme = match style {
            Style::Plain => GraphicalTheme::unicode_nocolor(),
            Style::Colour => GraphicalTheme::unicode(),
        };
        let (title, colour) = match self.severity {
            Severity::Error => ("error:", theme.styles.error),
            Severity::Warning => ("warning:", theme.styles.warning),
            Severity::Note => ("note:", theme.styles.advice),
        };
        let mut out = format!("{} {}\n", colour.style(title), paragraph(&self.message, "  "));

        let (shown, hidden) = self.labels.split_at(self.labels.len().min(LABELS));
        let more = (!hidden.is_empty()).then(|| format!("{} more not shown", hidden.len()));
        let notes = more.iter().chain(&self.notes).map(|note| ("note:", note));
        let footer = notes.chain(self.hints.iter().map(|hint| ("hint:", hint)));
        let help = theme.styles.help;
        out += &draw(&Excerpts::new(shown, sources), theme);
        for (title, text) in footer {
            out += &format!("  {} {}\n", help.style(title), paragraph(text, "        "));
        }
        out
    }
}

fn paragraph(text: &str, indent: &str) -> String {
    let lines = text.lines().map(|line| match line.char_indices().nth(MESSAGE_WIDTH) {
        Some((cut, _)) => printable(&line[..cut]) + "…",
        None => printable(line),
    });
    lines.collect::<Vec<_>>().join(&format!("\n{indent}"))
}

fn draw(excerpts: &Excerpts, theme: GraphicalTheme) -> String {
    let mut drawing = String::new();
    GraphicalReportHandler::new_themed(theme)
        .without_primary_span_start()
        .render_report(&mut drawing, excerpts)
        .expect("every label lies within an excerpt");
    // miette's first line is its own heading, which has no word for the severity.
    drawing.lines().skip(1).flat_map(|line| [line.trim_end(), "\n"]).collect()
}

impl fmt::Display for Excerpts {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpts {}

impl miette::Diagnostic for Excerpts {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
