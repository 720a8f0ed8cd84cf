//! How a step says that its batch cannot go on.

/// Some lane failed, or outgrew its column. Which one is for a wider engine to find.
#[derive(Debug)]
pub struct Trouble;
