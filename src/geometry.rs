//! Lattices and their motions.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lattice {
    Square,
    Cube,
    /// Neighbours are at `(0, ±2)` and `(±1, ±1)`.
    Hex,
    /// `(r, c)` points up when `r + c` is even.
    Triangle,
}

/// Layer, row and column. The layer is 0 on a flat lattice.
pub type Cell = [i64; 3];

/// The largest coordinate, small enough that no motion overflows.
pub const FARTHEST: i64 = 1 << 40;

/// Whether `r + c` is odd. The cells of one hex figure agree on it.
pub fn is_odd([_, r, c]: Cell) -> bool {
    (r + c) & 1 == 1
}

fn plus(a: Cell, b: Cell) -> Cell {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

fn minus(a: Cell, b: Cell) -> Cell {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

impl Lattice {
    /// The cells that share a side with this one.
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let steps: &[Cell] = match self {
            Lattice::Square => &[[0, 0, -1], [0, 0, 1], [0, -1, 0], [0, 1, 0]],
            Lattice::Cube => &[[0, 0, -1], [0, 0, 1], [0, -1, 0], [0, 1, 0], [-1, 0, 0], [1, 0, 0]],
            Lattice::Hex => {
                &[[0, 0, -2], [0, 0, 2], [0, -1, -1], [0, -1, 1], [0, 1, -1], [0, 1, 1]]
            }
            Lattice::Triangle if is_odd(cell) => &[[0, 0, -1], [0, 0, 1], [0, -1, 0]],
            Lattice::Triangle => &[[0, 0, -1], [0, 0, 1], [0, 1, 0]],
        };
        steps.iter().map(move |&step| plus(cell, step))
    }

    /// The least turn in the plane of rows and columns.
    fn turn(self, cell: Cell) -> Cell {
        let [l, r, c] = cell;
        match self {
            Lattice::Square | Lattice::Cube => [l, c, -r],
            // An odd figure is first slid by a column, so that the halves are whole.
            Lattice::Hex => {
                let c = c - i64::from(is_odd(cell));
                [l, (c + r) / 2, (c - 3 * r) / 2]
            }
            // The centre, in thirds of a row, turns about the apex of (0, 0).
            Lattice::Triangle => {
                let y = 3 * r + 2 - i64::from(is_odd(cell));
                [l, ((3 * c + y) / 2).div_euclid(3), (c - y) / 2]
            }
        }
    }

    /// The cells' images under every rotation, cell for cell. The first is the cells themselves.
    fn rotations(self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        let turns = if matches!(self, Lattice::Square | Lattice::Cube) { 4 } else { 6 };
        let faces: &[fn(Cell) -> Cell] = &[
            |cell| cell,
            |[l, r, c]| [-l, -r, c],
            |[l, r, c]| [r, -l, c],
            |[l, r, c]| [-r, l, c],
            |[l, r, c]| [c, r, -l],
            |[l, r, c]| [-c, r, l],
        ];
        let faces = if self == Lattice::Cube { faces } else { &faces[..1] };
        let turned = |cells: &Vec<Cell>| Some(cells.iter().map(|&cell| self.turn(cell)).collect());
        let spin = |face| {
            std::iter::successors(Some(cells.iter().copied().map(face).collect()), turned)
                .take(turns)
        };
        faces.iter().flat_map(spin).collect()
    }

    /// The translation that carries one cell to another, if there is one.
    fn slide(self, from: Cell, to: Cell) -> Option<Cell> {
        (self != Lattice::Triangle || is_odd(from) == is_odd(to)).then(|| minus(to, from))
    }
}

pub fn mirror(cells: &[Cell]) -> Vec<Cell> {
    cells.iter().map(|&[l, r, c]| [l, r, -c]).collect()
}

/// The one form that all translates of a figure share: sorted, and starting at the origin or, for a
/// triangle that points down, beside it.
pub fn normalized(lattice: Lattice, cells: &[Cell]) -> Vec<Cell> {
    let mut cells = cells.to_vec();
    cells.sort_unstable();
    if let Some(&least) = cells.first() {
        let shift = lattice.slide(least, [0; 3]).unwrap_or_else(|| minus([0, 0, 1], least));
        cells.iter_mut().for_each(|cell| *cell = plus(*cell, shift));
    }
    cells
}

/// The distinct ways that a tile can face, each [`normalized`]. `reflections` alone adds only the
/// left-right mirror image.
pub fn orientations(
    lattice: Lattice,
    shape: &[Cell],
    rotations: bool,
    reflections: bool,
) -> Vec<Vec<Cell>> {
    let sides = [Some(shape.to_vec()), reflections.then(|| mirror(shape))].into_iter().flatten();
    let images =
        sides.flat_map(|side| if rotations { lattice.rotations(&side) } else { vec![side] });
    let distinct: IndexSet<_> = images.map(|image| normalized(lattice, &image)).collect();
    distinct.into_iter().collect()
}

/// A board, ready to have figures laid on it.
pub struct Region<'a> {
    lattice: Lattice,
    cells: &'a [Cell],
    positions: FxHashMap<Cell, u32>,
}

