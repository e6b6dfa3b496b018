//! Why a model cannot be lowered.

use super::draft::ENTRIES_PER_OPTION;
use super::{Encoding, Settings};
use crate::diagnostic::Diagnostic;
use crate::model::Site;

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Overflow,
    Options,
    Entries,
    /// Finding the allowed values takes more work than the limit on options justifies.
    Work,
    Interrupted,
}

impl Refusal {
    pub fn at(self, site: &Site, settings: &Settings) -> Diagnostic {
        let limit = settings.limits.options;
        let textbook = settings.encoding == Encoding::Textbook;
        let message = match self {
            Self::Overflow => "for some values of the unknowns, this overflows 64 bits".into(),
            Self::Interrupted => "compiling was stopped here".into(),
            Self::Options | Self::Work if textbook => {
                format!("the textbook table for this is too large: the limit is {limit} options")
            }
            Self::Options => format!("this takes the problem past the limit of {limit} options"),
            Self::Entries => format!(
                "this takes the options past the limit of {} items in all",
                limit.saturating_mul(ENTRIES_PER_OPTION)
            ),
            Self::Work => {
                format!("this has too many combinations of values for a limit of {limit} options")
            }
        };
        let mut diagnostic = Diagnostic::error(message).at(site.span);
        if let Some(values) = site.loop_values() {
            diagnostic = diagnostic.note(values);
        }
        match self {
            Self::Interrupted => diagnostic,
            Self::Overflow => diagnostic.hint("give the variables smaller domains"),
            _ if textbook => {
                diagnostic.hint("use `--encoding compact`, or raise the limit with `--max-options`")
            }
            _ => diagnostic.hint("use smaller domains, or raise the limit with `--max-options`"),
        }
    }
}
