//! Strings, bytes and tuples.

use super::{Evaluated, Exception, MAX_SIZE, Refusal, as_int};
use crate::{Arena, Constant, Int, Str};

/// `len(value)`, if the value has a length.
pub fn length(value: Constant<'_>) -> Option<usize> {
    match value {
        Constant::Str(text) => Some(text.len()),
        Constant::Bytes(bytes) => Some(bytes.len()),
        Constant::Tuple(items) | Constant::FrozenSet(items) => Some(items.len()),
        _ => None,
    }
}

fn sequence_length(value: Constant<'_>) -> Result<usize, Refusal> {
    let length = length(value).filter(|_| !matches!(value, Constant::FrozenSet(_)));
    length.ok_or(Exception::TypeError.into())
}

pub(super) fn string<'a>(arena: &'a Arena, points: impl Iterator<Item = u32>) -> Evaluated<'a> {
    let text = Str::from_code_points(arena, &points.collect::<Vec<_>>());
    text.map(Constant::Str).ok_or(Exception::OverflowError.into())
}

pub(super) fn concatenate<'a>(arena: &'a Arena, parts: &[Constant<'a>]) -> Evaluated<'a> {
    fn all<'a, T>(parts: &[Constant<'a>], get: fn(Constant<'a>) -> Option<T>) -> Option<Vec<T>> {
        parts.iter().copied().map(get).collect()
    }
    if let Some(texts) =
        all(parts, |part| if let Constant::Str(text) = part { Some(text) } else { None })
    {
        return match texts.iter().map(|text| text.as_str()).collect::<Option<String>>() {
            Some(text) => Ok(arena.str(&text).into()),
            None => string(arena, texts.into_iter().flat_map(Str::code_points)),
        };
    }
    if let Some(parts) =
        all(parts, |part| if let Constant::Bytes(bytes) = part { Some(bytes) } else { None })
    {
        return Ok(Constant::Bytes(arena.slice(&parts.concat())));
    }
    let tuples =
        all(parts, |part| if let Constant::Tuple(items) = part { Some(items) } else { None });
    Ok(Constant::Tuple(arena.slice(&tuples.ok_or(Exception::TypeError)?.concat())))
}

pub(super) fn repeat<'a>(
    arena: &'a Arena,
    sequence: Constant<'a>,
    count: Constant<'a>,
) -> Evaluated<'a> {
    let length = sequence_length(sequence)? as u64;
    let count = as_int(count).ok_or(Exception::TypeError)?;
    let count = count.as_i64().ok_or(Exception::OverflowError)?.max(0).unsigned_abs();
    if count.saturating_mul(length) > MAX_SIZE {
        return Err(Refusal::TooLarge);
    }
    let count = if length == 0 { 0 } else { count as usize };
    match sequence {
        Constant::Str(text) => match text.as_str() {
            Some(text) => Ok(arena.str(&text.repeat(count)).into()),
            None => string(arena, (0..count).flat_map(|_| text.code_points())),
        },
        Constant::Bytes(bytes) => Ok(Constant::Bytes(arena.slice(&bytes.repeat(count)))),
        Constant::Tuple(items) => Ok(Constant::Tuple(arena.slice(&items.repeat(count)))),
        _ => Err(Exception::TypeError.into()),
    }
}

/// `sequence[index]`.
pub fn subscript<'a>(
    arena: &'a Arena,
    sequence: Constant<'a>,
    index: Constant<'a>,
) -> Evaluated<'a> {
    let length = sequence_length(sequence)? as i64;
    let index = saturated(as_int(index).ok_or(Exception::TypeError)?);
    let index = if index < 0 { index + length } else { index };
    if !(0..length).contains(&index) {
        return Err(Exception::IndexError.into());
    }
    match sequence {
        Constant::Str(text) => string(arena, text.code_points().skip(index as usize).take(1)),
        Constant::Bytes(bytes) => Ok(i64::from(bytes[index as usize]).into()),
        Constant::Tuple(items) => Ok(items[index as usize]),
        _ => Err(Exception::TypeError.into()),
    }
}

/// `sequence[lower:upper:step]`, where an absent bound is [`Constant::None`].
pub fn slice<'a>(
    arena: &'a Arena,
    sequence: Constant<'a>,
    [lower, upper, step]: [Constant<'a>; 3],
) -> Evaluated<'a> {
    let length = sequence_length(sequence)? as i64;
    let read = |bound| match bound {
        Constant::None => Ok(None),
        _ => as_int(bound).map(|int| Some(saturated(int))).ok_or(Exception::TypeError),
    };
    let step = read(step)?.unwrap_or(1);
    if step == 0 {
        return Err(Exception::ValueError.into());
    }
    // Going backwards, the bounds run from the last item to just before the first.
    let (least, most) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let place = |index: i64| if index < 0 { index + length } else { index }.clamp(least, most);
    let start = read(lower)?.map_or(if step > 0 { least } else { most }, place);
    let stop = read(upper)?.map_or(if step > 0 { most } else { least }, place);
    let distance = ((stop - start) * step.signum()).max(0).unsigned_abs();
    let count = distance.div_ceil(step.unsigned_abs()) as usize;
    let indices = (0..count).map(|nth| (start + nth as i64 * step) as usize);
    match sequence {
        Constant::Str(text) => {
            let points: Vec<u32> = text.code_points().collect();
            string(arena, indices.map(|index| points[index]))
        }
        Constant::Bytes(bytes) => Ok(Constant::Bytes(arena.list(indices.map(|at| bytes[at])))),
        Constant::Tuple(items) => Ok(Constant::Tuple(arena.list(indices.map(|at| items[at])))),
        _ => Err(Exception::TypeError.into()),
    }
}

fn saturated(value: Int<'_>) -> i64 {
    value.as_i64().unwrap_or(if value.is_negative() { i64::MIN } else { i64::MAX })
}