impl<'a> Region<'a> {
    pub fn new(lattice: Lattice, cells: &'a [Cell]) -> Self {
        Self { lattice, cells, positions: cells.iter().copied().zip(0..).collect() }
    }

    /// The positions that a figure covers when slid so that one cell lands on another.
    fn lay(&self, figure: &[Cell], from: Cell, to: Cell) -> Option<Vec<u32>> {
        let shift = self.lattice.slide(from, to)?;
        let position = |cell: &Cell| self.positions.get(&plus(*cell, shift)).copied();
        // The far end is the likeliest to overhang.
        position(figure.last()?)?;
        figure.iter().map(position).collect()
    }

    /// Every place to which a figure can slide, as increasing positions among the board's cells.
    pub fn placements(&self, figure: &[Cell]) -> impl Iterator<Item = Box<[u32]>> {
        self.cells.iter().filter_map(move |&to| {
            let mut covered = self.lay(figure, *figure.first()?, to)?;
            covered.sort_unstable();
            Some(covered.into())
        })
    }
}

/// The distinct permutations of a board's cells that the lattice's rotations and reflections make,
/// with a translation: for each cell, the position of its image. The identity is first.
pub fn automorphisms(lattice: Lattice, cells: &[Cell]) -> Vec<Vec<u32>> {
    let region = Region::new(lattice, cells);
    let mut found = IndexSet::from([(0..cells.len() as u32).collect()]);
    for image in [cells.to_vec(), mirror(cells)].iter().flat_map(|side| lattice.rotations(side)) {
        if let (Some(&from), Some(&to)) = (image.iter().min(), cells.iter().min()) {
            found.extend(region.lay(&image, from, to));
        }
    }
    found.into_iter().collect()
}

/// Whether every cell can be reached from every other through shared sides.
pub fn is_in_one_part(lattice: Lattice, cells: &[Cell]) -> bool {
    let mut unseen: FxHashSet<Cell> = cells.iter().copied().collect();
    let mut stack = Vec::from_iter(cells.first().copied());
    while let Some(cell) = stack.pop() {
        if unseen.remove(&cell) {
            stack.extend(lattice.neighbours(cell));
        }
    }
    unseen.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every figure of `size` cells, up to translation.
    fn fixed_figures(lattice: Lattice, size: usize) -> FxHashSet<Vec<Cell>> {
        let seeds = [[0, 0, 0], [0, 0, 1]].map(|cell| normalized(lattice, &[cell]));
        (1..size).fold(seeds.into_iter().collect(), |figures: FxHashSet<Vec<Cell>>, _| {
            let mut larger = FxHashSet::default();
            for figure in &figures {
                let around = figure.iter().flat_map(|&cell| lattice.neighbours(cell));
                let free = around.filter(|cell| !figure.contains(cell));
                larger
                    .extend(free.map(|cell| normalized(lattice, &[&figure[..], &[cell]].concat())));
            }
            larger
        })
    }

    /// The numbers of fixed, one-sided and free polyominoes, polycubes, polyhexes and polyiamonds.
    #[test]
    fn motions_give_the_known_numbers_of_polyforms() {
        for (lattice, size, known) in [
            (Lattice::Square, 5, [63, 18, 12]),
            (Lattice::Cube, 5, [534, 29, 23]),
            (Lattice::Hex, 4, [44, 10, 7]),
            (Lattice::Triangle, 6, [94, 19, 12]),
        ] {
            let figures = fixed_figures(lattice, size);
            let classes = |reflections| {
                let least = |figure: &Vec<Cell>| {
                    orientations(lattice, figure, true, reflections).into_iter().min()
                };
                figures.iter().map(least).collect::<FxHashSet<_>>().len()
            };
            assert_eq!([figures.len(), classes(false), classes(true)], known, "{lattice:?}");
        }
    }

    #[test]
    fn boards_have_their_known_groups() {
        let block = |layers: i64, rows: i64, cols: i64| -> Vec<Cell> {
            (0..layers * rows * cols)
                .map(|k| [k / cols / rows, k / cols % rows, k % cols])
                .collect()
        };
        let hexagon: Vec<_> = Lattice::Hex.neighbours([0, 2, 1]).collect();
        for (lattice, cells, order) in [
            (Lattice::Square, block(1, 3, 3), 8),
            (Lattice::Square, block(1, 2, 3), 4),
            (Lattice::Square, block(1, 1, 3), 2),
            (Lattice::Cube, block(2, 2, 2), 48),
            (Lattice::Cube, block(1, 2, 3), 4),
            (Lattice::Hex, hexagon, 12),
            (Lattice::Triangle, block(1, 2, 3), 12),
        ] {
            assert_eq!(automorphisms(lattice, &cells).len(), order);
        }
    }
}
