//! The names that patterns and statements introduce.

use std::sync::Arc;

use super::ast::{Family, Name, Pattern, PatternKind, Statement, StatementKind};
use crate::source::Span;

impl Pattern {
    /// The names that it binds, in order.
    pub fn names(&self) -> Vec<(&Arc<str>, Span)> {
        match &self.kind {
            PatternKind::Name(name) => vec![(name, self.span)],
            PatternKind::Tuple(parts) => parts.iter().flat_map(Pattern::names).collect(),
            PatternKind::Ignore | PatternKind::Literal(_) => Vec::new(),
        }
    }
}

impl Statement {
    /// The names that it declares for the statements after it.
    pub fn names(&self) -> Vec<(&Arc<str>, Span)> {
        let names: Vec<&Name> = match &self.kind {
            StatementKind::Let { pattern, .. } => return pattern.names(),
            StatementKind::Import(import) => import.alias.iter().collect(),
            StatementKind::Param { name, .. } | StatementKind::Board { name, .. } => vec![name],
            StatementKind::Fn(function) => vec![&function.name],
            StatementKind::Enum { name, members } => members.iter().chain([name]).collect(),
            _ => self.families().iter().map(|family| &family.name).collect(),
        };
        names.into_iter().map(|name| (&name.text, name.span)).collect()
    }

    /// The variables, items or tiles that it declares.
    pub fn families(&self) -> &[Family] {
        match &self.kind {
            StatementKind::Var { families, .. }
            | StatementKind::Primary { families, .. }
            | StatementKind::Secondary(families) => families,
            StatementKind::Tile { family, .. } => std::slice::from_ref(family),
            _ => &[],
        }
    }
}
