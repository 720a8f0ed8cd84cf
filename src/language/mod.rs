//! Text in, syntax trees out: expressions, dice, money and statements, and the diagnostics that
//! point back at the text.

pub mod arithmetic;
pub mod count;
pub mod cursor;
pub mod diagnostic;
pub mod effect;
pub mod fraction;
pub mod halt;
pub mod limits;
pub mod money;
pub mod origin;
pub mod parser;
pub mod period;
pub mod rewrite;
pub mod span;
pub mod stack;
pub mod syntax;
pub mod text;
