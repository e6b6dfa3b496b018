//! Compiling should be linear in its output.

use std::fs;

use crate::Result;
use crate::process::{Run, xcc};
use crate::table::{self, figure, megabytes};

/// A model with n² or n³ options, and the n that give it about 100,000 and 1,000,000.
const MODELS: &[(&str, u32, [u64; 2])] =
    &[("tests/models/queens.xcc", 2, [316, 1000]), ("benches/latin.xcc", 3, [46, 100])];

pub fn run() -> Result {
    table::heading("Compiling", &["Model", "Options", "Seconds", "Peak MB"]);
    let folder = tempfile::tempdir()?;
    let output = folder.path().join("problem.dlx");
    // The first line that is not a comment names the items.
    let options = |_: &Run| {
        let text = fs::read_to_string(&output).ok()?;
        Some(text.lines().filter(|line| !line.starts_with('|')).skip(1).count().to_string())
    };
    for &(model, power, sizes) in MODELS {
        for n in sizes {
            let (model, expected) = (format!("{model} -D n={n}"), n.pow(power).to_string());
            let job = xcc("compile").words(&model).arg("-o").arg(&output).watched(120.0);
            let run = job.best()?.gave(options, &expected)?;
            let memory = megabytes(run.peak_memory);
            table::row(&[format!("`{model}`"), expected, figure(run.seconds), memory]);
        }
    }
    Ok(())
}
