//! Explains YAML syntax errors in words that the file's writer can act on.

use rustc_hash::FxHashMap;
use serde::de;

use super::layout::AnchorToken;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::{Origin, Source};

/// YAML ends a line at these, and most editors do not.
const HIDDEN_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// Finds what the parser would refuse with no place, or blame on something else.
pub fn check_plain_text(name: &str, text: &str) -> Result<()> {
    if text.starts_with(r"{\rtf") {
        let error = Origin::at_byte(name, text, 0).error("this is rich text (RTF), not plain text");
        return Err(error.help("in TextEdit, choose Format, Make Plain Text; in Word or WordPad, save it as plain text"));
    }
    let is_refused = |c: char| match c {
        '\t' | '\n' | '\u{85}' => false,
        _ => c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
    };
    let refused = text.char_indices().find(|(_, c)| is_refused(*c));
    refused.map_or(Ok(()), |(byte, c)| Err(hidden(name, text, byte, c, "control character")))
}

fn hidden(name: &str, text: &str, byte: usize, c: char, what: &str) -> Error {
    Origin::at_byte(name, text, byte)
        .error(format!("there is an invisible {what} here, U+{:04X}", u32::from(c)))
        .help("remove it or type the line again, and save the file as plain text in UTF-8")
}

/// Refuses a `---` or `...` line that comes after the document has begun.
pub fn check_one_document(source: &Source) -> Result<()> {
    let (mut byte, mut has_begun) = (0, false);
    for line in source.text.split_inclusive('\n') {
        let word = line.split(char::is_whitespace).next().unwrap_or("");
        if has_begun && ["---", "..."].contains(&word) {
            return Err(Origin::at_byte(&source.name, &source.text, byte)
                .error("this line starts a second document, and a file may hold only one")
                .help(format!(
                    "remove the `{word}` line, or save each part as a file of its own"
                )));
        }
        has_begun |= !line.trim().is_empty() && !line.trim_start().starts_with(['#', '%']);
        byte += line.len();
    }
    Ok(())
}

/// Refuses the aliases that serde_yaml would give the wrong data.
///
/// It numbers an anchor by how many names it has seen. So one that reuses a name shares its number
/// with the next anchor, whose data its aliases then get.
pub fn check_anchors(source: &Source, marks: &[AnchorToken]) -> Result<()> {
    let last_anchor = marks.iter().rfind(|mark| mark.is_anchor).map(|mark| mark.byte);
    let mut defined: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for AnchorToken { byte, is_anchor, name } in marks {
        let places = defined.entry(name).or_default();
        match places[..] {
            _ if *is_anchor => places.push(*byte),
            [.., before, again] if Some(again) != last_anchor => {
                let at = |byte| Origin::at_byte(&source.name, &source.text, byte);
                return Err(at(again)
                    .error(format!("the anchor `&{name}` is defined twice"))
                    .see(&at(before), "also defined here")
                    .help(format!("give this one, and each `*{name}` that means it, a new name")));
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn explain(source: &Source, error: &serde_yaml::Error) -> Error {
    let byte = source.text.floor_char_boundary(error.location().map_or(0, |at| at.index()));
    let at = Origin::at_byte(&source.name, &source.text, byte);
    let detail = error.to_string();
    if let Some(rejection) =
        Rejection::ALL.into_iter().find(|rejection| detail.contains(rejection.message))
    {
        return at.error(rejection.message).help(rejection.advice);
    }
    let line_start = source.text[..byte].rfind('\n').map_or(0, |at| at + 1);
    let line = source.text[line_start..].lines().next().unwrap_or("");
    if let Some((at, c)) = line.char_indices().find(|(_, c)| HIDDEN_BREAKS.contains(c)) {
        return hidden(&source.name, &source.text, line_start + at, c, "line break");
    }
    let indent = &line[..line.len() - line.trim_start().len()];
    let says = |words: &str| detail.contains(words);
    let (message, advice) = if indent.contains('\t') {
        ("this line is indented with a tab", "YAML indents with spaces: replace each tab with two")
    } else if line.starts_with("```") {
        ("this line marks code on a web page, and is not YAML", "remove it, and the one at the end")
    } else if says("repetition limit") {
        (Rejection::ALIAS_BOMB.message, Rejection::ALIAS_BOMB.advice)
    } else if says("alias") && line.contains("*.") {
        (
            "YAML takes a `*` at the start of a text for an alias",
            "quote the whole intent: `\"*.days < 9\"`",
        )
    } else if says("anchor") || says("alias") {
        (
            "`*` and `&` start an alias and an anchor here",
            "define `&name` before `*name`, or quote the text",
        )
    } else if says("mapping values are not allowed") {
        (
            "this `:` is out of place",
            "line the key up with its neighbours, or quote text that holds `: `",
        )
    } else if says("flow mapping") || says("flow sequence") {
        (
            "a `{` or `[` is not closed as YAML expects",
            "close it, separate its items with commas, and quote text that holds brackets",
        )
    } else if says("quoted scalar") {
        (
            "a quotation is not closed as YAML expects",
            "close it; use single quotes around text that holds `\\`",
        )
    } else {
        (
            "this is not valid YAML",
            "line it up with its neighbours, put a space after each `:`, and quote the whole of any text that starts with a sign or a quote",
        )
    };
    at.error(message).help(advice).note(format!("the YAML reader says: {detail}"))
}

#[derive(Clone, Copy)]
pub struct Rejection {
    message: &'static str,
    advice: &'static str,
}

impl Rejection {
    pub const DEEP: Self = Self {
        message: "this is past the limit of 64 levels of nesting",
        advice: "move a part of it into a procedure",
    };
    pub const ALIAS_BOMB: Self = Self {
        message: "aliases repeat so much that the file is past the limit of 1 MiB",
        advice: "use a formula or a procedure for what is repeated",
    };
    pub const TAG: Self = Self {
        message: "a value starts with `!`, which YAML reads as a tag",
        advice: "write `not x` for the opposite of x, or quote the text",
    };
    pub const COMPLEX_KEY: Self = Self {
        message: "a key is a list or a mapping",
        advice: "a key is plain text: quote it, or look for a doubled `{`",
    };
    const ALL: [Self; 4] = [Self::DEEP, Self::ALIAS_BOMB, Self::TAG, Self::COMPLEX_KEY];

    pub fn raise<E: de::Error>(self) -> E {
        E::custom(self.message)
    }
}
