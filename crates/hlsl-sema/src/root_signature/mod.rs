//! Root signatures: the HLSL notation, the rules, and the serialised form.
