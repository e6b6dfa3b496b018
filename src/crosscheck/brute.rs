//! Every assignment of a model, tried with the plain interpreter.

use super::Solutions;
use crate::model::{Assignment, Interpreter, Model, PlacementId, RawOptionId};

pub fn solutions(model: &Model) -> Solutions {
    let mut all = vec![Assignment::default()];
    for (id, placement) in (0..).map(PlacementId).zip(&model.placements) {
        let board =
            |id: PlacementId| model.pieces[model.placements[id.index()].piece.index()].board;
        let most = model.pieces[placement.piece.index()].times.max as usize;
        let has_room = |assignment: &&Assignment| {
            let laid =
                || assignment.placements.iter().map(|&at| (at, &model.placements[at.index()]));
            laid().filter(|(_, other)| other.piece == placement.piece).count() < most
                && laid().all(|(at, other)| {
                    board(at) != board(id)
                        || other.cells.iter().all(|c| !placement.cells.contains(c))
                })
        };
        let mut more: Vec<_> = all.iter().filter(has_room).cloned().collect();
        more.iter_mut().for_each(|assignment| assignment.placements.push(id));
        all.extend(more);
    }
    for id in (0..model.raw_options.len() as u32).map(RawOptionId) {
        let mut more = all.clone();
        more.iter_mut().for_each(|assignment| assignment.raw_options.push(id));
        all.extend(more);
    }
    for variable in &model.variables {
        let with_value = |assignment: &Assignment, position| {
            let values = assignment.values.iter().copied().chain([position]).collect();
            Assignment { values, ..assignment.clone() }
        };
        let positions = 0..variable.domain.len() as u32;
        all =
            all.iter().flat_map(|each| positions.clone().map(|at| with_value(each, at))).collect();
    }
    let priced = all.into_iter().filter_map(|assignment| {
        let interpreter = Interpreter::new(model, &assignment);
        let objective =
            interpreter.is_solution().unwrap().then(|| interpreter.objective().unwrap());
        Some((assignment.clone(), objective?))
    });
    priced.collect()
}
