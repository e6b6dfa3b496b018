//! The one public error.

use std::fmt;

use crate::diagnostic::{Diagnostic, Style};
use crate::source::Sources;

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Bad input, a limit that was passed, or cancelled work. It displays as the command line prints
/// it, with the source underlined.
///
/// ```
/// let error = xcc::Problem::from_model("var size in 1..3  require sise > 1").unwrap_err();
/// assert!(error.message().contains("`sise`"));
/// assert!(error.to_string().contains("did you mean `size`?"));
/// ```
#[derive(Clone)]
pub struct Error {
    /// `None` if the work was cancelled.
    fault: Option<(Diagnostic, Sources)>,
}

impl Error {
    pub(super) const CANCELLED: Error = Error { fault: None };

    pub(super) fn new(diagnostic: Diagnostic, sources: &Sources) -> Self {
        Self { fault: Some((diagnostic, sources.clone())) }
    }

    /// An error that points at no source.
    pub(super) fn plain(message: String) -> Self {
        Self::new(Diagnostic::error(message), &Sources::default())
    }

    /// The fault alone, without the source or hints. Its wording may change between releases.
    pub fn message(&self) -> &str {
        self.fault.as_ref().map_or("cancelled", |(diagnostic, _)| &diagnostic.message)
    }

    /// Whether a [`Cancel`](crate::Cancel) ended the work, rather than a fault.
    pub fn is_cancelled(&self) -> bool {
        self.fault.is_none()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.fault {
            Some((fault, sources)) => f.write_str(fault.render(sources, Style::Plain).trim_end()),
            None => f.write_str(self.message()),
        }
    }
}

/// As `Display`, so that `unwrap` and a `main` that returns it print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
