//! JSON as a tree of text. YAML would refuse its long keys, and some characters that it holds bare.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::node::{Content, Node};
use crate::language::diagnostic::Result;
use crate::language::origin::{Origin, Source};
use crate::language::syntax::Word;

pub fn parse(name: &str, text: &str) -> Result<Node> {
    let source = Source::new(name, text);
    let invalid = |byte| Origin::new(&source, byte, "").error("this is not valid JSON");
    serde_json::from_str::<Value>(text).map_err(|cause| {
        let lines = text.split_inclusive('\n').take(cause.line().saturating_sub(1));
        let byte = lines.map(str::len).sum::<usize>() + cause.column().saturating_sub(1);
        invalid(byte).help("export it again").note(format!("the JSON reader says: {cause}"))
    })?;
    node(&source, &mut tokens(text)).ok_or_else(|| invalid(0))
}

/// The text with the scalar that starts at `byte` replaced.
pub fn with_scalar(text: &str, byte: usize, new: &str) -> Option<String> {
    let end = byte + tokens(text.get(byte..)?).next()?.end;
    Some(format!("{}{}{}", &text[..byte], Value::from(new), &text[end..]))
}

/// The brackets and scalars of valid JSON. serde_json gives no positions, and messages need them.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c: char| !c.is_whitespace() && !",:".contains(c))?;
        let rest = &text[start..];
        let length = if rest.starts_with(['{', '}', '[', ']']) {
            1
        } else {
            let mut scalars = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            scalars.next()?.ok()?;
            scalars.byte_offset()
        };
        end = start + length;
        Some(start..end)
    })
}

/// None at a closing bracket.
fn node(source: &Arc<Source>, tokens: &mut dyn Iterator<Item = Range<usize>>) -> Option<Node> {
    let bytes = tokens.next()?;
    let start = bytes.start;
    let at = |text: &str| Origin::new(source, start, text);
    let mut next = || node(source, tokens);
    let content = match &source.text[bytes] {
        "}" | "]" => return None,
        "null" => Content::Null,
        "[" => Content::List(std::iter::from_fn(next).collect()),
        "{" => {
            let entry = || Some((Word::new(next()?.at.trimmed()), next()?));
            Content::Map(std::iter::from_fn(entry).collect())
        }
        text if text.starts_with('"') => {
            return Some(Node::of_text(at(&serde_json::from_str::<String>(text).ok()?)));
        }
        bare => return Some(Node::of_text(at(bare))),
    };
    Some(Node { content, at: at("") })
}
