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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::compile;

    #[test]
    fn keeps_what_matters_and_stays_valid() {
        let has_switch = |program: &Program| program.source.contains("switch");
        let program = (0..).map(Program::new).find(has_switch).unwrap();
        let size = program.source.len();
        let smallest = shrink(program, has_switch);
        assert!(has_switch(&smallest) && smallest.source.len() < size / 2, "{}", smallest.source);
        compile(&smallest.source, &smallest.flags);
    }

    #[test]
    fn a_seed_gives_one_program() {
        assert_eq!(Program::new(7).source, Program::new(7).source);
        assert_ne!(Program::new(7).source, Program::new(8).source);
    }
}
