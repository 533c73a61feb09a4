//! The format spec: `[[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]`.

use crate::Str;
use crate::value::{Exception, Refusal};

const MAX_WIDTH: usize = 4096;

pub(super) struct Spec {
    pub(super) fill: u32,
    pub(super) align: char,
    pub(super) sign: Option<char>,
    pub(super) drops_negative_zero: bool,
    pub(super) is_alternate: bool,
    pub(super) width: usize,
    pub(super) grouping: Option<char>,
    pub(super) precision: Option<usize>,
    pub(super) fraction_grouping: Option<char>,
    pub(super) kind: Option<char>,
}

impl Spec {
    /// `default_align` is `<` for text and `>` for numbers.
    pub(super) fn parse(spec: Str<'_>, default_align: char) -> Result<Self, Refusal> {
        const ALIGNS: &str = "<>^=";
        let mut points = spec.code_points();
        let second = points.clone().nth(1).and_then(char::from_u32);
        let fill = if second.is_some_and(|c| ALIGNS.contains(c)) { points.next() } else { None };
        // Python also reads the digits of other scripts.
        let ascii =
            points.map(|point| char::from_u32(point).filter(|c| c.is_ascii() && *c != '\0'));
        let text: String = ascii.collect::<Option<_>>().ok_or(Refusal::Unsupported)?;

        let mut rest = Cursor(&text);
        let (align, sign) = (rest.one_of(ALIGNS), rest.one_of("+- "));
        let drops_negative_zero = rest.one_of("z").is_some();
        let is_alternate = rest.one_of("#").is_some();
        let pads_with_zeros = fill.is_none() && rest.one_of("0").is_some();
        let (width, grouping) = (rest.number()?.unwrap_or(0), rest.one_of(",_"));
        let (precision, fraction_grouping) = match rest.one_of(".") {
            None => (None, None),
            Some(_) => match (rest.number()?, rest.one_of(",_")) {
                (None, None) => return Err(Exception::ValueError.into()),
                fraction => fraction,
            },
        };
        if rest.0.len() > 1 {
            return Err(Exception::ValueError.into());
        }
        let is_sign_first = pads_with_zeros && default_align == '>';
        Ok(Self {
            fill: fill.unwrap_or(if pads_with_zeros { '0' } else { ' ' }.into()),
            align: align.unwrap_or(if is_sign_first { '=' } else { default_align }),
            sign,
            drops_negative_zero,
            is_alternate,
            width,
            grouping,
            precision,
            fraction_grouping,
            kind: rest.0.chars().next(),
        })
    }
}

struct Cursor<'s>(&'s str);

impl Cursor<'_> {
    fn one_of(&mut self, choices: &str) -> Option<char> {
        let first = self.0.chars().next().filter(|&first| choices.contains(first))?;
        self.0 = &self.0[1..];
        Some(first)
    }

    fn number(&mut self) -> Result<Option<usize>, Refusal> {
        let digits;
        (digits, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        match digits.parse() {
            _ if digits.is_empty() => Ok(None),
            Ok(number @ ..=MAX_WIDTH) => Ok(Some(number)),
            _ => Err(Refusal::TooLarge),
        }
    }
}
