//! The counts of subproblems already solved, shared by the threads.
//!
//! A subproblem is known by a 128-bit fingerprint. Among 2^40 of them, the chance that any two
//! collide is below 2^-48, far less than that of a fault in the hardware.

use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::tally::Tally;

const SHARDS: usize = 64;
const WAYS: usize = 4;
/// Bytes that the memo leaves for the rest of the search.
const SPARE: usize = 64 << 20;
/// A slot's value is a count of so many bits, below the logarithm of the work that it took.
const COUNT_BITS: u32 = 120;
/// Stands for a count that is kept outside its slot.
const LARGE: u128 = (1 << COUNT_BITS) - 1;

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u128,
    /// Zero when the slot is free.
    value: u128,
}

#[derive(Clone, Copy, Default)]
#[repr(align(128))]
struct Bucket([Slot; WAYS]);

#[derive(Default)]
#[repr(align(128))]
struct Shard {
    buckets: Vec<Bucket>,
    filled: usize,
    /// Whether the system has refused it more memory.
    refused: bool,
    large: FxHashMap<u128, Tally>,
    large_bytes: usize,
}

impl Shard {
    fn bucket(&mut self, key: u128) -> Option<&mut [Slot; WAYS]> {
        let index = (u128::from(key as u64) * self.buckets.len() as u128) >> 64;
        self.buckets.get_mut(index as usize).map(|bucket| &mut bucket.0)
    }

    /// Puts a slot in place of the one that was cheapest to compute.
    fn place(&mut self, slot: Slot) {
        let cheapest = self.bucket(slot.key).and_then(|b| b.iter_mut().min_by_key(|s| s.value));
        if cheapest.is_some_and(|cheapest| std::mem::replace(cheapest, slot).value == 0) {
            self.filled += 1;
        }
    }

    fn grow(&mut self, buckets: usize) {
        let (mut table, mut spare) = (Vec::new(), Vec::<u8>::new());
        // A process may be allowed less than the machine has, as by `ulimit` or a scheduler.
        if table.try_reserve_exact(buckets).and(spare.try_reserve_exact(SPARE)).is_err() {
            self.refused = true;
            return;
        }
        drop(std::hint::black_box(spare));
        table.resize(buckets, Bucket::default());
        let old = std::mem::replace(&mut self.buckets, table);
        self.filled = 0;
        for slot in old.iter().flat_map(|bucket| bucket.0).filter(|slot| slot.value != 0) {
            self.place(slot);
        }
    }
}

/// Grows on demand up to its limit, and then forgets what is cheapest to compute again.
pub struct Memo {
    shards: Vec<Mutex<Shard>>,
    most_buckets: usize,
    most_large_bytes: usize,
}

impl Memo {
    pub fn new(bytes: usize) -> Self {
        let share = bytes / SHARDS;
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            most_buckets: share / 4 * 3 / size_of::<Bucket>(),
            most_large_bytes: share / 8,
        }
    }

    fn shard(&self, key: u128) -> MutexGuard<'_, Shard> {
        self.shards[(key >> 64) as usize % SHARDS].lock().expect("no thread panics")
    }

    /// The count, and about how much work it took.
    fn get(&self, key: u128) -> Option<(Tally, u64)> {
        let mut shard = self.shard(key);
        let value = shard.bucket(key)?.iter().find(|s| s.key == key && s.value != 0)?.value;
        let count = match value & LARGE {
            LARGE => shard.large.get(&key)?.clone(),
            small => small.into(),
        };
        Some((count, 3 << (value >> COUNT_BITS) >> 1))
    }

    fn put(&self, key: u128, count: &Tally, work: u64) {
        let mut shard = self.shard(key);
        let buckets = shard.buckets.len();
        if shard.filled >= buckets * WAYS / 2 && buckets < self.most_buckets && !shard.refused {
            shard.grow((buckets * 2).max(4).min(self.most_buckets));
        }
        let small = count.as_small().map_or(LARGE, |small| small.min(LARGE));
        if small == LARGE {
            if shard.large_bytes > self.most_large_bytes {
                (shard.large, shard.large_bytes) = Default::default();
            }
            shard.large_bytes += size_of::<u128>() + count.bytes();
            shard.large.insert(key, count.clone());
        }
        let magnitude = work.clamp(2, 1 << 60).ilog2();
        shard.place(Slot { key, value: u128::from(magnitude) << COUNT_BITS | small });
    }
}

/// One thread's use of the memo. It consults the memo only at depths where that has saved more
/// work than it cost, apart from a small allowance with which to find out.
pub struct Recall<'a> {
    memo: &'a Memo,
    /// Lanes number their bits differently, so each has its own keys.
    salt: u128,
    /// Work saved less work spent, by depth.
    balance: Vec<i64>,
    /// What it may lose at one depth before any other work is done.
    stake: i64,
    pub hits: u64,
    /// Spent on the memo.
    pub work: u64,
}

impl<'a> Recall<'a> {
    /// A look-up that misses the cache, and the entry made after it.
    const COST: u64 = 90;
    const DEPTHS: usize = 256;

    pub fn new(memo: &'a Memo, salt: u64, stake: i64) -> Self {
        Self { memo, salt: salt.into(), balance: vec![0; Self::DEPTHS], stake, hits: 0, work: 0 }
    }

    #[inline]
    pub fn pays(&self, depth: usize, work_so_far: u64) -> bool {
        self.balance[depth % Self::DEPTHS] + self.stake + (work_so_far / 256) as i64 > 0
    }

    /// Looks up a key that took `key_work` to make.
    pub fn get(&mut self, depth: usize, key: u128, key_work: u64) -> Option<Tally> {
        let balance = &mut self.balance[depth % Self::DEPTHS];
        self.work += Self::COST;
        *balance -= (Self::COST + key_work) as i64;
        let (count, saved) = self.memo.get(key ^ self.salt)?;
        *balance = (*balance + saved as i64).min(1 << 50);
        self.hits += 1;
        Some(count)
    }

    pub fn put(&self, key: u128, count: &Tally, work: u64) {
        self.memo.put(key ^ self.salt, count, work);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memo_that_is_refused_memory_keeps_what_it_has() {
        let memo = Memo::new(usize::MAX);
        memo.put(7, &Tally::from(42u128), 100);
        memo.shard(7).grow(usize::MAX / 256);
        assert!(memo.shard(7).refused);
        assert_eq!(memo.get(7).and_then(|(count, _)| count.as_small()), Some(42));
    }
}
