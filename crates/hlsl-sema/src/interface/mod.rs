//! What a shader shows to its host: resources, registers, layouts, entry points and signatures.
