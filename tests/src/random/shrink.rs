//! Makes a program as small as it can be while it still shows a fault.

use super::{Cut, Cuts, Program};

/// Tries the outer pieces first, until no cut helps.
pub fn shrink(program: Program, mut still_fails: impl FnMut(&Program) -> bool) -> Program {
    let (mut best, mut cuts) = (program, Cuts::new());
    loop {
        let size = best.source.len();
        for piece in best.pieces.clone() {
            for cut in [Cut::Remove, Cut::Flatten] {
                if !best.pieces.contains(&piece) {
                    break;
                }
                let mut tried = cuts.clone();
                tried.insert(piece, cut);
                let smaller = Program::with_cuts(best.seed, &tried);
                if smaller.source.len() < best.source.len() && still_fails(&smaller) {
                    (best, cuts) = (smaller, tried);
                    break;
                }
            }
        }
        if best.source.len() == size {
            return best;
        }
    }
}
