//! `parties`: several tables that are asked one question, each laid over the scenario.

use super::merge::draft::Draft;
use super::merge::overrides::Override;
use super::read::document::Document;
use super::read::keys;
use super::read::node::{KeyValue, Node};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::{is_name_char, slug};

/// One entry under `parties`.
#[derive(Clone, Debug)]
pub struct Party {
    pub name: Word,
    pub node: Node,
    pub set: Vec<Override>,
}

impl Party {
    pub fn all_in(root: &Node) -> Result<Vec<Party>> {
        let entries = root.entries_under("parties")?;
        if let Some((name, _)) = entries.get(limits::PARTIES) {
            return Err(name
                .error(format!("this is past the limit of {} parties", limits::PARTIES))
                .help("to try many values of one number, use `respite sweep`"));
        }
        map_all(entries, Party::read)
    }

    fn read((name, node): &KeyValue) -> Result<Party> {
        check_name(name)?;
        node.only_keys("a party", &keys::names(keys::PARTY))?;
        node.doc()?;
        node.entries_under("party")?;
        Ok(Party { name: name.clone(), node: node.clone(), set: Override::under(node)? })
    }

    /// The document as a plain scenario for this party alone.
    pub fn over(&self, document: &Document) -> Result<Document> {
        let (root, own) = (&document.root, &self.node);
        let mut entries = root.pairs().to_vec();
        entries.retain(|(key, _)| key.folded != "parties");
        let mut put = |key: &str, node: Node| {
            entries.retain(|(known, _)| known.folded != key);
            entries.push((Word::new(own.at.reworded(key)), node));
        };
        for key in ["members", "days", "cycles"] {
            own.given(key).into_iter().for_each(|node| put(key, node.clone()));
        }
        if let Some(starts) = own.given("party") {
            let usual = root.entries_under("party")?;
            let kept = usual.iter().filter(|(value, _)| starts.get(&value.folded).is_none());
            let all = kept.chain(starts.pairs()).cloned();
            put("party", Node::of_entries(all.collect(), &starts.at));
        }
        // A `set` beats the other keys, so what the party gives in those must leave the scenario's.
        let mut set = Override::under(root)?;
        let is_a_param = |set: &Override| {
            set.path.folded == "cycles" && !set.sets_length(&Draft::lenient(document, &[]))
        };
        set.retain(|set| !self.gives(&set.path.folded) || is_a_param(set));
        let set = set.into_iter().chain(self.set.iter().cloned()).map(|it| (it.path, it.value));
        put("set", Node::of_entries(set.collect(), &own.at));
        let expect = [root.items_under("expect"), own.items_under("expect")].concat();
        put("expect", Node::of_items(expect, &own.at));
        Ok(Document {
            root: Node::of_entries(entries, &root.at),
            written_root: Some(root.clone()),
            ..document.clone()
        })
    }

    pub fn blame(&self, error: Error) -> Error {
        error.note(format!("with the party `{}`", self.name.written()))
    }

    /// Whether a key other than `set` decides a path.
    fn gives(&self, path: &str) -> bool {
        match path.split_once('.') {
            Some(("party", value)) => {
                self.node.get("party").is_some_and(|it| it.get(value).is_some())
            }
            Some(("members", _)) => self.node.given("members").is_some(),
            _ => ["days", "cycles"].contains(&path) && self.node.given(path).is_some(),
        }
    }

    /// Whether it decides a path, which is in lower case.
    pub fn sets(&self, path: &str) -> bool {
        let overlaps = |own: &str| {
            let same = |(a, b): (&str, &str)| a == "*" || b == "*" || slug(a) == slug(b);
            own.split('.').count() == path.split('.').count()
                && own.split('.').zip(path.split('.')).all(same)
        };
        self.gives(path) || self.set.iter().any(|own| overlaps(&own.path.folded))
    }

    /// Whether an intent is written under this party, and so is for no other.
    pub fn expects(&self, intent: &Origin) -> bool {
        self.node.items_under("expect").iter().any(|own| own.at.shares_scalar(intent))
    }
}

/// A party's name is also its folder's, on any system.
fn check_name(name: &Word) -> Result<()> {
    const LONGEST: usize = 40;
    let is_device = match name.folded.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "com" | "lpt" => name.folded.len() == 4,
        _ => ["con", "prn", "aux", "nul"].contains(&name.folded.as_str()),
    };
    let written = name.written();
    let is_plain = written.starts_with(is_name_char)
        && !written.ends_with(' ')
        && written.chars().all(|c| is_name_char(c) || c == ' ' || c == '-');
    let advice = match written.chars().count() {
        _ if is_device => "Windows keeps that name for itself: choose another".into(),
        ..=LONGEST if is_plain => return Ok(()),
        _ => format!("use at most {LONGEST} letters, digits, spaces, `_` and `-`"),
    };
    Err(name.complaint("cannot name a party, since it must also name a folder").help(advice))
}
