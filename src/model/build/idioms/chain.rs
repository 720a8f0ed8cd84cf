//! A run of operators as it was written, with its brackets and spaces.

use crate::language::arithmetic::Op;
use crate::language::origin::Origin;
use crate::language::syntax::{Form, Syntax};
use crate::language::text::plain_sign;

pub struct Chain<'a> {
    pub at: &'a Origin,
    pub parts: Vec<&'a Syntax>,
    /// The one before each part but the first.
    ops: Vec<Op>,
}

impl<'a> Chain<'a> {
    /// None for `2d6 gp`, which is a product only in the tree.
    pub fn of(syntax: &'a Syntax) -> Option<Self> {
        let Form::Chain(_, rest) = &syntax.form else { return None };
        let ops = rest.iter().map(|(op, _)| *op).collect();
        (rest[0].1.at.text() != syntax.at.text()).then(|| Chain {
            at: &syntax.at,
            parts: syntax.inside(),
            ops,
        })
    }

    pub fn is_sum(&self) -> bool {
        matches!(self.ops[0], Op::Add | Op::Subtract)
    }

    pub fn is_product(&self) -> bool {
        matches!(self.ops[0], Op::Multiply | Op::Divide | Op::Remainder)
    }

    pub fn only_uses(&self, op: Op) -> bool {
        self.ops.iter().all(|own| *own == op)
    }

    pub fn last(&self) -> usize {
        self.parts.len() - 1
    }

    /// None for the first part.
    pub fn op_before(&self, part: usize) -> Option<Op> {
        self.ops.get(part.checked_sub(1)?).copied()
    }

    /// A part with any brackets round it.
    pub fn extent(&self, part: usize) -> Origin {
        let text = self.at.text();
        let mut range = self.at.range_of(&self.parts[part].at).unwrap_or(0..text.len());
        loop {
            let (before, after) = (text[..range.start].trim_end(), text[range.end..].trim_start());
            match (before.chars().next_back(), after.chars().next()) {
                (Some(open), Some(close)) if [open, close].map(plain_sign) == ['(', ')'] => {
                    range =
                        before.len() - open.len_utf8()..text.len() - after.len() + close.len_utf8();
                }
                _ => return self.at.slice(range),
            }
        }
    }

    pub fn is_bracketed(&self, part: usize) -> bool {
        self.extent(part).text() != self.parts[part].at.text()
    }

    /// From one part to another, both included.
    pub fn span(&self, first: usize, last: usize) -> Origin {
        self.extent(first).through(&self.extent(last))
    }

    /// The operator before a part, with its spaces.
    pub fn gap_before(&self, part: usize) -> &'a str {
        let [left, right] = [part - 1, part].map(|it| self.at.range_of(&self.extent(it)));
        left.zip(right).and_then(|(a, b)| self.at.text().get(a.end..b.start)).unwrap_or_default()
    }

    pub fn is_tight_before(&self, part: usize) -> bool {
        !self.gap_before(part).contains(char::is_whitespace)
    }
}
