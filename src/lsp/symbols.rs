//! What names stand for, across a document, its imports and the built-in functions.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use lsp_types::CompletionItemKind as Kind;
use rustc_hash::FxHashSet;

use super::builtins::BUILTINS;
use super::cursor::{Binding, Cursor, Target, declared};
use super::document::Document;
use super::workspace::Workspace;
use crate::source::Source;
use crate::syntax::ast::{Body, Import, Module, Statement, StatementKind};

/// A declaration is quoted up to this many lines and characters.
const HEADING: (usize, usize) = (8, 400);

pub struct Symbol {
    pub kind: Kind,
    /// Its declaration, or the start of it.
    pub heading: String,
    pub doc: Option<Arc<str>>,
    /// A built-in function has none.
    pub place: Option<(Arc<Document>, Range<usize>)>,
}

/// Nearest first.
pub type Symbols = IndexMap<String, Symbol>;

/// The names of one document.
pub struct Scope<'a> {
    pub document: &'a Arc<Document>,
    pub workspace: &'a Workspace,
}

impl Scope<'_> {
    fn statements(&self) -> &[Statement] {
        self.document.tree().map_or(&[], |file| &file.statements)
    }

    pub fn cursor(&self, offset: usize) -> Cursor<'_> {
        Cursor::new(self.statements(), offset)
    }

    /// What the cursor is on.
    pub fn resolve(&self, cursor: &Cursor) -> Option<Symbol> {
        match *cursor.target.as_ref()? {
            Target::Declaration(binding) => Some(self.symbol(binding)),
            Target::Use(name) => self.visible(cursor).swap_remove(name),
            Target::Member(alias, name) => self.members(cursor, alias).swap_remove(&*name.text),
            Target::Argument(import, name) => self.exports(import).swap_remove(&*name.text),
            Target::Module(import) => self.module(&import.module),
        }
    }

    pub fn module(&self, module: &Module) -> Option<Symbol> {
        let document = self.workspace.module(&self.document.source, module)?;
        let file = document.tree()?;
        let params =
            file.statements.iter().filter(|s| matches!(s.kind, StatementKind::Param { .. }));
        let params: Vec<String> = params.map(|param| heading(param, &document.source)).collect();
        let doc = file.doc.clone();
        Some(Symbol {
            kind: Kind::MODULE,
            heading: params.join("\n"),
            doc,
            place: Some((document, 0..0)),
        })
    }

    /// Every name that can be used at the cursor.
    pub fn visible(&self, cursor: &Cursor) -> Symbols {
        let mut symbols = Symbols::new();
        self.add(&mut symbols, cursor.bindings.iter().rev().copied());
        self.add_imported(&mut symbols, &mut FxHashSet::default());
        for &(heading, doc) in BUILTINS {
            let name = heading.split('(').next().unwrap_or(heading);
            symbols.entry(name.into()).or_insert_with(|| Symbol {
                kind: Kind::FUNCTION,
                heading: heading.into(),
                doc: Some(doc.into()),
                place: None,
            });
        }
        // A function may call one that is declared after it.
        let all = self.statements().iter().flat_map(declared);
        self.add(&mut symbols, all.filter(|binding| binding.kind == Kind::FUNCTION));
        symbols
    }

    /// The names after `alias.`, if that is a module's alias.
    pub fn members(&self, cursor: &Cursor, alias: &str) -> Symbols {
        let binding = cursor.bindings.iter().rfind(|binding| binding.name == alias);
        match binding.and_then(|binding| binding.declaration).map(|statement| &statement.kind) {
            Some(StatementKind::Import(import)) => self.exports(import),
            _ => Symbols::new(),
        }
    }

    fn exports(&self, import: &Import) -> Symbols {
        let mut symbols = Symbols::new();
        self.add_exports(import, &mut symbols, &mut FxHashSet::default());
        symbols
    }

    /// `seen` holds the modules visited, since imports may form a cycle.
    fn add_exports(&self, import: &Import, symbols: &mut Symbols, seen: &mut FxHashSet<String>) {
        let module = self.workspace.module(&self.document.source, &import.module);
        if let Some(document) = module.filter(|module| seen.insert(module.source.name.clone())) {
            let scope = Scope { document: &document, ..*self };
            scope.add(symbols, scope.statements().iter().flat_map(declared).rev());
            crate::limits::deeper(|| scope.add_imported(symbols, seen));
        }
    }

    fn add_imported(&self, symbols: &mut Symbols, seen: &mut FxHashSet<String>) {
        for statement in self.statements().iter().rev() {
            if let StatementKind::Import(import @ Import { alias: None, .. }) = &statement.kind {
                self.add_exports(import, symbols, seen);
            }
        }
    }

    /// Adds the names that no nearer one hides.
    fn add<'b>(&self, symbols: &mut Symbols, bindings: impl Iterator<Item = Binding<'b>>) {
        for binding in bindings {
            symbols.entry(binding.name.into()).or_insert_with(|| self.symbol(binding));
        }
    }

    fn symbol(&self, Binding { name, span, kind, declaration }: Binding) -> Symbol {
        Symbol {
            kind,
            heading: declaration.map_or(name.into(), |it| heading(it, &self.document.source)),
            doc: declaration.and_then(|statement| statement.doc.clone()),
            place: Some((self.document.clone(), span.bytes())),
        }
    }
}

/// A statement's text, cut short if it is long. A function's stops before its body.
fn heading(statement: &Statement, source: &Source) -> String {
    let mut span = statement.span;
    if let StatementKind::Fn(function) = &statement.kind {
        span.end = match &function.body {
            Body::Expr(value) => value.span.start,
            Body::Block(block) => block.span.start,
        };
    }
    let text = source.text[span.bytes()].trim_end().trim_end_matches('=').trim_end();
    let (lines, characters) = HEADING;
    let start = &text[..text.floor_char_boundary(characters)];
    let cut = start.match_indices('\n').nth(lines - 1).map_or(start.len(), |(at, _)| at);
    format!("{}{}", &text[..cut], if cut < text.len() { " …" } else { "" })
}
