#[derive(Clone, Copy)]
pub(super) struct Code {
    /// Refers to a static, so that the program holds the bytes once.
    dxil: &'static &'static [u8],
}

impl Code {
    pub(super) const fn new(dxil: &'static &'static [u8]) -> Self {
        Self { dxil }
    }
}
