//! Semantic analysis for HLSL: types, overloads, bindings, layouts and signatures.
