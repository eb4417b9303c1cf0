//! Reads the root signature notation. Stops at the first error.

use std::ops::Range;

use bitflags::Flags;
use hlsl_syntax::Span;

use super::lexer::Token;
use super::{
    DescriptorFlags, DescriptorRange, Fault, Parameter, ParameterKind, Registers, RootFlags,
    RootSignature, Scope, StaticSampler, Version, Visibility, keywords,
};
use crate::types::ResourceClass;

type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Copy)]
enum Clause {
    Flags,
    Constants,
    Descriptor(ResourceClass),
    Table,
    StaticSampler,
}

const CLAUSES: &[(&str, Clause)] = &[
    ("CBV", Clause::Descriptor(ResourceClass::Cbv)),
    ("SRV", Clause::Descriptor(ResourceClass::Srv)),
    ("UAV", Clause::Descriptor(ResourceClass::Uav)),
    ("DescriptorTable", Clause::Table),
    ("RootConstants", Clause::Constants),
    ("RootFlags", Clause::Flags),
    ("StaticSampler", Clause::StaticSampler),
];

/// What a table holds: ranges of a class, and its visibility.
const TABLE_PARTS: &[(&str, Option<ResourceClass>)] = &[
    ("CBV", Some(ResourceClass::Cbv)),
    ("SRV", Some(ResourceClass::Srv)),
    ("UAV", Some(ResourceClass::Uav)),
    ("Sampler", Some(ResourceClass::Sampler)),
    ("visibility", None),
];

const CONSTANTS_KEYS: &[&str] = &["space", "visibility", "num32BitConstants"];
const DESCRIPTOR_KEYS: &[&str] = &["space", "visibility", "flags"];
const RANGE_KEYS: &[&str] = &["space", "numDescriptors", "offset", "flags"];
const SAMPLER_KEYS: &[&str] = &[
    "space",
    "visibility",
    "filter",
    "addressU",
    "addressV",
    "addressW",
    "mipLODBias",
    "maxAnisotropy",
    "comparisonFunc",
    "borderColor",
    "minLOD",
    "maxLOD",
];

pub fn parse(
    text: &str,
    span: Option<Span>,
    version: Version,
    scope: Scope,
) -> Result<RootSignature> {
    let first = Token::at(text, 0);
    let mut parser = Parser { text, version, next: first, previous: first };
    let (mut flags, mut parameters, mut samplers) = (None, Vec::new(), Vec::new());
    while !parser.next.text.is_empty() {
        match parser.keyword(CLAUSES, "a root parameter, 'RootFlags' or 'StaticSampler'")? {
            Clause::Flags if flags.is_some() => return Err(parser.repeated("RootFlags")),
            Clause::Flags => flags = Some(parser.root_flags(scope)?),
            Clause::Constants => parameters.push(parser.constants()?),
            Clause::Descriptor(class) => parameters.push(parser.descriptor(class)?),
            Clause::Table => parameters.push(parser.table()?),
            Clause::StaticSampler => samplers.push(parser.static_sampler()?),
        }
        if !parser.next.text.is_empty() {
            parser.expect(",")?;
        }
    }
    let mut flags = flags.unwrap_or_default();
    flags.set(RootFlags::LOCAL_ROOT_SIGNATURE, scope == Scope::Local);
    Ok(RootSignature {
        text: text.to_owned(),
        span,
        version,
        flags,
        parameters,
        samplers,
        claims: Vec::new(),
    })
}

struct Parser<'a> {
    text: &'a str,
    version: Version,
    next: Token<'a>,
    previous: Token<'a>,
}

