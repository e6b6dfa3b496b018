//! Lattices and their motions.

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
