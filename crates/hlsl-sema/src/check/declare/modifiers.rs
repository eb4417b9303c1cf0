//! Which modifiers may stand where.

use hlsl_syntax::ast::{Modifiers as M, Specifiers};

use crate::check::Checker;

#[derive(Clone, Copy)]
pub enum Site {
    Global,
    Local,
    Field,
    Parameter,
    Function,
    Typedef,
}

const fn all<const N: usize>(modifiers: [M; N]) -> M {
    let (mut union, mut index) = (M::empty(), 0);
    while index < N {
        union = union.union(modifiers[index]);
        index += 1;
    }
    union
}

const OF_TYPES: M = all([
    M::CONST,
    M::ROW_MAJOR,
    M::COLUMN_MAJOR,
    M::SNORM,
    M::UNORM,
    M::UNSIGNED,
    M::SIGNED,
    M::GLOBALLYCOHERENT,
]);
const INTERPOLATED: M = all([M::LINEAR, M::CENTROID, M::NOPERSPECTIVE, M::SAMPLE, M::CENTER]);
const INTERPOLATION: M = INTERPOLATED.union(M::NOINTERPOLATION);
const PRIMITIVE: M = all([M::POINT, M::LINE, M::TRIANGLE, M::LINEADJ, M::TRIANGLEADJ]);
const MESH: M = all([M::VERTICES, M::INDICES, M::PRIMITIVES, M::PAYLOAD]);
const STORAGE: M = all([M::STATIC, M::EXTERN, M::UNIFORM, M::SHARED, M::GROUPSHARED]);

/// None of the left may stand with any of the right.
const EXCLUSIVE: [(M, M); 5] = [
    (M::STATIC, all([M::EXTERN, M::UNIFORM, M::EXPORT])),
    (M::GROUPSHARED, M::EXTERN),
    (M::NOINTERPOLATION, INTERPOLATED),
    (M::OUT, all([M::UNIFORM, M::CONST])),
    (M::SIGNED, M::UNSIGNED),
];

impl Site {
    fn allowed(self) -> (M, &'static str) {
        match self {
            Self::Global => (STORAGE | M::PRECISE | M::INLINE | INTERPOLATION, "a global variable"),
            Self::Local => (M::STATIC | M::PRECISE | M::VOLATILE, "a local variable"),
            Self::Field => (M::STATIC | M::PRECISE | INTERPOLATION, "a field"),
            Self::Parameter => (
                M::INOUT | M::UNIFORM | M::PRECISE | M::VOLATILE | INTERPOLATION | PRIMITIVE | MESH,
                "a parameter",
            ),
            Self::Function => (
                M::STATIC | M::EXTERN | M::INLINE | M::EXPORT | M::PRECISE | INTERPOLATION,
                "a function",
            ),
            Self::Typedef => (M::TYPEDEF | M::VOLATILE | M::PRECISE, "a typedef"),
        }
    }
}

fn first_keyword(modifiers: M) -> String {
    modifiers.iter_names().next().map(|(name, _)| name.to_lowercase()).unwrap_or_default()
}

impl Checker<'_> {
    pub(super) fn check_modifiers(&mut self, specifiers: &Specifiers, site: Site) {
        let (modifiers, span) = (specifiers.modifiers, self.span(specifiers.at));
        if OF_TYPES.contains(modifiers) {
            return;
        }
        let (allowed, what) = site.allowed();
        let refused = modifiers - allowed - OF_TYPES;
        if !refused.is_empty() {
            self.complain(
                span,
                format!("'{}' is not a valid modifier for {what}", first_keyword(refused)),
            );
        }
        let several = [PRIMITIVE, MESH].map(|set| {
            let first = (modifiers & set).iter().next().unwrap_or_default();
            (first, set - first)
        });
        for (left, right) in EXCLUSIVE.into_iter().chain(several) {
            if modifiers.intersects(left) && modifiers.intersects(right) {
                let [left, right] = [left, right].map(|side| first_keyword(modifiers & side));
                self.complain(span, format!("'{left}' and '{right}' cannot be used together"));
            }
        }
    }
}
