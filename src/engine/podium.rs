//! The cheapest covers so far, shared by every thread and strategy.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};

use super::Cover;

pub struct Podium {
    places: usize,
    covers: Mutex<BTreeSet<Cover>>,
}

impl Podium {
    pub fn new(places: usize) -> Self {
        Self { places, covers: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<Cover>> {
        self.covers.lock().expect("no thread panics")
    }

    /// Keeps the cover if it is among the cheapest. It may have been offered before.
    pub fn offer(&self, cover: Cover) {
        let mut covers = self.lock();
        covers.insert(cover);
        if covers.len() > self.places {
            covers.pop_last();
        }
    }

    /// What a cover must cost less than, once every place is taken.
    pub fn limit(&self) -> Option<i128> {
        let covers = self.lock();
        covers.last().filter(|_| covers.len() == self.places).map(|cover| cover.cost)
    }

    pub fn least(&self) -> Option<i128> {
        self.lock().first().map(|cover| cover.cost)
    }

    pub fn covers(&self) -> Vec<Cover> {
        self.lock().iter().cloned().collect()
    }
}
