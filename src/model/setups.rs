//! The systems and versions of Python on which a test holds, or a name is bound.

use std::ops::{BitAnd, BitOr, Not};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum System {
    Linux,
    MacOs,
    Windows,
    Other,
}

impl System {
    pub const USUAL: [Self; 3] = [Self::Linux, Self::MacOs, Self::Windows];

    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "Linux",
            Self::MacOs => "macOS",
            Self::Windows => "Windows",
            Self::Other => "other systems",
        }
    }
}

/// For each system, a bit for each minor version of Python 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Setups([u32; 4]);

impl Setups {
    pub const NONE: Self = Self([0; 4]);
    pub const ALL: Self = Self([u32::MAX; 4]);
    pub const MINORS: std::ops::Range<u32> = 0..u32::BITS;
    /// The minor version that stands in where a package does not say which Python it needs.
    pub const OLDEST_IN_USE: u32 = 10;

    pub fn on(system: System) -> Self {
        Self(std::array::from_fn(|at| if at == system as usize { u32::MAX } else { 0 }))
    }

    pub fn with_minors(is_wanted: impl Fn(u32) -> bool) -> Self {
        Self([Self::MINORS.filter(|minor| is_wanted(*minor)).map(|minor| 1 << minor).sum(); 4])
    }

    pub fn has(self, system: System, minor: u32) -> bool {
        self.0[system as usize].checked_shr(minor).is_some_and(|rest| rest & 1 == 1)
    }
}

impl BitAnd for Setups {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl BitOr for Setups {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl Not for Setups {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

/// Where something is sure to hold, and where it may.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub surely: Setups,
    pub maybe: Setups,
}

impl Extent {
    pub const EVERYWHERE: Self = Self::exactly(Setups::ALL);
    pub const NOWHERE: Self = Self::exactly(Setups::NONE);
    pub const UNKNOWN: Self = Self { surely: Setups::NONE, maybe: Setups::ALL };

    pub const fn exactly(setups: Setups) -> Self {
        Self { surely: setups, maybe: setups }
    }
}

impl BitAnd for Extent {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self { surely: self.surely & other.surely, maybe: self.maybe & other.maybe }
    }
}

impl BitOr for Extent {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl Not for Extent {
    type Output = Self;

    fn not(self) -> Self {
        Self { surely: !self.maybe, maybe: !self.surely }
    }
}
