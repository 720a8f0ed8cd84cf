//! Swaps a row, a rule or an option with the next.

use super::editor::Editor;
use crate::language::diagnostic::{Error, Result};
use crate::language::text::fold;
use crate::model::address::{below, in_rules, keys_of, layers};
use crate::model::edit::{Change, PathSegment, gone};
use crate::model::merge::draft::Section;
use crate::model::read::tables::CHOICES;
use crate::model::settings::draft_of;

type Way<'a, Editor> = &'a dyn Fn(&mut Editor) -> Result<()>;

impl Editor<'_> {
    pub fn lower(&mut self, address: &[PathSegment]) -> Result<()> {
        let (Some(PathSegment::Key(name)), Some(mut wanted)) =
            (address.last(), self.order(address))
        else {
            return self.change_at(address, Change::Lower);
        };
        let place = wanted.iter().position(|it| fold(it) == fold(name)).ok_or_else(gone)?;
        let next = wanted.get(place + 1).ok_or_else(gone)?.clone();
        wanted.swap(place, place + 1);
        // The order may come from several rulebooks, so each way to change it is tried.
        let ways: [Way<Self>; 4] = [
            &|editor| editor.lower_where_declared(address),
            &|editor| editor.anchor(address, "after", &next),
            &|editor| editor.anchor(&below(&address[..address.len() - 1], &*next), "before", name),
            &|editor| editor.adopt().and_then(|()| editor.lower(address)),
        ];
        for way in ways {
            let before = (self.project.clone(), self.news.clone());
            if way(self).is_ok() && self.order(address).as_ref() == Some(&wanted) {
                return Ok(());
            }
            (self.project, self.news) = before;
        }
        Err(Error::new(format!("`{name}` cannot be moved from here"))
            .help("its place comes from several files: change it in the text"))
    }

    /// The names of its kind, as they stand once the rulebooks are merged.
    fn order(&self, address: &[PathSegment]) -> Option<Vec<String>> {
        fn names<T>(section: &Section<T>) -> Option<Vec<String>> {
            Some(section.values().map(|it| it.name.written().into()).collect())
        }
        let (keys, draft) = (keys_of(in_rules(address)?), draft_of(&self.document().ok()?));
        match keys.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["setup", _] => names(&draft.setup),
            ["adventure", _] => names(&draft.adventure),
            ["rules", _] => names(&draft.rules),
            ["party", _] => names(&draft.party),
            ["member", _] => names(&draft.member),
            ["params", _] => names(&draft.params),
            [section, choice, _] if CHOICES.contains(&section) => {
                names(&draft.choices.get(choice)?.body)
            }
            _ => None,
        }
    }

    fn lower_where_declared(&mut self, address: &[PathSegment]) -> Result<()> {
        let (inside, document) = (in_rules(address).ok_or_else(gone)?, self.document()?);
        let layers = layers(&document);
        let first = layers.iter().find(|it| it.find(&inside[..inside.len().min(2)]).is_some());
        let first = layers.iter().find(|it| it.find(inside).is_some()).or(first);
        let own = first.filter(|layer| !layer.is_built_in()).ok_or_else(gone)?;
        let location = self.spelt_out(own.location(inside), inside)?;
        self.change(&location, Change::Lower)
    }

    /// Gives a rule `before` or `after`.
    fn anchor(&mut self, rule: &[PathSegment], side: &str, other: &str) -> Result<()> {
        let keys = keys_of(rule);
        if !["setup", "adventure", "rules"].contains(&&*keys[1]) {
            return Err(gone());
        }

        self.set(&below(rule, side), &other.into())?;
        self.clear(&below(rule, if side == "after" { "before" } else { "after" }))
    }
}
