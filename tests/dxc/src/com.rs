//! Just enough COM to call libdxcompiler. Methods are numbered from the first after `IUnknown`'s.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::sync::LazyLock;

use crate::library::{is_pinned, library_path};

type CreateInstance = unsafe extern "system" fn(&Guid, &Guid, &mut *mut c_void) -> u32;

struct Library {
    path: PathBuf,
    create: CreateInstance,
    first_method: usize,
}

static LIBRARY: LazyLock<Result<Library, String>> = LazyLock::new(|| {
    let path = library_path()?;
    let fault = |error| format!("cannot load {} as DXC: {error}", path.display());
    // SAFETY: the library is DXC, which is never unloaded, and this is its function's signature.
    let create = unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(&path).map_err(fault)?));
        *library.get(b"DxcCreateInstance").map_err(fault)?
    };
    // The pinned build's `IUnknown` has a virtual destructor, which takes two more slots.
    Ok(Library { create, first_method: if is_pinned(&path) { 5 } else { 3 }, path })
});

/// Loads the library ahead of its first use, and says which it is.
pub fn load() -> Result<&'static Path, String> {
    LIBRARY.as_ref().map(|library| library.path.as_path()).map_err(String::clone)
}

fn library() -> &'static Library {
    LIBRARY.as_ref().unwrap_or_else(|error| panic!("no DXIL validator: {error}"))
}

#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    pub const fn new(id: u128) -> Self {
        Self((id >> 96) as u32, (id >> 80) as u16, (id >> 64) as u16, (id as u64).to_be_bytes())
    }
}

/// `DxcBuffer`
#[repr(C)]
pub struct Buffer(*const u8, usize, u32);

impl Buffer {
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.as_ptr(), bytes.len(), 0)
    }
}

#[cfg(windows)]
pub type Wide = u16;
#[cfg(not(windows))]
pub type Wide = u32;

pub fn wide(text: &str) -> Vec<Wide> {
    #[cfg(windows)]
    let units = text.encode_utf16();
    #[cfg(not(windows))]
    let units = text.chars().map(u32::from);
    units.chain([0]).collect()
}

/// An owned interface pointer, possibly null.
pub struct Object(pub(crate) *mut c_void);

/// Calls a method whose last parameter receives an object.
macro_rules! call {
    ($object:expr, $method:expr $(, $argument:expr => $ty:ty)*) => {{
        use std::ffi::c_void;
        type Method = extern "system" fn(*mut c_void, $($ty,)* &mut *mut c_void) -> u32;
        let mut out = std::ptr::null_mut();
        // SAFETY: the caller spells the method's signature.
        #[allow(unsafe_code)]
        let method = unsafe { $object.method::<Method>($method) };
        let code = method($object.raw(), $($argument,)* &mut out);
        assert_eq!(code, 0, "a call into DXC failed");
        Object(out)
    }};
}
pub(crate) use call;

impl Object {
    pub fn create(class: &Guid, interface: &Guid) -> Self {
        let mut out = null_mut();
        // SAFETY: all three arguments are valid references.
        let code = unsafe { (library().create)(class, interface, &mut out) };
        assert_eq!(code, 0, "DxcCreateInstance failed");
        Self(out)
    }

    pub fn raw(&self) -> *mut c_void {
        self.0
    }

    /// # Safety
    /// `F` must be the type of that method's function pointer.
    pub unsafe fn method<F: Copy>(&self, method: usize) -> F {
        // SAFETY: passed on to the caller.
        unsafe { self.slot(library().first_method + method) }
    }

    unsafe fn slot<F: Copy>(&self, slot: usize) -> F {
        // SAFETY: an interface pointer points to a pointer to its table of methods.
        unsafe { *(*self.0.cast::<*const F>()).add(slot) }
    }

    /// `IDxcOperationResult::GetStatus`
    pub fn status(&self) -> u32 {
        let mut status = 0;
        // SAFETY: this is the method's signature.
        let get = unsafe { self.method::<extern "system" fn(*mut c_void, &mut u32) -> u32>(0) };
        assert_eq!(get(self.0, &mut status), 0);
        status
    }

    /// The contents of an `IDxcBlob`.
    pub fn bytes(&self) -> Vec<u8> {
        if self.0.is_null() {
            return Vec::new();
        }
        // SAFETY: these are `GetBufferPointer` and `GetBufferSize`, and the blob outlives the copy.
        unsafe {
            let data = self.method::<extern "system" fn(*mut c_void) -> *const u8>(0)(self.0);
            let size = self.method::<extern "system" fn(*mut c_void) -> usize>(1)(self.0);
            if size == 0 { Vec::new() } else { std::slice::from_raw_parts(data, size).to_vec() }
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the third slot of every interface is `Release`.
            unsafe { self.slot::<extern "system" fn(*mut c_void) -> u32>(2)(self.0) };
        }
    }
}
