//! The sizes past which input is refused. `docs/formats.md` lists them for users.

pub const FILE_BYTES: usize = 1 << 20;
pub const WORKBOOK_BYTES: usize = 4 << 20;
/// Of a zip file, and of all that it holds once unpacked.
pub const ARCHIVE_BYTES: usize = 16 << 20;
pub const FILES: usize = 256;
/// At 40 bytes each, they take 1 GB.
pub const TIMELINE_FIGURES: usize = 25_000_000;
pub const CELLS: usize = 1 << 20;
/// Rows, and columns.
pub const PASTED: [usize; 2] = [1_000, 40];
pub const NESTING: usize = 64;
/// Blocks and expressions inside one another, counted through every call.
pub const INLINED_NESTING: usize = 1_024;
pub const MEMBERS: usize = 64;
pub const PARTIES: usize = 16;
pub const PLANS: usize = 256;
/// The intents that one with `*` stands for.
pub const EXPANSIONS: usize = 1_000;
/// That the `like`s of one plan stand for.
pub const LIKE_ROWS: usize = 1_000;
pub const DAYS: u32 = 10_000;
pub const CYCLES: u32 = 1_000;
pub const DICE: i32 = 1_000;
pub const FACES: i32 = 1_000_000;
pub const EXPLOSIONS: u32 = 32;
pub const PASSES: i32 = 1_000;
pub const NODES: usize = 1_000_000;
pub const STATEMENTS: i32 = 1_000_000;
pub const RUNS: u64 = 1_000_000_000_000;
pub const WORLDS: usize = 100_000;
pub const CASES: usize = 256;
/// In a deck, and of those that differ.
pub const CARDS: i32 = 1_000;
pub const KINDS_OF_CARD: usize = 128;
/// On the dice of a `pool`.
pub const POOL_SIDES: i32 = 100;
