//! The versions of Python that pyast knows.

use crate::Version;

impl Version {
    /// The oldest version whose syntax can be asked for.
    pub const OLDEST: Self = Self::new(3, 7);
    /// The version that applies unless another is asked for.
    pub const DEFAULT: Self = Self::new(3, 14);
    /// The newest version whose syntax can be asked for.
    pub const NEWEST: Self = Self::new(3, 15);
}

impl Default for Version {
    fn default() -> Self {
        Self::DEFAULT
    }
}
