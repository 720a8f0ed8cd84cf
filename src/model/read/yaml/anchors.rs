//! Refuses the aliases that serde_yaml would give the wrong data.
//!
//! It numbers an anchor by how many names it has seen. So one that reuses a name shares its number
//! with the next anchor, whose data its aliases then get.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use crate::language::diagnostic::Result;
use crate::language::origin::{Origin, Source};

/// Text that looks like `&name` or `*name`.
struct Mark<'a> {
    byte: usize,
    is_anchor: bool,
    name: &'a str,
}

pub fn check(source: &Source) -> Result<()> {
    let mut marks = marks(&source.text);
    if marks.iter().filter(|mark| mark.is_anchor).count() < 3 {
        return Ok(());
    }
    drop_those_in_text(&source.text, &mut marks);
    let last_anchor = marks.iter().rfind(|mark| mark.is_anchor).map(|mark| mark.byte);
    let mut defined: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for Mark { byte, is_anchor, name } in marks {
        let places = defined.entry(name).or_default();
        match places[..] {
            _ if is_anchor => places.push(byte),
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

fn marks(text: &str) -> Vec<Mark<'_>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let mark = |(byte, sign): (usize, &str)| {
        let name = text[byte + 1..].split(|c| !is_in_name(c)).next()?;
        let is_mark = !name.is_empty() && !text[..byte].ends_with(is_in_name);
        is_mark.then_some(Mark { byte, is_anchor: sign == "&", name })
    };
    text.match_indices(['&', '*']).filter_map(mark).collect()
}

/// Only the parser knows a mark from a comment or a sum. It hides anchors but shows tags, so each
/// mark is rewritten as a tag that holds its byte.
fn drop_those_in_text(text: &str, marks: &mut Vec<Mark>) {
    let (mut tagged, mut copied) = (String::new(), 0);
    for Mark { byte, is_anchor, name } in marks.iter() {
        let value = if *is_anchor { "" } else { "~" };
        tagged += &format!("{}!{byte} {value}", &text[copied..*byte]);
        copied = byte + 1 + name.len();
    }
    tagged += &text[copied..];
    let mut bytes = Vec::new();
    if Tags(&mut bytes).deserialize(serde_yaml::Deserializer::from_str(&tagged)).is_ok() {
        marks.retain(|mark| bytes.binary_search(&mark.byte).is_ok());
    }
}

/// Gathers the tags that are numbers, in the order written.
struct Tags<'a>(&'a mut Vec<usize>);

impl<'de> DeserializeSeed<'de> for Tags<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! untagged {
    ($($method:ident($($kind:ty)?)),*) => {$(
        fn $method<E: de::Error>(self $(, _: $kind)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Tags<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("anything")
    }

    untagged!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_i128(i128));
    untagged!(visit_u128(u128), visit_f64(f64), visit_str(&str), visit_unit(), visit_none());

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        let (tag, value) = tagged.variant::<String>()?;
        self.0.extend(tag.parse::<usize>());
        value.newtype_variant_seed(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Tags(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_key_seed(Tags(self.0))?.is_some() {
            entries.next_value_seed(Tags(self.0))?;
        }
        Ok(())
    }
}
