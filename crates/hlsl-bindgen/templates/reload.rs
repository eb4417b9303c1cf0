#[derive(Clone, Copy)]
pub(super) struct Code {
    /// Refers to a static, so that the program holds the bytes once.
    dxil: &'static &'static [u8],
    /// What the watcher writes.
    #[cfg(debug_assertions)]
    file: &'static str,
    /// A hash of each thing that this program provides to the shader.
    #[cfg(debug_assertions)]
    provided: &'static [u64],
}

impl Code {
    #[allow(unused_variables)]
    pub(super) const fn new(dxil: &'static &'static [u8], file: &'static str, provided: &'static [u64]) -> Self {
        Self {
            dxil,
            #[cfg(debug_assertions)]
            file,
            #[cfg(debug_assertions)]
            provided,
        }
    }
}

/// What [`Live::poll`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reload {
    /// Nothing new.
    Unchanged,
    /// [`Live::dxil`] is new: create the pipeline state again.
    Changed,
    /// The shader's bindings or layouts changed, so the old one stays until the program is rebuilt.
    NeedsRebuild,
}

/// A shader that follows `cargo hlsl watch` in a debug build. In a release build it never changes.
#[derive(Clone, Debug)]
pub struct Live {
    shader: Shader,
    #[cfg(debug_assertions)]
    watched: watched::Watched,
}

impl Live {
    /// Starts with the shader that was built into the program.
    pub const fn new(shader: Shader) -> Self {
        Self {
            shader,
            #[cfg(debug_assertions)]
            watched: watched::Watched::NEW,
        }
    }

    /// The newest container that fits this program.
    pub fn dxil(&self) -> &[u8] {
        #[cfg(debug_assertions)]
        if let Some(dxil) = &self.watched.dxil {
            return dxil;
        }
        self.shader.dxil()
    }

    /// Looks for a new shader, and reports each change once. Cheap enough to call every frame.
    #[allow(clippy::unused_self)]
    pub fn poll(&mut self) -> Reload {
        #[cfg(debug_assertions)]
        if let Some(outcome) = self.watched.poll(&self.shader.code) {
            return outcome;
        }
        Reload::Unchanged
    }
}

#[cfg(debug_assertions)]
mod watched {
    extern crate std;

    use std::sync::LazyLock;
    use std::{env, fs, path::PathBuf, time::SystemTime, vec::Vec};

    use super::{Code, Reload};

    /// The watcher's folder, and when this program was built: an older file is no news.
    static ORIGIN: LazyLock<Option<(PathBuf, SystemTime)>> = LazyLock::new(|| {
        let folder = env::var_os("HLSL_RELOAD_DIR").or(option_env!("HLSL_RELOAD_DIR").map(Into::into))?;
        Some((folder.into(), env::current_exe().ok()?.metadata().ok()?.modified().ok()?))
    });

    #[derive(Clone, Debug)]
    pub struct Watched {
        pub dxil: Option<Vec<u8>>,
        seen: Option<SystemTime>,
    }

    impl Watched {
        pub const NEW: Self = Self { dxil: None, seen: None };

        pub fn poll(&mut self, built: &Code) -> Option<Reload> {
            let (folder, linked) = ORIGIN.as_ref()?;
            let path = folder.join(built.file);
            let modified = path.metadata().ok()?.modified().ok()?;
            if modified < *linked || self.seen == Some(modified) {
                return None;
            }
            let bytes = fs::read(path).ok()?;
            let (count, rest) = bytes.split_first_chunk()?;
            let (needed, dxil) = rest.split_at_checked(8 * u32::from_le_bytes(*count) as usize)?;
            self.seen = Some(modified);
            if !needed.as_chunks().0.iter().all(|hash| built.provided.contains(&u64::from_le_bytes(*hash))) {
                return Some(Reload::NeedsRebuild);
            }
            if dxil == self.dxil.as_deref().unwrap_or(built.dxil) {
                return None;
            }
            self.dxil = Some(dxil.to_vec());
            Some(Reload::Changed)
        }
    }
}
