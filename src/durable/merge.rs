//! Puts the finished parts of a search together, if they are exactly its parts.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Checkpoint, Printed, Question};

/// How many missing parts are named.
const MOST_NAMED: usize = 20;

#[derive(Debug, PartialEq, Eq)]
pub enum Total {
    Count(BigUint),
    /// The best solutions, or the first, in the order of the parts.
    Solutions(Vec<Printed>),
}

/// Merges named checkpoints, or says all that is wrong with them.
pub fn merge(files: &[(String, Checkpoint)]) -> Result<Total, Vec<String>> {
    let Some((model_name, model)) = typical(files) else {
        return Err(vec!["there are no parts to merge".into()]);
    };
    let mut faults = Vec::new();
    let mut parts = BTreeMap::new();
    for (name, file) in files {
        let part = file.search.part;
        if let Some(difference) = difference(file, model) {
            faults.push(format!("{name} does not go with {model_name}: it {difference}"));
        } else if let Some((earlier, _)) = parts.insert(part.index, (name, file)) {
            faults.push(format!("part {part} is repeated, in {earlier} and {name}"));
        } else if !file.finished {
            faults.push(format!("part {part} in {name} is unfinished"));
        }
    }
    let count = model.search.part.count;
    let missing: Vec<_> = (1..=count).filter(|index| !parts.contains_key(index)).collect();
    faults.extend(missing.iter().take(MOST_NAMED).map(|k| format!("part {k}/{count} is missing")));
    if missing.len() > MOST_NAMED {
        faults.push(format!("{} more parts are missing", missing.len() - MOST_NAMED));
    }
    if !faults.is_empty() {
        return Err(faults);
    }

    let parts = parts.values().map(|(_, file)| file);
    let most = match model.search.goal {
        Question::Count | Question::All => {
            return Ok(Total::Count(parts.map(|file| &file.state.count).sum()));
        }
        Question::First(most) => most.try_into().unwrap_or(usize::MAX),
        Question::Best(most) => most,
    };
    let mut printed: Vec<_> = parts.flat_map(|file| file.solutions.iter().cloned()).collect();
    printed.sort_by_key(|solution| solution.cost);
    printed.truncate(most);
    Ok(Total::Solutions(printed))
}

/// The first file of the commonest division, so that the odd one out gets the blame.
fn typical(files: &[(String, Checkpoint)]) -> Option<&(String, Checkpoint)> {
    let mut kinds: Vec<(&(String, Checkpoint), usize)> = Vec::new();
    for file in files {
        match kinds.iter_mut().find(|(first, _)| difference(&file.1, &first.1).is_none()) {
            Some((_, members)) => *members += 1,
            None => kinds.push((file, 1)),
        }
    }
    kinds.into_iter().rev().max_by_key(|&(_, members)| members).map(|(first, _)| first)
}

fn difference(file: &Checkpoint, model: &Checkpoint) -> Option<String> {
    let (count, expected) = (file.search.part.count, model.search.part.count);
    file.search.difference(&model.search).or_else(|| {
        if count != expected {
            Some(format!("is one of {count} parts, not of {expected}"))
        } else {
            (file.division != model.division)
                .then(|| "was divided differently, as by another release of xcc".into())
        }
    })
}
