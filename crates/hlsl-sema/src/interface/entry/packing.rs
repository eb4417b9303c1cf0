//! Gives each element its row and column.
//!
//! Stages link by these places, so they are exactly those of DXC's default, prefix-stable packing:
//! each element in turn takes the first place that the rules of "Signature Packing" in DXC's
//! `docs/DXIL.rst` allow.

use std::ops::Range;

use hlsl_syntax::Diagnostic;

use super::{Builder, Element, Interpolation, Interpretation, SignatureKind, SystemValue};
use crate::Stage;

const ROWS: usize = 32;
/// Clip and cull distances share this many rows.
const DISTANCE_ROWS: usize = 2;

impl Builder<'_> {
    pub(super) fn pack_signatures(&mut self) {
        let reads_view = self.signatures[SignatureKind::Intrinsic as usize]
            .iter()
            .find(|it| it.system_value == Some(SystemValue::ViewId));
        let view = reads_view.filter(|_| self.stage == Stage::Pixel).cloned();
        for kind in [SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchConstant] {
            let mut elements = std::mem::take(&mut self.signatures[kind as usize]);
            let is_input = kind == SignatureKind::Input;
            let packed =
                elements.chunk_by_mut(|a, b| a.stream == b.stream).try_for_each(|stream| {
                    let mut packer = Packer::new(is_input && self.stage == Stage::Vertex);
                    stream.iter_mut().try_for_each(|element| packer.pack(element))?;
                    // The hardware may pass the view's index along with the inputs.
                    view.clone().filter(|_| is_input).map_or(Ok(()), |view| {
                        packer.pack(&mut Element {
                            interpretation: Interpretation::Generated,
                            ..view
                        })
                    })
                });
            self.diagnostics.extend(packed.err());
            self.signatures[kind as usize] = elements;
        }
    }
}

struct Packer {
    grid: Grid,
    /// A vertex shader's inputs each have rows of their own.
    whole_rows: bool,
    /// Distances are packed among themselves, into rows of `grid` that hold nothing else.
    distances: Grid,
    distance_rows: Vec<usize>,
}

impl Packer {
    fn new(whole_rows: bool) -> Self {
        let (grid, distances) =
            (Grid(vec![Row::default(); ROWS]), Grid(vec![Row::default(); DISTANCE_ROWS]));
        Self { grid, whole_rows, distances, distance_rows: Vec::new() }
    }

    fn pack(&mut self, element: &mut Element) -> Result<(), Diagnostic> {
        let shape = Shape::of(element);
        let place = match element.interpretation {
            Interpretation::NotPacked | Interpretation::Shadow | Interpretation::NotInSignature => {
                return Ok(());
            }
            Interpretation::Target => Some((element.indices[0] as usize, 0)),
            Interpretation::ClipCull => self.pack_distance(shape),
            // Keeping to the last column leaves the most room beside it.
            Interpretation::TessFactor if shape.rows > 1 => self.grid.pack(shape, 0..ROWS, 3),
            _ if self.whole_rows => self.grid.pack(Shape { columns: 4, ..shape }, 0..ROWS, 0),
            _ => self.grid.pack(shape, 0..ROWS, 0),
        };
        element.start = place.map(|(row, column)| (row as u8, column as u8));
        let note = match element.interpretation {
            _ if place.is_some() => return Ok(()),
            Interpretation::ClipCull => "clip and cull distances share 2 rows of 4 numbers",
            _ => "a signature has 32 rows of 4 numbers",
        };
        Err(Diagnostic::error(
            element.span,
            format!("no room is left in the signature for '{}'", element.path),
        )
        .with_note(note))
    }

    fn pack_distance(&mut self, shape: Shape) -> Option<(usize, usize)> {
        let (row, column) = self.distances.pack(shape, 0..DISTANCE_ROWS, 0)?;
        let missing = (row + shape.rows).saturating_sub(self.distance_rows.len());
        if missing > 0 {
            let candidates = match self.distance_rows[..] {
                [first] if shape.rows > 1 => first + 1..ROWS,
                _ => 0..ROWS,
            };
            let (first, _) =
                self.grid.pack(Shape { rows: missing, columns: 4, ..shape }, candidates, 0)?;
            self.distance_rows.extend(first..first + missing);
        }
        let rows = &self.distance_rows[row..row + shape.rows];
        (rows[rows.len() - 1] - rows[0] < shape.rows).then_some((rows[0], column))
    }
}

/// What packing needs to know of an element.
#[derive(Clone, Copy)]
struct Shape {
    rows: usize,
    columns: usize,
    interpretation: Interpretation,
    /// What all elements of one row must agree on: interpolation, and being of a true 16-bit type.
    format: (Interpolation, bool),
}

impl Shape {
    fn of(element: &Element) -> Self {
        let &Element { columns, interpretation, interpolation, scalar, .. } = element;
        Self {
            rows: element.indices.len(),
            columns: columns.into(),
            interpretation,
            format: (interpolation, scalar.size() == 2),
        }
    }

    /// Within a row, no element may stand left of one of a lower rank.
    fn rank(self) -> u8 {
        match self.interpretation {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    /// Whether its `row` is joined to the row above, and to the row below.
    fn links(self, row: usize) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }

    fn forbids_indexing(self) -> bool {
        matches!(self.interpretation, Interpretation::SystemValue | Interpretation::Generated)
    }
}

struct Grid(Vec<Row>);

impl Grid {
    /// Takes the first free place within `rows`, from `first_column` on.
    fn pack(
        &mut self,
        shape: Shape,
        rows: Range<usize>,
        first_column: usize,
    ) -> Option<(usize, usize)> {
        let starts = rows.start..(rows.end + 1).saturating_sub(shape.rows);
        let mut places = starts
            .flat_map(|row| (first_column..=4 - shape.columns).map(move |column| (row, column)));
        let (top, column) = places.find(|&(top, column)| {
            (0..shape.rows).all(|row| self.0[top + row].admits(shape, row, column))
        })?;
        (0..shape.rows).for_each(|row| self.0[top + row].take(shape, row, column));
        Some((top, column))
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of the element in each column.
    ranks: [Option<u8>; 4],
    format: Option<(Interpolation, bool)>,
    /// The union of its elements' [`Shape::links`].
    links: u8,
    /// A system value keeps the links from growing.
    links_are_fixed: bool,
}

impl Row {
    fn admits(&self, shape: Shape, row: usize, column: usize) -> bool {
        let (links, rank) = (shape.links(row), shape.rank());
        let (left, rest) = self.ranks.split_at(column);
        let (own, right) = rest.split_at(shape.columns);
        let indexing_clashes = shape.forbids_indexing() && self.links != 0
            || self.links_are_fixed && links & !self.links != 0
            || shape.interpretation == Interpretation::TessFactor && self.links & !links != 0;
        own.iter().all(Option::is_none)
            && self.format.is_none_or(|format| format == shape.format)
            && left.iter().flatten().all(|&other| other <= rank)
            && right.iter().flatten().all(|&other| other >= rank)
            && !indexing_clashes
    }

    fn take(&mut self, shape: Shape, row: usize, column: usize) {
        self.ranks[column..column + shape.columns].fill(Some(shape.rank()));
        self.format = Some(shape.format);
        self.links |= shape.links(row);
        self.links_are_fixed |=
            shape.forbids_indexing() || shape.interpretation == Interpretation::TessFactor;
    }
}
