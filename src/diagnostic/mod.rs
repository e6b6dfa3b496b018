//! The one type for errors and warnings. The message states the fault, and a hint the fix.

mod excerpt;
mod printable;
mod render;
mod words;

use crate::source::Span;
pub use printable::{one_line, printable, stand_in};
pub use render::Style;
pub use words::{list_of, quantity};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// An explanation, such as why a model has no solution.
    Note,
}

/// An underlined span. Its text may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// Boxed, so that results stay small on the path that succeeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub severity: Severity,
    pub message: String,
    /// The first is the place of the fault. Others may lie in other sources, as calls do.
    pub labels: Vec<Label>,
    /// Circumstances, such as the loop values at the fault.
    pub notes: Vec<String>,
    pub hints: Vec<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            hints: Vec::new(),
        }))
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hints.push(hint.into());
        self
    }

    /// Adds "did you mean" if one of the known names is close to the wrong one.
    pub fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let length = wrong.chars().count();
        // Distance takes quadratic time, and nobody mistypes a name this long.
        if length > 64 {
            return self;
        }
        let lower = wrong.to_lowercase();
        let closest = known
            .into_iter()
            .filter(|name| *name != wrong && name.len() <= 4 * wrong.len() + 4)
            .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
            .filter(|&(distance, _)| distance <= length.div_ceil(3) && distance < length)
            .min_by_key(|&(distance, _)| distance);
        match closest {
            Some((_, name)) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl From<crate::source::Undecodable> for Diagnostic {
    fn from(fault: crate::source::Undecodable) -> Self {
        Self::error(fault.to_string()).hint("save it as plain text, in UTF-8")
    }
}

#[cfg(test)]
mod tests;
