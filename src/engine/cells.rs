//! Dancing cells: each item's live options as a sparse set.
//!
//! An option leaves a set by changing places with the last member, so to undo that is only to
//! count it again. A step costs what it removes, however large the problem is.
//!
//! An item is *closed* once it is covered or has its colour. Its set is then left as it stands.

use std::sync::Arc;

use super::bitset;
use super::guide::{Guide, NO_ITEM};
use super::layout::{Layout, Quotas};
use super::store::{Effort, Node, Store, View};
use crate::problem::{Item, Opt};

#[derive(Clone, Copy)]
struct Set {
    start: u32,
    size: u32,
    closed: bool,
}

#[derive(Clone, Copy)]
struct Member {
    option: Opt,
    /// An index into the layout's spots.
    spot: u32,
}

#[derive(Clone, Copy)]
enum Change {
    Hide(Opt),
    Close(u32),
    Take(u32),
}

/// What is put back whole at the end of a level.
#[derive(Clone, Copy, Default)]
struct Registers {
    /// The fingerprint of the live options, if it is kept.
    print: u128,
    live: usize,
    /// The items in `urgent` before this were dealt with.
    next_urgent: usize,
    /// No word of `needy` before this has a member.
    first_needy: usize,
    /// No primary item before this can take another option.
    first_spare: usize,
    /// Some item has run out. The sets may then be out of date.
    dead: bool,
}

struct Level {
    registers: Registers,
    trail: usize,
    chosen: usize,
    urgent: usize,
}

pub struct Cells {
    layout: Arc<Layout>,
    /// The options' keys, or nothing when there is no memo.
    keys: Vec<u128>,
    sets: Vec<Set>,
    members: Vec<Member>,
    /// Where each spot is in `members`.
    places: Vec<u32>,
    is_live: Vec<bool>,
    pub guide: Guide,
    pub quotas: Quotas,
    /// The primary items that need an option.
    pub needy: Vec<u64>,
    /// Items that may have no more options than they need.
    urgent: Vec<u32>,
    chosen: Vec<Opt>,
    now: Registers,
    trail: Vec<Change>,
    levels: Vec<Level>,
    effort: Effort,
}

impl Cells {
    pub fn new(layout: Arc<Layout>, guide: Guide, fingerprints: bool) -> Self {
        let mut end = 0;
        let empty = |&size: &u32| {
            end += size;
            Set { start: end - size, size: 0, closed: false }
        };
        let mut sets: Vec<Set> = layout.sizes.iter().map(empty).collect();
        let mut members = vec![Member { option: Opt(0), spot: 0 }; end as usize];
        let mut places = vec![0; layout.spots.len()];
        let mut is_live = vec![false; layout.option_count()];
        // A set is read from its end, where removal is cheapest, so it is filled backwards.
        for &option in layout.usable.iter().rev() {
            is_live[option.index()] = true;
            for spot in layout.range(option) {
                let set = &mut sets[layout.spots[spot].item as usize];
                places[spot] = set.start + set.size;
                members[places[spot] as usize] = Member { option, spot: spot as u32 };
                set.size += 1;
            }
        }
        let quotas = Quotas::new(&layout);
        let items = 0..quotas.need.len();
        let keys = if fingerprints { layout.keys().to_vec() } else { Vec::new() };
        Self {
            needy: bitset::collect(items.len(), |item| quotas.need[item] > 0),
            urgent: items.filter(|&i| sets[i].size <= quotas.need[i]).map(|i| i as u32).collect(),
            now: Registers { live: layout.usable.len(), ..Registers::default() },
            layout,
            keys,
            sets,
            members,
            places,
            is_live,
            guide,
            quotas,
            chosen: Vec::new(),
            trail: Vec::new(),
            levels: Vec::new(),
            effort: Effort::default(),
        }
    }

    /// How many options are live, and how many this level has removed.
    pub fn census(&self) -> (usize, usize) {
        let before = self.levels.last().map_or(self.now.live, |level| level.registers.live);
        (self.now.live, before - self.now.live)
    }

