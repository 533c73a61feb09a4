//! Python's `marshal` format.

use pyast::value::has_nan;
use pyast::{Class, Constant, Diagnostic, Int, Str, stack};
use pyast_optimizer::flow::{CodeId, Const};
use rustc_hash::FxHashMap;

use crate::{Error, Program};

/// The deepest nesting of objects that CPython reads.
const MAX_DEPTH: usize = 2000;
/// Added to a type's byte, this has the reader number the object, so that it can be repeated.
const NUMBERED: u8 = 0x80;
const BITS_PER_DIGIT: usize = 15;

/// The bytes that `marshal.loads` turns into the module's code object.
///
/// They are the same on every run. Equal constants become one object, as CPython's do.
///
/// # Errors
///
/// If functions or tuples are nested deeper than CPython can read.
pub fn marshal<'a>(program: &Program<'a>, file_name: Str<'a>) -> Result<Vec<u8>, Error> {
    append(Vec::new(), program, file_name)
}

pub(crate) fn append<'a>(
    mut bytes: Vec<u8>,
    program: &Program<'a>,
    file_name: Str<'a>,
) -> Result<Vec<u8>, Error> {
    let (mut size, mut texts) = (0, 0);
    for code in &program.codes {
        size += code.bytecode.len() + code.line_table.len();
        texts += code.names.len() + code.variables.len() + code.constants.len();
    }
    bytes.reserve(2 * size);
    let mut writer = Writer::new(bytes, program, file_name);
    writer.texts.reserve(texts / 2);
    writer.code(program.module);
    if writer.is_too_deep {
        return Err(Error::Unsupported(Diagnostic::new(
            Class::ValueError,
            "object too deeply nested to marshal",
        )));
    }
    Ok(writer.bytes)
}

struct Writer<'p, 'a> {
    bytes: Vec<u8>,
    program: &'p Program<'a>,
    file_name: Str<'a>,
    /// The number of each string that has been written. Most objects are strings.
    texts: FxHashMap<&'a str, u32>,
    others: FxHashMap<Const<'a>, u32>,
    depth: usize,
    is_too_deep: bool,
}

impl<'p, 'a> Writer<'p, 'a> {
    fn new(bytes: Vec<u8>, program: &'p Program<'a>, file_name: Str<'a>) -> Self {
        let (texts, others) = Default::default();
        Self { bytes, program, file_name, texts, others, depth: 1, is_too_deep: false }
    }

    #[inline]
    fn number(&mut self, number: u32) {
        self.bytes.extend(number.to_le_bytes());
    }

    #[inline]
    fn tagged(&mut self, tag: u8, number: usize) {
        let [a, b, c, d] = (number as u32).to_le_bytes();
        self.bytes.extend([tag, a, b, c, d]);
    }

    fn blob(&mut self, tag: u8, content: &[u8]) {
        self.tagged(tag, content.len());
        self.bytes.extend_from_slice(content);
    }

    fn next_number(&self) -> u32 {
        (self.texts.len() + self.others.len()) as u32
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        self.is_too_deep |= self.depth > MAX_DEPTH;
        if !self.is_too_deep {
            stack::guard(|| write(self));
        }
        self.depth -= 1;
    }

    fn tuple<T>(&mut self, mark: u8, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        match u8::try_from(items.len()) {
            Ok(length) => self.bytes.extend([b')' | mark, length]),
            Err(_) => self.tagged(b'(' | mark, items.len()),
        }
        self.nested(|this| items.iter().for_each(|item| write(this, item)));
    }

    fn code(&mut self, id: CodeId) {
        let code = &self.program[id];
        self.bytes.push(b'c');
        for number in
            [code.positional, code.positional_only, code.keyword_only, code.stack_size, code.flags]
        {
            self.number(number);
        }
        self.nested(|this| {
            this.blob(b's', code.bytecode);
            this.tuple(0, code.constants, |this, &constant| this.constant(constant));
            this.tuple(0, code.names, |this, name| this.text(name));
            this.tuple(0, code.variables, |this, variable| this.text(variable.name));
            this.tagged(b's', code.variables.len());
            this.bytes.extend(code.variables.iter().map(|variable| variable.kind));
            this.constant(Constant::Str(this.file_name).into());
            this.text(code.name);
            this.text(code.qualified_name);
            this.number(code.first_line as u32);
            this.blob(b's', code.line_table);
            this.blob(b's', code.exception_table);
        });
    }

