//! The three-way answer to a claim that is tested on random runs.

use serde::{Deserialize, Serialize};

/// Whether an intent is met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Verdict {
    /// It is false, beyond what luck explains.
    Fails,
    /// The runs played cannot tell.
    Unclear,
    /// It is true, beyond what luck explains.
    Holds,
}

impl Verdict {
    /// The word that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Holds => "holds",
            Verdict::Fails => "fails",
            Verdict::Unclear => "unclear",
        }
    }

    pub(crate) fn opposite(self) -> Self {
        if self == Verdict::Unclear { self } else { Verdict::settled(self == Verdict::Fails) }
    }

    pub(crate) fn settled(truth: bool) -> Self {
        if truth { Verdict::Holds } else { Verdict::Fails }
    }
}
