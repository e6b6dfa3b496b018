//! The parts of the sources that a diagnostic shows, cut down and made safe for miette.
//!
//! miette shows whole lines however long, panics far along one, counts columns in bytes and knows
//! one source at a time. So it gets one made-up source: short excerpts end to end, each with its
//! own heading and line number.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::Label;
use super::printable;
use crate::source::{SourceId, Sources};

/// A longer line is cut to a window.
const LINE_WIDTH: usize = 120;
/// The characters that a window keeps before its label.
const LEAD: usize = 40;
/// A label over more lines than this is shown by its first.
const LINES: usize = 5;

/// A stretch of one source, with the labels in it.
struct Window<'a> {
    source: SourceId,
    bytes: Range<usize>,
    labels: Vec<(Range<usize>, &'a str)>,
}

impl<'a> Window<'a> {
    fn around(label: &'a Label, text: &str) -> Self {
        // An empty last line would show nothing.
        let limit = text.strip_suffix('\n').unwrap_or(text).len();
        let start = text.floor_char_boundary(label.span.bytes().start.min(limit));
        let end = text.ceil_char_boundary(label.span.bytes().end.clamp(start, limit));
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |n| at + n);
        let fits = |bytes: &Range<usize>| {
            let mut lines = text[bytes.clone()].split('\n');
            lines.by_ref().take(LINES).all(|line| line.chars().nth(LINE_WIDTH).is_none())
                && lines.next().is_none()
        };
        let first_line = line_start..line_end(start);
        let last = start + text[start..end].trim_end_matches('\n').len();
        let whole = [line_start..line_end(last), first_line.clone()].into_iter().find(fits);
        let bytes = whole.unwrap_or_else(|| {
            let lead = text[line_start..start].char_indices().nth_back(LEAD);
            let from = line_start + lead.map_or(0, |(at, _)| at);
            let cut = text[from..first_line.end].char_indices().nth(LINE_WIDTH);
            from..cut.map_or(first_line.end, |(at, _)| from + at)
        });
        let labels = vec![(start..end.min(bytes.end), label.text.as_str())];
        Self { source: label.span.source, bytes, labels }
    }

    /// Whether the two can be shown as one without crossing their underlines.
    fn joins(&self, other: &Self, text: &str) -> bool {
        let cut = |w: &Self| w.is_cut_before(text) || w.is_cut_after(text);
        let (a, b) = (&self.bytes, &other.bytes);
        let (new, _) = &other.labels[0];
        self.source == other.source
            && (a == b || !cut(self) && !cut(other) && a.start <= b.end + 1 && b.start <= a.end + 1)
            && self.labels.iter().all(|(old, _)| {
                old.end.max(old.start + 1) <= new.start || new.end.max(new.start + 1) <= old.start
            })
    }

    fn is_cut_before(&self, text: &str) -> bool {
        self.bytes.start > 0 && !text[..self.bytes.start].ends_with('\n')
    }

    fn is_cut_after(&self, text: &str) -> bool {
        self.bytes.end < text.len() && !text[self.bytes.end..].starts_with('\n')
    }
}

#[derive(Debug, Default)]
pub struct Excerpts {
    text: String,
    excerpts: Vec<Excerpt>,
    pub labels: Vec<LabeledSpan>,
}

#[derive(Debug)]
struct Excerpt {
    /// `name:line:column` of its first label.
    heading: String,
    /// Counted from 0.
    first_line: usize,
    /// In the made-up source.
    bytes: Range<usize>,
}

impl Excerpts {
    pub fn new(labels: &[Label], sources: &Sources) -> Self {
        let mut windows: Vec<Window> = Vec::new();
        for label in labels {
            let text = &sources.get(label.span.source).text;
            let new = Window::around(label, text);
            match windows.iter_mut().find(|old| old.source == new.source && old.joins(&new, text)) {
                Some(old) => {
                    old.bytes =
                        old.bytes.start.min(new.bytes.start)..old.bytes.end.max(new.bytes.end);
                    old.labels.extend(new.labels);
                }
                None => windows.push(new),
            }
        }
        let mut excerpts = Self::default();
        for window in windows {
            excerpts.add(&window, sources);
        }
        excerpts
    }

    fn add(&mut self, window: &Window, sources: &Sources) {
        let source = sources.get(window.source);
        let text = source.text.as_str();
        let start = self.text.len();
        if window.is_cut_before(text) {
            self.text.push('…');
        }
        let shown = |end: usize| printable(&text[window.bytes.start..end]);
        for (bytes, label) in &window.labels {
            let [from, to] = [bytes.start, bytes.end].map(|at| self.text.len() + shown(at).len());
            let label = (!label.is_empty()).then(|| printable(label));
            self.labels.push(LabeledSpan::new(label, from, to - from));
        }
        self.text.push_str(&shown(window.bytes.end));
        self.text.push_str(if window.is_cut_after(text) { "…\n" } else { "\n" });

        let line_of = |at: usize| text[..at].bytes().filter(|&byte| byte == b'\n').count();
        let fault = window.labels[0].0.start;
        let column = text[..fault].chars().rev().take_while(|&c| c != '\n').count();
        let name = printable(&source.name.replace('\n', "␊"));
        self.excerpts.push(Excerpt {
            heading: format!("{name}:{}:{}", line_of(fault) + 1, column + 1),
            first_line: line_of(window.bytes.start),
            bytes: start..self.text.len(),
        });
    }
}

impl SourceCode for Excerpts {
    /// Answers with the whole excerpt. Refusing a span that crosses two keeps them apart.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |e: &&Excerpt| {
            e.bytes.contains(&span.offset()) && e.bytes.contains(&(span.offset() + span.len()))
        };
        let excerpt = self.excerpts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            excerpt.heading.clone(),
            self.text[excerpt.bytes.clone()].as_bytes(),
            excerpt.bytes.clone().into(),
            excerpt.first_line,
            0,
            0,
        )))
    }
}
