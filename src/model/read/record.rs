//! A `run.json`, read as JSON: YAML refuses long keys and some characters that JSON holds bare.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::node::{Content, Node};
use crate::language::origin::{Origin, Source};
use crate::language::syntax::Word;

/// None unless the text is JSON that Respite wrote.
pub fn parse(name: &str, text: &str) -> Option<Node> {
    serde_json::from_str::<Value>(text).ok()?.get("respite")?;
    let locate = |text: &str, token: u32| tokens(text).nth(token as usize).map(|it| it.start);
    let source = Arc::new(Source { name: name.into(), text: text.into(), locate });
    node(&source, &mut tokens(text).zip(0..))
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
fn node(
    source: &Arc<Source>,
    tokens: &mut dyn Iterator<Item = (Range<usize>, u32)>,
) -> Option<Node> {
    let (bytes, number) = tokens.next()?;
    let at = |text: &str| Origin::new(source, number, text);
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
