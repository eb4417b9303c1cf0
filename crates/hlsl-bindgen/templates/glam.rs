/// The shader sees the same matrix whichever way it is stored, so `mul(m, v)` is glam's `m * v`.
macro_rules! from_glam {
    ($($name:ident is $number:ident, $rows:literal by $columns:literal;)*) => {$(
        impl<V: From<[[$number; $rows]; $columns]>> From<::glam::$name> for ColumnMajor<V> {
            fn from(matrix: ::glam::$name) -> Self {
                Self::from_columns(matrix.to_cols_array_2d())
            }
        }

        impl<V: From<[[$number; $columns]; $rows]>> From<::glam::$name> for RowMajor<V> {
            fn from(matrix: ::glam::$name) -> Self {
                Self::from_columns(matrix.to_cols_array_2d())
            }
        }
    )*};
}

from_glam! {
    Mat2 is f32, 2 by 2;
    Mat3 is f32, 3 by 3;
    Mat3A is f32, 3 by 3;
    Mat4 is f32, 4 by 4;
    Affine2 is f32, 2 by 3;
    Affine3A is f32, 3 by 4;
    DMat2 is f64, 2 by 2;
    DMat3 is f64, 3 by 3;
    DMat4 is f64, 4 by 4;
}