    fn members(&self, item: usize) -> &[Member] {
        let Set { start, size, .. } = self.sets[item];
        &self.members[start as usize..][..size as usize]
    }

    /// Removes a live option, and returns an item that this leaves short.
    #[inline]
    fn hide(&mut self, option: Opt) -> Option<usize> {
        self.is_live[option.index()] = false;
        self.now.live -= 1;
        self.now.print ^= self.keys.get(option.index()).unwrap_or(&0);
        self.trail.push(Change::Hide(option));
        let range = self.layout.range(option);
        self.effort.work += 6 + 3 * range.len() as u64;
        let mut short = None;
        for (index, spot) in range.clone().zip(&self.layout.spots[range]) {
            let item = spot.item as usize;
            let set = &mut self.sets[item];
            if set.closed {
                continue;
            }
            set.size -= 1;
            let (place, last) = (self.places[index], set.start + set.size);
            let moved = self.members[last as usize];
            self.members[place as usize] = moved;
            self.members[last as usize] = Member { option, spot: index as u32 };
            self.places[moved.spot as usize] = place;
            self.places[index] = last;
            if let Some(&need) = self.quotas.need.get(item)
                && set.size <= need
                && need > 0
            {
                self.urgent.push(spot.item);
                short = short.or((set.size < need).then_some(item));
            }
        }
        short
    }

    fn close(&mut self, item: u32) {
        self.sets[item as usize].closed = true;
        self.trail.push(Change::Close(item));
        if (item as usize) < self.quotas.need.len() {
            bitset::remove(&mut self.needy, item as usize);
        }
    }

    /// Hides a closed item's options, apart from those of one shade. If `hasty`, it stops at an
    /// item left short, and returns that.
    fn clear(&mut self, item: u32, shade: u32, hasty: bool) -> Option<usize> {
        let Set { start, size, .. } = self.sets[item as usize];
        let coloured = shade != self.layout.plain();
        self.effort.work += 8 + u64::from(size);
        for place in start..start + size {
            let Member { option, spot } = self.members[place as usize];
            if self.is_live[option.index()]
                && !(coloured && self.layout.spots[spot as usize].shade == shade)
                && let Some(short) = self.hide(option)
                && hasty
            {
                return Some(short);
            }
        }
        None
    }

    fn fail(&mut self, item: usize) {
        self.now.dead = true;
        self.guide.blame(item);
    }

    fn include(&mut self, option: Opt) {
        self.effort.nodes += 1;
        self.chosen.push(option);
        if self.now.dead {
            return;
        }
        // Closing all its items first spares their sets the upkeep.
        let mut closing = smallvec::SmallVec::<[_; 16]>::new();
        for index in self.layout.range(option) {
            let spot = self.layout.spots[index];
            let item = spot.item as usize;
            if self.layout.is_counted(spot.item) {
                self.quotas.take(item);
                self.trail.push(Change::Take(spot.item));
                if self.quotas.need[item] == 0 {
                    bitset::remove(&mut self.needy, item);
                } else {
                    self.urgent.push(spot.item);
                }
                if self.quotas.room[item] > 0 {
                    continue;
                }
            }
            if !self.sets[item].closed {
                self.close(spot.item);
                closing.push(spot);
            }
        }
        let short = if self.is_live[option.index()] { self.hide(option) } else { None };
        let mut closing = closing.into_iter();
        if let Some(item) =
            short.or_else(|| closing.find_map(|s| self.clear(s.item, s.shade, true)))
        {
            self.fail(item);
        }
    }

    /// Includes every forced option.
    fn propagate(&mut self) {
        while let Some(&item) = self.urgent.get(self.now.next_urgent)
            && !self.now.dead
        {
            let item = item as usize;
            self.now.next_urgent += 1;
            if bitset::contains(&self.needy, item) {
                match self.sets[item].size.cmp(&self.quotas.need[item]) {
                    std::cmp::Ordering::Less => self.fail(item),
                    std::cmp::Ordering::Equal => self.include(self.members(item)[0].option),
                    std::cmp::Ordering::Greater => {}
                }
            }
        }
    }

