//! Compiles a crate's HLSL shaders to signed DXIL and Rust bindings, from its build script.
//!
//! ```no_run
//! // In build.rs's `main`:
//! hlsl_build::compile();
//! ```
//!
//! The crate then takes the generated modules in with
//! `mod shaders { include!(concat!(env!("OUT_DIR"), "/hlsl.rs")); }`.
//!
//! Every `*.hlsl` file of the package is found, and its entry points are recognised. Settings go in
//! Cargo.toml under `[package.metadata.hlsl]`, where `cargo hlsl` reads them too, or in a
//! [`Builder`]. [`compile_file`] compiles one file with dxc's flags.

mod builder;
mod cache;
mod config;
mod dxc;
mod files;
mod flags;
#[doc(hidden)]
pub mod inspect;
mod options;
#[doc(hidden)]
pub mod pipeline;
mod project;
mod report;
mod single;
mod threads;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use builder::{Builder, Built, Error};
pub use files::Disk;
pub use hlsl_syntax::{Files, MemoryFiles, Place, Report, Severity};
pub use single::{FileOutput, compile_file};

/// What `cargo hlsl` is made of. It changes between releases.
#[doc(hidden)]
pub mod driver {
    pub use crate::cache::Store;
    pub use crate::files::replace_file;
    pub use crate::flags::help as flags_help;
    pub use crate::project::{Compiler, Event, Goal, Layout, Outcome, Sources, clean};
    pub use crate::report::{error, io as io_error, relative_to, suggestion};
    pub use crate::single::{CommandOutput, inspect, run_command};
}

/// Compiles the package's shaders into `OUT_DIR`, and tells Cargo when to do so again.
///
/// Warnings go to Cargo. An error is printed and ends the build script.
pub fn compile() {
    Builder::new().compile();
}

/// A shader that panics must not stop the others, and no update under a lock here can be cut short.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