impl Parser<'_> {
    fn root_flags(&mut self, scope: Scope) -> Result<RootFlags> {
        self.expect("(")?;
        let start = self.next.range();
        let flags = self.flags(RootFlags::all(), "a root flag")?;
        if scope == Scope::Global && flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) {
            let message = "a global root signature cannot have the flag LOCAL_ROOT_SIGNATURE";
            return Err(Fault::new(&self.since(&start), message));
        }
        self.expect(")")?;
        Ok(flags)
    }

    fn constants(&mut self) -> Result<Parameter> {
        let mut dwords = None;
        let (registers, visibility) =
            self.arguments(ResourceClass::Cbv, CONSTANTS_KEYS, |parser, _| {
                dwords = Some(parser.integer("an integer")?);
                Ok(())
            })?;
        let missing = || Fault::new(&registers.source, "'RootConstants' needs 'num32BitConstants'");
        let dwords = dwords.ok_or_else(missing)?;
        Ok(Parameter { visibility, kind: ParameterKind::Constants { registers, dwords } })
    }

    fn descriptor(&mut self, class: ResourceClass) -> Result<Parameter> {
        let mut flags = DescriptorFlags::empty();
        let (registers, visibility) = self.arguments(class, DESCRIPTOR_KEYS, |parser, _| {
            flags = parser.descriptor_flags(DescriptorFlags::DATA, "a root descriptor flag")?;
            Ok(())
        })?;
        Ok(Parameter { visibility, kind: ParameterKind::Descriptor { registers, flags } })
    }

    fn table(&mut self) -> Result<Parameter> {
        let (mut visibility, mut ranges) = (None, Vec::new());
        self.list(|parser| {
            match parser.keyword(TABLE_PARTS, "a descriptor range or 'visibility'")? {
                Some(class) => ranges.push(parser.range(class)?),
                None if visibility.is_some() => return Err(parser.repeated("visibility")),
                None => {
                    parser.expect("=")?;
                    visibility = Some(parser.visibility()?);
                }
            }
            Ok(())
        })?;
        let visibility = visibility.unwrap_or_default();
        Ok(Parameter { visibility, kind: ParameterKind::Table(ranges) })
    }

    fn range(&mut self, class: ResourceClass) -> Result<DescriptorRange> {
        let (mut count, mut offset, mut flags) = (Some(1), None, DescriptorFlags::empty());
        let (registers, _) = self.arguments(class, RANGE_KEYS, |parser, key| {
            match key {
                "numDescriptors" => count = parser.integer_or("unbounded")?,
                "offset" => offset = parser.integer_or("DESCRIPTOR_RANGE_OFFSET_APPEND")?,
                _ => flags = parser.descriptor_flags(DescriptorFlags::all(), "a range flag")?,
            }
            Ok(())
        })?;
        Ok(DescriptorRange { registers: Registers { count, ..registers }, flags, offset })
    }

    fn static_sampler(&mut self) -> Result<StaticSampler> {
        use keywords::*;
        let (mut filter, mut address) = (FILTER_ANISOTROPIC, [ADDRESS_WRAP; 3]);
        let (mut mip_lod_bias, mut min_lod, mut max_lod) = (0.0, 0.0, f32::MAX);
        let (mut comparison, mut border_color) = (COMPARISON_LESS_EQUAL, BORDER_OPAQUE_WHITE);
        let mut max_anisotropy = 16;
        let (registers, visibility) =
            self.arguments(ResourceClass::Sampler, SAMPLER_KEYS, |parser, key| {
                match key {
                    "filter" => filter = parser.keyword(FILTERS, "a filter")?,
                    "addressU" => address[0] = parser.keyword(ADDRESS_MODES, "an address mode")?,
                    "addressV" => address[1] = parser.keyword(ADDRESS_MODES, "an address mode")?,
                    "addressW" => address[2] = parser.keyword(ADDRESS_MODES, "an address mode")?,
                    "mipLODBias" => mip_lod_bias = parser.float()?,
                    "maxAnisotropy" => max_anisotropy = parser.integer("an integer")?,
                    "comparisonFunc" => comparison = parser.keyword(COMPARISONS, "a comparison")?,
                    "borderColor" => border_color = parser.keyword(BORDER_COLORS, "a color")?,
                    "minLOD" => min_lod = parser.float()?,
                    _ => max_lod = parser.float()?,
                }
                Ok(())
            })?;
        Ok(StaticSampler {
            registers,
            visibility,
            filter,
            address,
            mip_lod_bias,
            max_anisotropy,
            comparison,
            border_color,
            min_lod,
            max_lod,
        })
    }

    /// Reads `(register, key = value, ...)`, in any order, after a clause's name. `value` reads
    /// the values of keys other than `space` and `visibility`.
    fn arguments(
        &mut self,
        class: ResourceClass,
        keys: &[&'static str],
        mut value: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<(Registers, Visibility)> {
        let clause = self.previous;
        let (mut first, mut space, mut visibility, mut seen) = (None, 0, Visibility::All, 0u32);
        self.list(|parser| {
            if let Some(number) = parser.register(class, clause.text)? {
                return match first.replace(number) {
                    Some(_) => Err(parser.repeated("the register")),
                    None => Ok(()),
                };
            }
            let index = parser.choose(keys.iter().copied(), "a register or a parameter's name")?;
            if seen & 1 << index != 0 {
                return Err(parser.repeated(keys[index]));
            }
            seen |= 1 << index;
            parser.expect("=")?;
            match keys[index] {
                "space" => space = parser.integer("an integer")?,
                "visibility" => visibility = parser.visibility()?,
                key => value(parser, key)?,
            }
            Ok(())
        })?;
        let source = self.since(&clause.range());
        let Some(first) = first else {
            let message = format!("'{}' needs a register, like {}0", clause.text, class.letter());
            return Err(Fault::new(&source, message));
        };
        Ok((Registers { class, space, first, count: Some(1), source }, visibility))
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect("(")?;
        loop {
            item(self)?;
            if self.eat(")") {
                return Ok(());
            }
            if !self.eat(",") {
                return Err(self.expected("',' or ')'"));
            }
        }
    }

    fn register(&mut self, class: ResourceClass, clause: &str) -> Result<Option<u32>> {
        let Some((letter, digits)) = self.next.register() else { return Ok(None) };
        if letter != class.letter() {
            return Err(self.expected(&format!("a '{}' register for '{clause}'", class.letter())));
        }
        let number = digits.parse().map_err(|_| self.expected("a 32-bit register number"))?;
        self.advance();
        Ok(Some(number))
    }

    fn descriptor_flags(
        &mut self,
        allowed: DescriptorFlags,
        what: &str,
    ) -> Result<DescriptorFlags> {
        if self.version == Version::V1_0 {
            return Err(Fault::new(&self.next.range(), "'flags' needs root signature version 1.1"));
        }
        self.flags(allowed, what)
    }

    /// Reads `0`, or names joined by `|`.
    fn flags<F: Flags + Copy>(&mut self, allowed: F, what: &str) -> Result<F> {
        let mut flags = F::empty();
        if self.next.text.parse() == Ok(0u32) {
            self.advance();
            return Ok(flags);
        }
        let named: Vec<_> = allowed.iter_names().collect();
        loop {
            flags.insert(self.keyword(&named, what)?);
            if !self.eat("|") {
                return Ok(flags);
            }
        }
    }

    fn visibility(&mut self) -> Result<Visibility> {
        self.keyword(keywords::VISIBILITIES, "a shader visibility")
    }

    /// The largest integer means the same as `word`.
    fn integer_or(&mut self, word: &str) -> Result<Option<u32>> {
        if self.eat(word) {
            return Ok(None);
        }
        let value = self.integer("").map_err(|_| self.expected(&format!("an integer or '{word}'")));
        Ok(Some(value?).filter(|&value| value != u32::MAX))
    }

    fn integer(&mut self, what: &str) -> Result<u32> {
        let value = self.next.text.parse().map_err(|_| self.expected(what))?;
        self.advance();
        Ok(value)
    }

    fn float(&mut self) -> Result<f32> {
        let value = self.next.float().ok_or_else(|| self.expected("a number that fits a float"))?;
        self.advance();
        Ok(value)
    }

    fn keyword<T: Copy>(&mut self, table: &[(&str, T)], what: &str) -> Result<T> {
        Ok(table[self.choose(table.iter().map(|row| row.0), what)?].1)
    }

    /// Takes one of `words` and gives its position.
    fn choose<'w>(
        &mut self,
        words: impl Iterator<Item = &'w str> + Clone,
        what: &str,
    ) -> Result<usize> {
        if let Some(index) = words.clone().position(|word| self.next.is(word)) {
            self.advance();
            return Ok(index);
        }
        let found = self.next.text.to_ascii_lowercase();
        let distance = |word: &str| strsim::osa_distance(&found, &word.to_ascii_lowercase());
        let nearest = words.clone().min_by_key(|word| distance(word));
        let help = match nearest.filter(|word| distance(word) <= word.len() / 3) {
            Some(word) => format!("did you mean '{word}'?"),
            None => format!("the choices are {}", words.collect::<Vec<_>>().join(", ")),
        };
        Err(self.expected(what).with_help(help))
    }

    fn expect(&mut self, punctuation: &str) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("'{punctuation}'"))) }
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.next.is(word);
        if found {
            self.advance();
        }
        found
    }

    fn advance(&mut self) {
        self.previous = self.next;
        self.next = Token::at(self.text, self.next.end());
    }

    fn since(&self, start: &Range<u32>) -> Range<u32> {
        start.start..self.previous.range().end
    }

    fn expected(&self, what: &str) -> Fault {
        match self.next.text {
            "" => Fault::new(&self.previous.range(), format!("expected {what} after this")),
            found => Fault::new(&self.next.range(), format!("expected {what}, found '{found}'")),
        }
    }

    fn repeated(&self, what: &str) -> Fault {
        Fault::new(&self.previous.range(), format!("{what} is given more than once"))
    }
}
