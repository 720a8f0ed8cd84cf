//! The commonest kind of error: one that quotes what was written, and says what is wrong with it.

use crate::language::diagnostic::Error;
use crate::language::origin::Origin;
use crate::language::syntax::Word;

impl Origin {
    /// `fault` completes the sentence "`this text` …".
    pub fn complaint(&self, fault: impl AsRef<str>) -> Error {
        self.error(format!("`{}` {}", self.text(), fault.as_ref()))
    }
}

impl Word {
    pub fn complaint(&self, fault: impl AsRef<str>) -> Error {
        self.at.complaint(fault)
    }
}
