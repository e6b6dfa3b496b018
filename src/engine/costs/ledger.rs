//! Whether a kind of effort pays at one depth of the tree.

/// Tries before the first verdict. The accounts are halved after each further run of so many.
const SEASON: u32 = 64;
/// Effort that does not pay is still tried once in so many chances, in case that has changed.
const RETRY: u32 = 32;
/// The accounts miss what a bound saves later, through the taxes and the order that it leaves.
const OPTIMISM: f64 = 4.0;

#[derive(Default)]
pub struct Ledger {
    spent: f64,
    saved: f64,
    tries: u32,
    chances: u32,
}

impl Ledger {
    pub fn is_worth_trying(&mut self) -> bool {
        self.chances = (self.chances + 1) % RETRY;
        self.tries < SEASON || OPTIMISM * self.saved >= self.spent || self.chances == 0
    }

    pub fn record(&mut self, spent: u64, saved: f64) {
        self.spent += spent as f64;
        self.saved += saved;
        self.tries += 1;
        if self.tries == 2 * SEASON {
            (self.spent, self.saved, self.tries) = (self.spent / 2.0, self.saved / 2.0, SEASON);
        }
    }
}
