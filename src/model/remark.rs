//! A text that few members have, such as a default or the reason for a deprecation.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::names::Name;

/// It is one word wide, as most of a large SDK's memory is members that have none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Remark(Box<Name>);

impl<T: Into<Name>> From<T> for Remark {
    fn from(text: T) -> Self {
        Self(Box::new(text.into()))
    }
}

impl Deref for Remark {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
