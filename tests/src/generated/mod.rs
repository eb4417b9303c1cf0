//! Generated Rust, used as a program would use it.

mod adapters;
mod bindings;
mod layouts;
mod linking;
mod manual;
mod names;
mod package;
mod pipelines;
mod types;
mod variants;
