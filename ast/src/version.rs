//! The versions of Python that pyast knows.

use crate::Version;

impl Version {
    /// The oldest version whose syntax can be asked for.
    pub const OLDEST: Self = Self::new(3, 7);
    /// The version that applies unless another is asked for.
    pub const DEFAULT: Self = Self::new(3, 14);
    /// The version that brought lazy imports, unpacking in comprehensions and Unicode 17.
    pub const PYTHON_3_15: Self = Self::new(3, 15);
    /// The newest version whose syntax can be asked for.
    pub const NEWEST: Self = Self::PYTHON_3_15;
}

impl Default for Version {
    fn default() -> Self {
        Self::DEFAULT
    }
}
