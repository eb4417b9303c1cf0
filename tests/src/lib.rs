//! The tests that need the whole compiler, in one binary.
#![cfg(test)]

mod harness;
