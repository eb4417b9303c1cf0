//! What a shader shows to its host and to the other stages: registers, offsets and signatures.
//!
//! They are computed here and nowhere else. The DXIL and the generated Rust both read them from
//! here, so the two cannot disagree.

mod allocator;
mod bindings;
mod block;
mod declarations;
mod discovery;
mod entry;
mod layout;
mod plan;
mod registers;
mod resources;

pub use bindings::{Binding, Bindings};
pub use block::BlockLayout;
pub use declarations::check_declarations;
pub use discovery::{Root, discover, exports, find_function, infer_stage, unexported_entries};
pub use entry::*;
pub use layout::{BitField, FieldLayout, Layouts, Packing, StructLayout};
pub use plan::{Claim, Claims, Plan};
pub use resources::{Origin, Resource, ResourceId, Resources, Step};
