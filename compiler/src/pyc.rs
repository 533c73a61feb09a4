//! `.pyc` files: a header by which Python tells whether the source has changed, and the code.

use std::hash::Hasher;

use pyast::Str;
use pyast_optimizer::flow::MAGIC_NUMBER;
use siphasher::sip::SipHasher13;

use crate::{Error, Program, marshal};

/// What stands between a module's name and `.pyc` in `__pycache__`.
pub const CACHE_TAG: &str = "cpython-314";

/// What a `.pyc` file knows of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Header {
    /// Python compares the source's time and size with these, which are cut to 32 bits.
    Timestamp {
        /// When the source was last changed, in seconds since 1970.
        modified: u32,
        /// Its length in bytes.
        size: u32,
    },
    /// The hash of the source.
    Hash {
        /// `importlib.util.source_hash`, as a number.
        hash: u64,
        /// Whether Python compares it with the source's.
        is_checked: bool,
    },
}

impl Header {
    /// The header that has Python hash the source on each import.
    pub fn checked_hash(source: &[u8]) -> Self {
        Self::Hash { hash: source_hash(source), is_checked: true }
    }

    /// The header that has Python trust the file.
    pub fn unchecked_hash(source: &[u8]) -> Self {
        Self::Hash { hash: source_hash(source), is_checked: false }
    }

    /// The first bytes of the file.
    pub fn to_bytes(self) -> [u8; 16] {
        let (flags, source) = match self {
            Self::Timestamp { modified, size } => (0, u64::from(size) << 32 | u64::from(modified)),
            Self::Hash { hash, is_checked } => (1 | u128::from(is_checked) << 1, hash),
        };
        (u128::from(source) << 64 | flags << 32 | u128::from(u32::from_le_bytes(MAGIC_NUMBER)))
            .to_le_bytes()
    }
}

fn source_hash(source: &[u8]) -> u64 {
    let mut hasher = SipHasher13::new_with_keys(u32::from_le_bytes(MAGIC_NUMBER).into(), 0);
    hasher.write(source);
    hasher.finish()
}

/// The content of a `.pyc` file. Tracebacks show `file_name`.
///
/// # Errors
///
/// Those of [`marshal`](crate::marshal()).
pub fn write<'a>(
    header: Header,
    program: &Program<'a>,
    file_name: Str<'a>,
) -> Result<Vec<u8>, Error> {
    marshal::append(header.to_bytes().into(), program, file_name)
}