    fn text(&mut self, text: &'a str) {
        let fresh = self.next_number();
        let number = *self.texts.entry(text).or_insert(fresh);
        if number != fresh {
            return self.tagged(b'r', number as usize);
        }
        // A code object interns its names, and the constants that look like names, by itself.
        match (text.is_ascii(), u8::try_from(text.len())) {
            (true, Ok(length)) => {
                self.bytes.extend([b'z' | NUMBERED, length]);
                self.bytes.extend_from_slice(text.as_bytes());
            }
            (true, Err(_)) => self.blob(b'a' | NUMBERED, text.as_bytes()),
            (false, _) => self.blob(b'u' | NUMBERED, text.as_bytes()),
        }
    }

    fn constant(&mut self, constant: Const<'a>) {
        match constant {
            Const::Value(Constant::Str(text)) if let Some(text) = text.as_str() => self.text(text),
            Const::Value(Constant::None) => self.bytes.push(b'N'),
            Const::Value(Constant::Ellipsis) => self.bytes.push(b'.'),
            Const::Value(Constant::Bool(value)) => self.bytes.push(if value { b'T' } else { b'F' }),
            Const::Code(id) => self.code(id),
            Const::Slice(parts) => {
                self.bytes.push(b':');
                self.nested(|this| parts.iter().for_each(|&part| this.constant(part.into())));
            }
            Const::Tuple(items) => self.tuple(0, items, |this, &item| this.constant(item)),
            Const::Value(value) if has_nan(value) => self.value(0, value),
            Const::Value(value) => {
                let fresh = self.next_number();
                match *self.others.entry(constant).or_insert(fresh) {
                    number if number == fresh => self.value(NUMBERED, value),
                    number => self.tagged(b'r', number as usize),
                }
            }
        }
    }

    fn value(&mut self, mark: u8, value: Constant<'a>) {
        match value {
            Constant::Int(value) => self.integer(mark, value),
            Constant::Float(value) => self.floats(b'g' | mark, &[value]),
            Constant::Complex(real, imaginary) => self.floats(b'y' | mark, &[real, imaginary]),
            Constant::Str(text) => self.blob(b'u' | mark, &with_surrogates(text)),
            Constant::Bytes(bytes) => self.blob(b's' | mark, bytes),
            Constant::Tuple(items) => {
                self.tuple(mark, items, |this, &item| this.constant(item.into()))
            }
            Constant::FrozenSet(items) => self.frozenset(mark, items),
            Constant::None | Constant::Ellipsis | Constant::Bool(_) => self.constant(value.into()),
        }
    }

    fn floats(&mut self, tag: u8, values: &[f64]) {
        self.bytes.push(tag);
        self.bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn integer(&mut self, mark: u8, value: Int<'a>) {
        if let Some(small) = value.as_i64().and_then(|value| i32::try_from(value).ok()) {
            return self.tagged(b'i' | mark, small as usize);
        }
        value.with_limbs(|limbs| {
            let bits =
                64 * limbs.len() - limbs.last().map_or(0, |last| last.leading_zeros() as usize);
            let count = bits.div_ceil(BITS_PER_DIGIT);
            self.tagged(
                b'l' | mark,
                if value.is_negative() { count.wrapping_neg() } else { count },
            );
            let limb = |index: usize| u128::from(limbs.get(index).copied().unwrap_or(0));
            for bit in (0..bits).step_by(BITS_PER_DIGIT) {
                let window = (limb(bit / 64 + 1) << 64 | limb(bit / 64)) >> (bit % 64);
                self.bytes.extend((window as u16 & 0x7fff).to_le_bytes());
            }
        });
    }

    /// The order of insertion decides that of iteration, so it is CPython's: by each item's bytes.
    fn frozenset(&mut self, mark: u8, items: &'a [Constant<'a>]) {
        let mut sorted = items.to_vec();
        sorted.sort_by_cached_key(|&item| {
            let mut alone = Writer::new(Vec::new(), self.program, self.file_name);
            match item {
                // Sorting sets within sets at each level would take exponential time.
                _ if holds_set(item) => {}
                _ => alone.constant(item.into()),
            }
            alone.bytes
        });
        self.tagged(b'>' | mark, items.len());
        self.nested(|this| sorted.into_iter().for_each(|item| this.constant(item.into())));
    }
}

fn holds_set(value: Constant<'_>) -> bool {
    match value {
        Constant::Tuple(items) => stack::guard(|| items.iter().copied().any(holds_set)),
        other => matches!(other, Constant::FrozenSet(_)),
    }
}

/// UTF-8, with each surrogate encoded as if it were a character.
fn with_surrogates(text: Str<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for point in text.code_points() {
        match char::from_u32(point) {
            Some(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            None => {
                bytes.extend([0xed, 0x80 | (point >> 6) as u8 & 0x3f, 0x80 | point as u8 & 0x3f])
            }
        }
    }
    bytes
}
