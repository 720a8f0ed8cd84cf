//! `set`, `--set` and `--vary`: changing one thing by its path.

use super::draft::{Draft, key, option_index, public_names, replace};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::closest;
use crate::model::read::node::{Content, KeyValue, Node, unknown};

#[derive(Clone, Debug)]
pub struct Override {
    pub path: Word,
    pub value: Node,
}

impl Override {
    /// Reads `PATH=VALUE` as given to `flag`.
    pub fn from_flag(flag: &str, text: &str) -> Result<Self> {
        let whole = Origin::loose(flag, text);
        let (path, value) = whole
            .split_once("=")
            .filter(|(_, value)| !value.text().is_empty())
            .ok_or_else(|| {
                whole
                    .error(format!("{flag} takes a path, `=` and a value"))
                    .help(format!("write it like `{flag} days=14`"))
            })?;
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
        let Some((head, rest)) = self.path.at.split_once(".") else {
            return self.apply_plain(draft);
        };
        let head = Word::new(head);
        let entry = |name: Origin| (Word::new(name), self.value.clone());
        // A member's name may hold dots, so the last one is the divider.
        let last_dot = rest.text().rfind('.');
        let inner = last_dot
            .map(|dot| (Word::new(rest.slice(0..dot)), rest.slice(dot + 1..rest.text().len())));
        let layer = draft.scenario_layer;
        match (head.folded.as_str(), inner) {
            ("party", None) => draft.set_party_start(&entry(rest)),
            ("members", Some((member, value))) if !draft.choices.contains_key("members") => {
                draft.set_member_start(&member, &entry(value))
            }
            (_, Some((option, field))) => {
                let field = entry(field);
                let part = draft.scenario_part(&field)?;
                let choice = draft.choices.get_index_of(&key(&head, layer));
                let choice = choice
                    .ok_or_else(|| head.at.not_found("a choice", public_names(&draft.choices)))?;
                let options = &mut draft.choices[choice].body;
                let mut known: Vec<&str> =
                    options.values().flat_map(|option| public_names(&option.body)).collect();
                known.sort();
                known.dedup();
                if !options.values().any(|option| option.body.contains_key(&key(&field.0, layer))) {
                    return Err(unknown(
                        &field,
                        &format!("a field of `{}`", head.written()),
                        known.into_iter(),
                    ));
                }
                let index =
                    option_index(options, |it| &it.name, &option, layer).ok_or_else(|| {
                        let what = format!("an option of `{}`", head.written());
                        option.at.not_found(&what, public_names(options))
                    })?;
                replace(&mut options[index].body, &field.0, layer, part);
                Ok(())
            }
            (_, None) => {
                let mut choices = draft.choices.values();
                let owner = choices.find(|choice| choice.body.contains_key(&head.folded));
                Err(self.not_a_path().help(owner.map_or(PATHS.to_owned(), |choice| {
                    format!("did you mean `{}.{}`?", choice.name.written(), self.path.written())
                })))
            }
        }
    }

    /// Whether its path is `days` or `cycles`. A param may be called `cycles`, and then is meant.
    pub fn sets_length(&self, draft: &Draft) -> bool {
        let name = &self.path.folded;
        name == "days" || (name == "cycles" && !draft.params.contains_key(name))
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
