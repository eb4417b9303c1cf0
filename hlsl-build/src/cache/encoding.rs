//! The bytes of cached values.

use std::path::Path;
use std::sync::Arc;

use hlsl_bindgen::Locations;
use hlsl_bindgen::wire::Wire;
use hlsl_sema::interface::{Claim, Claims};
use hlsl_syntax::{Diagnostic, Expansion, Place, Report, Severity, Symbol};

use super::shared::{Table, look_up};
use super::{Container, Input, Record, Summary, Unit};

/// [`Wire`] for other crates' types, which this crate cannot give it.
trait Foreign: Sized {
    fn encode(&self, out: &mut Vec<u8>);
    fn decode(input: &mut &[u8]) -> Option<Self>;
}

/// Each field is `Wire` or `Foreign`, as the word after it says.
macro_rules! encode_struct {
    ($trait:ident $put:ident $take:ident for $name:ident { $($field:ident: $how:ident),* }) => {
        impl $trait for $name {
            fn $put(&self, out: &mut Vec<u8>) {
                $(encode_struct!(@put $how)(&self.$field, out);)*
            }

            fn $take(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: encode_struct!(@take $how)(input)?),* })
            }
        }
    };
    (@put wire) => { Wire::put };
    (@put foreign) => { Foreign::encode };
    (@take wire) => { Wire::take };
    (@take foreign) => { Foreign::decode };
}

encode_struct!(Wire put take for Container {
    entry: wire, profile: wire, range: foreign, digest: wire
});
encode_struct!(Wire put take for Input { path: foreign, exists: wire, state: wire });
encode_struct!(Wire put take for Summary {
    key: wire, inputs: wire, reports: foreign, shaders: wire, shape: wire,
    outputs: wire, reloads: wire
});
encode_struct!(Foreign encode decode for Claim {
    name: wire, class: wire, space: wire, register: wire, count: wire, used: wire
});
encode_struct!(Foreign encode decode for Place {
    path: foreign, bytes: foreign, line: wire, column: wire, end_line: wire, end_column: wire,
    text: wire
});
encode_struct!(Foreign encode decode for Expansion { name: wire, definition: foreign });
encode_struct!(Foreign encode decode for Report {
    severity: foreign, message: wire, group: foreign, place: foreign, labels: foreign, notes: wire,
    helps: wire, fix: foreign, expansions: foreign, includes: foreign
});

encode_struct!(Foreign encode decode for Diagnostic {
    severity: foreign, message: wire, group: foreign, span: wire, within_string: foreign,
    labels: wire, notes: wire, helps: wire, fix: wire
});

impl Record {
    /// Gives the tables of what they share, and the records that refer to those.
    pub fn put_all(records: &[Self]) -> [Vec<u8>; 2] {
        let (mut inputs, mut reports, mut files) = (Table::new(), Table::new(), Table::new());
        let (mut tables, mut out) = (Vec::new(), records.len().to_bytes());
        for record in records {
            (record.identity, record.key).put(&mut out);
            inputs.numbers(&record.inputs).put(&mut out);
            reports.numbers(&record.reports).put(&mut out);
            record.is_header.put(&mut out);
            record.variants.put(&mut out);
            record.locations.len().put(&mut out);
            for (digest, locations) in &record.locations {
                (*digest, files.numbers(&locations.files)).put(&mut out);
                locations.lines.put(&mut out);
            }
        }
        inputs.values.put(&mut tables);
        reports.values.encode(&mut tables);
        files.values.put(&mut tables);
        [tables, out]
    }

    pub fn take_all(input: &mut &[u8]) -> Option<Vec<Self>> {
        let (inputs, reports, files) = (Vec::take(input)?, Vec::decode(input)?, Vec::take(input)?);
        let locations = |input: &mut &[u8]| {
            let (digest, numbers) = Wire::take(input)?;
            Some((
                digest,
                Locations { files: look_up(&files, numbers)?, lines: Wire::take(input)? },
            ))
        };
        let records = (0..usize::take(input)?).map(|_| {
            Some(Self {
                identity: Wire::take(input)?,
                key: Wire::take(input)?,
                inputs: look_up(&inputs, Wire::take(input)?)?,
                reports: look_up(&reports, Wire::take(input)?)?,
                is_header: Wire::take(input)?,
                variants: Wire::take(input)?,
                locations: (0..usize::take(input)?)
                    .map(|_| locations(input))
                    .collect::<Option<_>>()?,
            })
        });
        records.collect()
    }
}

impl Unit {
    /// All but the DXIL and the shader.
    pub fn put_head(&self, out: &mut Vec<u8>) {
        self.diagnostics.encode(out);
        self.reports.encode(out);
        self.is_header.put(out);
        self.containers.put(out);
        self.claims.0.encode(out);
        self.spans.put(out);
        self.shape.put(out);
    }

    pub fn take_head(input: &mut &[u8]) -> Option<Self> {
        Some(Self {
            diagnostics: Foreign::decode(input)?,
            reports: Foreign::decode(input)?,
            is_header: Wire::take(input)?,
            containers: Wire::take(input)?,
            claims: Claims(Foreign::decode(input)?),
            spans: Wire::take(input)?,
            shape: Wire::take(input)?,
            dxil: None,
            shader: Arc::default(),
        })
    }
}

impl<T: Foreign> Foreign for Vec<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        (0..usize::take(input)?).map(|_| T::decode(input)).collect()
    }
}

impl<T: Foreign> Foreign for Arc<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        T::encode(self, out);
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        T::decode(input).map(Arc::new)
    }
}

impl<T: Foreign> Foreign for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        if bool::take(input)? { T::decode(input).map(Some) } else { Some(None) }
    }
}

impl Foreign for (Place, String) {
    fn encode(&self, out: &mut Vec<u8>) {
        self.0.encode(out);
        self.1.put(out);
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        Some((Place::decode(input)?, String::take(input)?))
    }
}

/// Encodes a type as another that is [`Wire`].
macro_rules! encode_as {
    ($name:ty, $other:ty, $to:expr, $from:expr) => {
        impl Foreign for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                let to: fn(&$name) -> $other = $to;
                to(self).put(out);
            }

            fn decode(input: &mut &[u8]) -> Option<Self> {
                <$other>::take(input).map($from)
            }
        }
    };
}

// A path that is not Unicode comes back as another, so its shader is preprocessed in every build.
encode_as!(std::path::PathBuf, String, |path| path.to_string_lossy().into(), Into::into);
encode_as!(Arc<Path>, String, |path| path.to_string_lossy().into(), |it| Path::new(&it).into());
encode_as!(std::ops::Range<usize>, (usize, usize), |it| (it.start, it.end), |it| it.0..it.1);
encode_as!(&'static str, String, |it| it.to_string(), |it| Symbol::intern(&it).as_str());
encode_as!(std::ops::Range<u32>, (u32, u32), |it| (it.start, it.end), |it| it.0..it.1);
encode_as!(Severity, bool, |it| *it == Severity::Error, |is_error| match is_error {
    true => Severity::Error,
    false => Severity::Warning,
});
