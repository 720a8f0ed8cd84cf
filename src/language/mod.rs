//! Text in, syntax trees out: expressions, dice, money and statements, and the diagnostics that
//! point back at the text.

pub mod arithmetic;
pub mod count;
mod cursor;
pub mod diagnostic;
mod dice_term;
pub mod intent;
pub mod limits;
pub mod money;
pub mod origin;
pub mod parser;
pub mod span;
mod statement;
pub mod syntax;
pub mod text;
