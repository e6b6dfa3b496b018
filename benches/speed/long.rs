//! Searches of seconds: on two threads, in parts, and with checkpoints.

use crate::Result;
use crate::process::{Job, xcc};
use crate::table::{self, figure};

const PARTS: usize = 64;
const ROUNDS: usize = 5;

/// A model, and its count.
const SEARCHES: &[(&str, &str)] = &[
    ("std.queens -D n=16", "14772512"),
    ("std.pentominoes -D layers=3 -D rows=4 -D cols=5", "31520"),
];

fn count(model: &str, threads: usize) -> Job {
    xcc(&format!("count {model} --threads {threads}"))
}

pub fn threads() -> Result {
    table::heading("Two threads", &["Model", "One thread", "Two threads", "Ratio"]);
    for (model, answer) in SEARCHES {
        let time = |threads| count(model, threads).once()?.counted(answer).map(|run| run.seconds);
        // The speed of a shared machine drifts, so they take turns.
        let (mut one, mut two) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..ROUNDS {
            (one, two) = (one.min(time(1)?), two.min(time(2)?));
        }
        table::row(&[format!("`{model}`"), figure(one), figure(two), figure(one / two)]);
    }
    Ok(())
}

pub fn parts() -> Result {
    let columns = ["Model", "Seconds", "64 parts / whole", "Longest / mean", "Checkpoints / none"];
    table::heading("Parts and checkpoints", &columns);
    for (model, answer) in SEARCHES {
        let folder = tempfile::tempdir()?;
        let file = |name: usize| folder.path().join(name.to_string());
        let saving = |name| count(model, 1).arg("--checkpoint").arg(file(name));
        // The difference is far less than the noise of one run, so they take turns.
        let (mut whole, mut saved) = (f64::INFINITY, f64::INFINITY);
        for round in 1..=ROUNDS {
            whole = whole.min(count(model, 1).once()?.counted(answer)?.seconds);
            saved = saved.min(saving(PARTS + round).once()?.counted(answer)?.seconds);
        }

        let part = |k| Ok(saving(k).words(&format!("--part {k}/{PARTS}")).once()?.seconds);
        let parts: Vec<f64> = (1..=PARTS).map(part).collect::<Result<_>>()?;
        (1..=PARTS).map(file).fold(xcc("merge"), Job::arg).once()?.counted(answer)?;
        let total: f64 = parts.iter().sum();
        let longest = parts.into_iter().fold(0.0, f64::max);
        let ratios = [whole, total / whole, longest * PARTS as f64 / total, saved / whole];
        table::row(&[vec![format!("`{model}`")], ratios.map(figure).to_vec()].concat());
    }
    Ok(())
}
