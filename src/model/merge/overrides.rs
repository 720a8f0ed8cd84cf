//! `set`, `--set` and `--vary`: changing one thing by its path.

use super::draft::{Draft, key, option_index, public_names, replace};
use crate::language::diagnostic::{Error, Mistakes, Result, map_all};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::closest;
use crate::model::read::document::Document;
use crate::model::read::node::{Content, KeyValue, Node, unknown};

#[derive(Clone, Debug)]
pub struct Override {
    pub path: Word,
    pub value: Node,
}

/// What a path names. Whether there is such a thing is yet to be seen.
pub enum Target {
    /// `days` or `cycles`. A param may be called `cycles`, and then is meant.
    Length,
    Param,
    Party(Word),
    Member {
        who: Word,
        name: Word,
    },
    Field {
        choice: Word,
        option: Word,
        field: Word,
    },
    /// Two names, of which this is the first.
    Unknown(Word),
}

impl Target {
    pub fn of(path: &Word, draft: &Draft) -> Self {
        let Some((head, rest)) = path.at.split_once(".") else {
            let name = &path.folded;
            let is_length = name == "days" || name == "cycles" && !draft.params.contains_key(name);
            return if is_length { Target::Length } else { Target::Param };
        };
        let head = Word::new(head);
        // A member's name may hold dots, so the last one is the divider.
        let around = |dot| [0..dot, dot + 1..rest.text().len()].map(|it| Word::new(rest.slice(it)));
        match (head.folded.as_str(), rest.text().rfind('.').map(around)) {
            ("party", None) => Target::Party(Word::new(rest)),
            ("members", Some([who, name])) if !draft.choices.contains_key("members") => {
                Target::Member { who, name }
            }
            (_, Some([option, field])) => Target::Field { choice: head, option, field },
            (_, None) => Target::Unknown(head),
        }
    }
}

impl Draft {
    /// Merges the files and applies `overrides`, skipping whatever is in error.
    pub fn lenient(document: &Document, overrides: &[Override]) -> Self {
        let mut draft = Draft::new(document, &mut Mistakes::default());
        overrides.iter().for_each(|set| _ = set.apply(&mut draft));
        draft
    }

    /// The index of a path's choice, and of each option that it names. There is at least one.
    pub fn options_named(
        &self,
        choice: &Word,
        option: &Word,
        field: &Word,
    ) -> Result<(usize, Vec<usize>)> {
        let layer = self.scenario_layer;
        let index = self.choices.get_index_of(&key(choice, layer));
        let index =
            index.ok_or_else(|| choice.at.not_found("a choice", public_names(&self.choices)))?;
        let options = &self.choices[index].body;
        if !options.values().any(|option| option.body.contains_key(&key(field, layer))) {
            let mut known: Vec<&str> =
                options.values().flat_map(|option| public_names(&option.body)).collect();
            known.sort();
            known.dedup();
            return Err(field.at.not_found(&format!("a field of `{}`", choice.written()), known));
        }
        let is_public = |it: &usize| !options[*it].is_private();
        let named: Vec<usize> = match option.folded.as_str() {
            "*" if options.values().all(|it| it.name.folded != "*") => {
                (0..options.len()).filter(is_public).collect()
            }
            _ => option_index(options, |it| &it.name, option, layer).into_iter().collect(),
        };
        if named.is_empty() {
            let what = format!("an option of `{}`", choice.written());
            return Err(option.at.not_found(&what, public_names(options)));
        }
        Ok((index, named))
    }
}

impl Override {
    /// Reads `PATH=VALUE` as given to `flag`.
    pub fn from_flag(flag: &str, text: &str) -> Result<Self> {
        let whole = Origin::loose(flag, text);
        let Some((path, value)) = whole.split_once("=").filter(|(_, it)| !it.text().is_empty())
        else {
            let error = whole.error(format!("{flag} takes a path, `=` and a value"));
            return Err(error.help(format!("write it like `{flag} days=14`")));
        };
        Ok(Override { path: Word::new(path), value: Node::of_text(value) })
    }

    pub fn new(flag: &str, path: &str, value: &str) -> Self {
        let whole = Origin::loose(flag, &format!("{path}={value}"));
        let value = whole.slice(path.len() + 1..whole.text().len());
        Override { path: Word::new(whole.slice(0..path.len())), value: Node::of_text(value) }
    }

