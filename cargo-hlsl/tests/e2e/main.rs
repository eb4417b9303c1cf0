//! Drives the real binary, and real Cargo, in throwaway packages.

mod build;
mod cache;
mod cargo;
mod compile;
mod config;
mod docs;
mod dxc;
mod files;
mod messages;
mod reload;
mod support;
mod watch;
