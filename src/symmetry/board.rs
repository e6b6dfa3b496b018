//! The rotations and reflections of a board, as motions of its placements.

use rustc_hash::FxHashMap;

use super::NOWHERE;
use super::group::Group;
use crate::geometry::{self, Cell};
use crate::model::{Board, Model, PieceId};

/// The placements on one set of cells, with their pieces.
type Occupants = Vec<(PieceId, u32)>;

/// The model has this board alone and no variables, so a placement's number is its point.
pub fn group(model: &Model, board: &Board) -> Group {
    let mut occupants = FxHashMap::<&[u32], Occupants>::default();
    for (point, placement) in (0..).zip(&model.placements) {
        occupants.entry(&placement.cells).or_default().push((placement.piece, point));
    }
    // Among pieces of one shape, those with like bounds are paired first.
    for on_cells in occupants.values_mut() {
        on_cells.sort_by_key(|&(piece, _)| (model.pieces[piece.index()].times, piece));
    }
    let handed = |shape: &[Cell]| {
        geometry::orientations(board.lattice, shape, true, false).into_iter().min()
    };
    let hands: Vec<_> = (model.pieces.iter())
        .map(|piece| [handed(&piece.shape), handed(&geometry::mirror(&piece.shape))])
        .collect();

    let motions =
        geometry::automorphisms(board.lattice, &board.cells).into_iter().map(|cell_map| {
            let mut motion = vec![NOWHERE; model.placements.len()];
            for (cells, sources) in &occupants {
                let mut image: Vec<_> = cells.iter().map(|&cell| cell_map[cell as usize]).collect();
                image.sort_unstable();
                let mut targets = occupants.get(&image[..]).cloned().unwrap_or_default();
                // Every piece that can keep its name does, before any takes a twin's.
                for renaming in [false, true] {
                    for &(piece, point) in sources {
                        let fits = |&(other, _): &(PieceId, u32)| match renaming {
                            false => other == piece,
                            true => hands[other.index()][0] == hands[piece.index()][1],
                        };
                        if motion[point as usize] == NOWHERE
                            && let Some(at) = targets.iter().position(fits)
                        {
                            motion[point as usize] = targets.remove(at).1;
                        }
                    }
                }
            }
            motion
        });
    Group::listed(motions.collect())
}
