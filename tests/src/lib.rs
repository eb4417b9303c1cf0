//! The tests that need the whole compiler, in one binary, and what they share.

pub mod fuzz;
pub mod random;
pub mod support;

#[cfg(test)]
mod containers;
#[cfg(test)]
mod harness;
#[cfg(test)]
mod interface;
#[cfg(test)]
mod limits;
#[cfg(test)]
mod lowering;
#[cfg(test)]
mod root_signatures;

#[cfg(test)]
mod execution;
#[cfg(test)]
mod generated;
#[cfg(test)]
mod operations;