    /// Reads a `set` mapping. A path may be written with dots or as mappings inside one another.
    pub fn all_in(set: &Node) -> Result<Vec<Self>> {
        let of_entry = |(path, value): &KeyValue| {
            let Content::Map(_) = value.content else {
                return Ok(vec![Override { path: path.clone(), value: value.clone() }]);
            };
            let lengthen = |inner: Override| {
                let whole =
                    inner.path.at.reworded(&format!("{}.{}", path.written(), inner.path.written()));
                Override { path: Word::new(whole), value: inner.value }
            };
            Ok(Self::all_in(value)?.into_iter().map(lengthen).collect())
        };
        Ok(map_all(set.entries("`set`")?, of_entry)?.concat())
    }

    /// Reads the `set` of a scenario or a party, if it has one.
    pub fn under(owner: &Node) -> Result<Vec<Self>> {
        owner.get("set").map_or(Ok(Vec::new()), Self::all_in)
    }

    pub fn apply(&self, draft: &mut Draft) -> Result<()> {
        let entry = |name: Word| (name, self.value.clone());
        match Target::of(&self.path, draft) {
            Target::Length | Target::Param => self.apply_plain(draft),
            Target::Party(name) => draft.set_party_start(&entry(name)),
            Target::Member { who, name } => draft.set_member_start(&who, &entry(name)),
            Target::Field { choice, option, field } => {
                let part = draft.scenario_part(&entry(field.clone()))?;
                let (choice, options) = draft.options_named(&choice, &option, &field)?;
                for option in options {
                    let fields = &mut draft.choices[choice].body[option].body;
                    replace(fields, &field, part.layer, part.clone());
                }
                Ok(())
            }
            Target::Unknown(head) => {
                let mut choices = draft.choices.values();
                let owner = choices.find(|choice| choice.body.contains_key(&head.folded));
                Err(self.not_a_path().help(owner.map_or(PATHS.to_owned(), |choice| {
                    format!("did you mean `{}.{}`?", choice.name.written(), self.path.written())
                })))
            }
        }
    }

    pub fn sets_length(&self, draft: &Draft) -> bool {
        matches!(Target::of(&self.path, draft), Target::Length)
    }

    /// Whether its path is like `members.guard.count`.
    pub fn sets_count(&self) -> bool {
        self.path.folded.starts_with("members.") && self.path.folded.ends_with(".count")
    }

    /// Whether the two have one path, or would have with a name in place of a `*`.
    pub fn overlaps(&self, other: &Override) -> bool {
        let covers = |wide: &str, path: &str| {
            wide.split_once(".*.").is_some_and(|(head, last)| {
                path.starts_with(&format!("{head}.")) && path.ends_with(&format!(".{last}"))
            })
        };
        let (own, other) = (&self.path.folded, &other.path.folded);
        own == other || covers(own, other) || covers(other, own)
    }

    fn apply_plain(&self, draft: &mut Draft) -> Result<()> {
        let entry = (self.path.clone(), self.value.clone());
        let (name, written) = (&self.path.folded, self.path.written());
        let part = draft.scenario_part(&entry);
        if self.sets_length(draft) {
            draft.singles.insert(name.clone(), part?);
        } else if let Some(param) = draft.params.get_mut(&key(&self.path, draft.scenario_layer)) {
            param.body.insert("value".into(), part?);
        } else if draft.party.contains_key(name) {
            return Err(self.not_a_path().help(format!("did you mean `party.{written}`?")));
        } else if draft.member.contains_key(name) {
            let first = draft.members.first().map_or("NAME", |(_, member)| member.name.written());
            return Err(self
                .not_a_path()
                .help(format!("did you mean `members.{first}.{written}`?")));
        } else {
            let error =
                unknown(&entry, "a param", public_names(&draft.params).chain(["days", "cycles"]));
            let is_a_slip = closest(written, public_names(&draft.params)).is_some();
            return Err(if is_a_slip { error } else { error.note(PATHS) });
        }
        Ok(())
    }

    fn not_a_path(&self) -> Error {
        self.path.complaint("is not something that can be set")
    }
}

const PATHS: &str = "a path is a param, `choice.option.field`, `party.value`, `members.name.value`, `days` or `cycles`";
