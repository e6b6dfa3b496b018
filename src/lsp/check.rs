//! Compiles a document for its diagnostics, within a time that suits typing. It never searches.

use std::time::{Duration, Instant};

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location};

use super::document::Document;
use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Label, Result, Severity};
use crate::eval::{self, Inputs};
use crate::source::{Source, SourceId, Sources};

const PATIENCE: Duration = Duration::from_secs(5);
/// An editor lists no more than a reader can use.
const MOST: usize = 100;

/// `None` if a newer version took the document's place meanwhile.
pub fn run(document: &Document, workspace: &Workspace) -> Option<Vec<lsp_types::Diagnostic>> {
    if document.is_retired() {
        return None;
    }
    let mut sources = Sources::default();
    let name = document.source.name.clone();
    let root = sources.add(Source { name, text: document.text().into(), library: false });
    let inputs = Inputs {
        interrupt: Some(document.retired.clone()),
        deadline: Some(Instant::now() + PATIENCE),
        ..Inputs::default()
    };
    let mut found = Vec::new();
    let outcome = compile(document, &mut sources, root, &inputs, workspace, &mut found);
    found.truncate(MOST);
    if let Err(mut error) = outcome {
        if inputs.stopped() {
            let message = "this model is too large to check while you type; run `xcc check` on it";
            let place = std::mem::take(&mut error.labels);
            error = Diagnostic::new(Severity::Note, message);
            error.labels = place;
        }
        found.push(error);
    }
    let context = Context { document, workspace, sources: &sources, root };
    (!document.is_retired()).then(|| found.iter().map(|d| context.translate(d)).collect())
}

fn compile(
    document: &Document,
    sources: &mut Sources,
    root: SourceId,
    inputs: &Inputs,
    workspace: &Workspace,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    eval::evaluate(sources, root, inputs, workspace, warnings)?;
    Ok(())
}

struct Context<'a> {
    document: &'a Document,
    workspace: &'a Workspace,
    sources: &'a Sources,
    root: SourceId,
}

impl Context<'_> {
    /// A diagnostic goes on its first label in this document, and its other labels become links.
    fn translate(&self, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
        let labels = diagnostic.labels.iter();
        let here = labels.clone().find(|label| label.span.source == self.root);
        let others = labels.filter(|&label| Some(label) != here).take(MOST);
        let notes = diagnostic.notes.iter().map(|note| format!("\nnote: {note}"));
        let hints = diagnostic.hints.iter().map(|hint| format!("\nhint: {hint}"));
        lsp_types::Diagnostic {
            range: self.document.range(here.map_or(0..0, |label| label.span.bytes())),
            severity: Some(match diagnostic.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Note => DiagnosticSeverity::INFORMATION,
            }),
            source: Some("xcc".into()),
            message: std::iter::once(diagnostic.message.clone())
                .chain(notes)
                .chain(hints)
                .collect(),
            related_information: Some(others.filter_map(|label| self.link(label)).collect()),
            ..Default::default()
        }
    }

    fn link(&self, label: &Label) -> Option<DiagnosticRelatedInformation> {
        let source = self.sources.get(label.span.source);
        let range = Document::new(source.clone()).range(label.span.bytes());
        Some(DiagnosticRelatedInformation {
            location: Location::new(self.workspace.uri_of(source)?, range),
            message: if label.text.is_empty() { "here" } else { &label.text }.into(),
        })
    }
}