    fn best_needy(&mut self) -> Option<usize> {
        let rest = &self.needy[self.now.first_needy..];
        self.now.first_needy += rest.iter().take_while(|&&word| word == 0).count();
        let (mut best, mut seen) = (NO_ITEM, 0);
        'scan: for (index, &word) in self.needy.iter().enumerate().skip(self.now.first_needy) {
            for item in bitset::members_of(index, word) {
                let ways = self.sets[item].size + 1 - self.quotas.need[item];
                best = best.min(self.guide.score(item, ways));
                seen += 1;
                if seen == self.guide.window || self.guide.is_unbeatable(best) {
                    break 'scan;
                }
            }
        }
        self.effort.work += 2 * seen as u64;
        (best != NO_ITEM).then_some(best as u32 as usize)
    }

    fn first_spare(&mut self) -> Option<usize> {
        let primary = &self.sets[self.now.first_spare..self.quotas.need.len()];
        self.now.first_spare += primary.iter().position(|set| !set.closed && set.size > 0)?;
        Some(self.now.first_spare)
    }
}

impl View for Cells {
    fn chosen(&self) -> &[Opt] {
        &self.chosen
    }

    fn is_live(&self, option: Opt) -> bool {
        self.is_live[option.index()]
    }

    fn live(&self, options: &mut Vec<Opt>) {
        for item in (0..self.quotas.need.len()).filter(|&item| !self.sets[item].closed) {
            let leads = |m: &&Member| self.layout.range(m.option).start == m.spot as usize;
            options.extend(self.members(item).iter().filter(leads).map(|member| member.option));
        }
    }
}

impl Store for Cells {
    fn descend(&mut self, option: Option<Opt>) {
        self.effort.work += 30;
        self.levels.push(Level {
            registers: self.now,
            trail: self.trail.len(),
            chosen: self.chosen.len(),
            urgent: self.urgent.len(),
        });
        option.into_iter().for_each(|option| self.include(option));
    }

    fn ascend(&mut self) {
        let level = self.levels.pop().expect("a level to end");
        self.now = level.registers;
        self.chosen.truncate(level.chosen);
        self.urgent.truncate(level.urgent);
        for change in self.trail.drain(level.trail..).rev() {
            let item = match change {
                Change::Hide(option) => {
                    self.is_live[option.index()] = true;
                    for spot in self.layout.option(option) {
                        let set = &mut self.sets[spot.item as usize];
                        set.size += u32::from(!set.closed);
                    }
                    continue;
                }
                Change::Close(item) => {
                    self.sets[item as usize].closed = false;
                    item as usize
                }
                Change::Take(item) => {
                    self.quotas.give_back(item as usize, &self.layout);
                    item as usize
                }
            };
            if self.quotas.need.get(item).is_some_and(|&need| need > 0) {
                bitset::insert(&mut self.needy, item);
            }
        }
    }

    fn exclude(&mut self, option: Opt) {
        self.hide(option);
    }

    fn choose(&mut self, options: &mut Vec<Opt>) -> Node {
        self.propagate();
        if self.now.dead {
            return Node::Dead;
        }
        if self.now.live == 0 {
            return Node::Solved;
        }
        let item = self.best_needy().or_else(|| self.first_spare()).expect("a live option's item");
        let (need, room) = (self.quotas.need[item], self.quotas.room[item]);
        let node = Node::branch(Item(item as u32), need, room, self.sets[item].size);
        options.extend(self.members(item).iter().rev().take(node.listed()).map(|m| m.option));
        node
    }

    fn open(&mut self, node: Node) {
        if let Node::Each { item, .. } = node {
            // An item that this leaves short may yet be covered by the branch's option.
            self.close(item.0);
            self.clear(item.0, self.layout.plain(), false);
        }
    }

    fn fingerprint(&mut self) -> Option<u128> {
        // Every needy item has a live option, so the options tell which items are needy.
        let (quotas, work) = self.quotas.fingerprint(|item| self.sets[item].size);
        self.effort.work += work;
        (!self.keys.is_empty()).then_some(self.now.print ^ quotas)
    }

    fn effort(&self) -> Effort {
        self.effort
    }
}
