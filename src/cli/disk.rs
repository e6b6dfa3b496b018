//! Reads the input files, and remembers them so that none is overwritten.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::outcome::cause;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{self, Files};
use crate::source::{Source, decode};

#[derive(Default)]
pub struct Disk {
    /// The plain files that have been read.
    inputs: RefCell<BTreeSet<PathBuf>>,
    stdin_read: Cell<bool>,
    /// The files that will be written.
    outputs: RefCell<BTreeSet<PathBuf>>,
}

/// What messages call a file that the user named.
pub fn name_of(path: &Path) -> String {
    if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

impl Disk {
    /// Stops one byte past the limit, since a pipe or a device may never end.
    fn bytes(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() {
            self.inputs.borrow_mut().insert(path.to_owned());
            if metadata.len() > limit {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
        }
        read_at_most(file, limit)
    }

    /// The text of a file that the user named, where `-` is standard input.
    pub fn text(&self, path: &Path, limit: u64) -> Result<String> {
        let bytes = if path != "-" {
            self.bytes(path, limit)
        } else if self.stdin_read.replace(true) {
            Err(io::Error::other("it is named twice"))
        } else {
            read_at_most(io::stdin().lock(), limit)
        };
        let read = bytes.map_err(|error| Diagnostic::error(reason(&error, limit)));
        read.and_then(|bytes| Ok(decode(&bytes)?)).map_err(|error| unreadable(path, error))
    }

    /// Refuses a path that leads to an input, under whatever name.
    pub fn protect(&self, output: &Path) -> Result<()> {
        self.outputs.borrow_mut().insert(output.to_owned());
        self.refuse_if_input(output)
    }

    /// Checks the outputs again, now that more has been read, before a long search is wasted.
    pub fn protect_again(&self) -> Result<()> {
        self.outputs.borrow().iter().try_for_each(|output| self.refuse_if_input(output))
    }

    fn refuse_if_input(&self, output: &Path) -> Result<()> {
        // Opening a pipe to identify it would block.
        let Some(output_file) = output.is_file().then(|| Handle::from_path(output).ok()).flatten()
        else {
            return Ok(());
        };
        let inputs = self.inputs.borrow();
        let stdin = self.stdin_read.get().then(Handle::stdin);
        let mut files = inputs.iter().map(Handle::from_path).chain(stdin).flatten();
        if files.any(|input| input == output_file) {
            let message = format!("will not write over `{}`, which is an input", output.display());
            return Err(Diagnostic::error(message).hint("choose another name for the output"));
        }
        Ok(())
    }
}

impl Files for Disk {
    fn read(&self, from: &Source, path: &str, most: u64) -> Result<eval::File, String> {
        let path = Path::new(&from.name).parent().unwrap_or(Path::new("")).join(path);
        let bytes = self.bytes(&path, most).map_err(|error| reason(&error, most))?;
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone()).display().to_string();
        Ok(eval::File { name: path.display().to_string(), identity, bytes })
    }
}

fn read_at_most(stream: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

fn unreadable(path: &Path, mut error: Diagnostic) -> Diagnostic {
    error.message = format!("cannot read `{}`: {}", name_of(path), error.message);
    error
}

fn reason(error: &io::Error, limit: u64) -> String {
    match error.kind() {
        io::ErrorKind::FileTooLarge => {
            format!("it has over {limit} bytes, a limit that --max-file-size raises")
        }
        _ => cause(error),
    }
}

/// The paths, with each folder replaced by the `.xcc` files under it, in order of name. Hidden
/// entries are skipped, and links to folders are not followed, since they may form a loop.
pub fn models_at(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut models = Vec::new();
    for path in paths {
        if path == "-" || !path.is_dir() {
            models.push(path.clone());
            continue;
        }
        let entries = path.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries =
            entries.map_err(|error| unreadable(path, Diagnostic::error(cause(&error))))?;
        let mut inside: Vec<PathBuf> = (entries.iter())
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|entry| entry.path())
            .filter(|path| match path.is_dir() {
                true => !path.is_symlink(),
                false => path.extension().is_some_and(|extension| extension == "xcc"),
            })
            .collect();
        inside.sort();
        models.extend(models_at(&inside)?);
    }
    Ok(models)
}
