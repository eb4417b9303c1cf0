macro_rules! pod {
    ($name:ty $(, $($parameters:tt)*)?) => {
        // SAFETY: it is `Plain`, which promises the same.
        unsafe impl$(<$($parameters)*>)? ::bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl$(<$($parameters)*>)? ::bytemuck::Pod for $name {}
    };
}
pub(super) use pod;

pod!(Bool);
pod!(Half);
pod!(ColumnMajor<V>, V: Plain);
pod!(RowMajor<V>, V: Plain);
