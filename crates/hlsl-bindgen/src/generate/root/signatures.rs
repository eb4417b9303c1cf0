//! Parses and serialises each distinct root signature once, as many shaders have the same.

use std::sync::Arc;

use hlsl_sema::root_signature::{self, RootSignature, Scope};
use hlsl_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use crate::shader::Written;

pub struct Signature {
    pub parsed: RootSignature,
    pub container: Vec<u8>,
}

#[derive(Default)]
pub struct Signatures(FxHashMap<Written, Arc<Signature>>);

impl Signatures {
    pub fn parse(&mut self, written: &Written) -> Result<Arc<Signature>, Box<Diagnostic>> {
        if let Some(known) = self.0.get(written) {
            return Ok(known.clone());
        }
        let scope = if written.local { Scope::Local } else { Scope::Global };
        let parsed = root_signature::parse(&written.text, None, written.version, scope)?;
        let container = hlsl_dxil::container::of_root_signature(&parsed);
        let signature = Arc::new(Signature { parsed, container });
        self.0.insert(written.clone(), signature.clone());
        Ok(signature)
    }

    /// For one from a shader.
    pub fn accepted(&mut self, written: &Written) -> Arc<Signature> {
        self.parse(written).expect("the compiler has accepted this root signature")
    }
}
