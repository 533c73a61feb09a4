//! Private names.

use std::borrow::Cow;

/// The name that `name` has within the class `class_name`.
///
/// ```
/// use pyast_optimizer::mangle;
///
/// assert_eq!(mangle("_Box", "__size"), "_Box__size");
/// assert_eq!(mangle("Box", "__len__"), "__len__");
/// assert_eq!(mangle("Box", "__package.module"), "__package.module");
/// assert_eq!(mangle("___", "__size"), "__size");
/// ```
#[inline]
pub fn mangle<'n>(class_name: &str, name: &'n str) -> Cow<'n, str> {
    if !name.starts_with("__") || name.ends_with("__") || name.contains('.') {
        return Cow::Borrowed(name);
    }
    match class_name.trim_start_matches('_') {
        "" => Cow::Borrowed(name),
        class_name => Cow::Owned(["_", class_name, name].concat()),
    }
}

/// Whether a name is `_` or starts with `__`. Unlike `starts_with`, it takes no branch on the
/// length, which names of one letter would make hard to predict.
#[inline(always)]
pub(crate) fn may_be_special(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.first().is_some_and(|&first| [first, bytes[usize::from(bytes.len() > 1)]] == *b"__")
}
