//! What every shader can use without declaring it, as tables.

pub mod intrinsics;
pub mod methods;
pub(crate) mod names;
pub mod resources;
pub(crate) mod signature;
