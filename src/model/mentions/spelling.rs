//! Finds a thing's name in one text, and puts a new one in its place.

use std::ops::Range;

use super::roles::Role;
use super::{Kind, Thing};
use crate::language::money::{Coin, is_coin_char};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::{QUOTES, fold, is_name_char, loosely, spelt, spelt_loosely};
use crate::model::merge::draft::{Draft, option_index};

type Patch = (Range<usize>, String);

pub struct Renaming<'a> {
    pub thing: &'a Thing,
    pub new: &'a str,
    pub draft: &'a Draft,
}

impl Renaming<'_> {
    /// None if the text does not name the thing.
    pub fn of(&self, role: &Role, text: &str) -> Option<String> {
        let patches = match role {
            Role::Prose => Vec::new(),
            Role::Names(kind) => return self.whole(kind, text),
            Role::Path(above) if !above.is_empty() => {
                let path = Role::Path(String::new());
                let whole = self.of(&path, &format!("{above}.{text}"))?;
                let own = whole.get(self.of(&path, above).unwrap_or(above.clone()).len() + 1..)?;
                return (own != text || self.of(&path, above).is_none()).then(|| own.into());
            }
            Role::Code | Role::Intent | Role::Want if self.thing.kind == Kind::Coin => {
                self.in_amounts(text)
            }
            Role::Heading => {
                let name = tokens(text).into_iter().take(1).map(|it| (it, Kind::Name));
                self.in_parts(text, name, str::to_owned)
            }
            Role::Path(_) => self.in_parts(text, path_parts(text, 0..text.len()), str::to_owned),
            Role::Code => self.in_parts(text, self.code_parts(text), spelt),
            Role::Intent => self.in_parts(text, intent_parts(text, true), spelt_loosely),
            Role::Want => self.in_parts(text, intent_parts(text, false), spelt_loosely),
        };
        let put = |mut text: String, (bytes, new): &Patch| {
            text.replace_range(bytes.clone(), new);
            text
        };
        (!patches.is_empty()).then(|| patches.iter().rev().fold(text.to_owned(), put))
    }

    fn whole(&self, kind: &Kind, text: &str) -> Option<String> {
        let (old, text) = (self.thing.name.as_str(), text.trim());
        let is_it = match kind {
            _ if *kind != self.thing.kind => false,
            Kind::Option { choice } => {
                let own = self.option(choice, old);
                fold(text) == fold(old) || own.is_some() && own == self.option(choice, text)
            }
            // A `count` makes `guard 1`, `guard 2` and so on.
            Kind::Member
                if let Some(number) = loosely(text).strip_prefix(&(loosely(old) + "_"))
                    && number.parse::<usize>().is_ok()
                    && !self.draft.groups.contains_key(&fold(text)) =>
            {
                return Some(format!("{} {number}", self.new));
            }
            Kind::Member | Kind::Plan => loosely(text) == loosely(old),
            _ => fold(text) == fold(old),
        };
        is_it.then(|| self.new.into())
    }

    fn option(&self, choice: &str, name: &str) -> Option<usize> {
        let (options, name) = (&self.draft.choices.get(choice)?.body, Origin::loose("", name));
        option_index(options, |it| &it.name, &Word::new(name), self.draft.scenario_layer)
    }

    fn in_parts(
        &self,
        text: &str,
        parts: impl IntoIterator<Item = (Range<usize>, Kind)>,
        spell: fn(&str) -> String,
    ) -> Vec<Patch> {
        let patch = |(bytes, kind): (Range<usize>, Kind)| {
            let new = self.whole(&kind, unquoted(&text[bytes.clone()]))?;
            Some((bytes, spell(&new)))
        };
        parts.into_iter().filter_map(patch).collect()
    }

    fn code_parts(&self, text: &str) -> Vec<(Range<usize>, Kind)> {
        let all = tokens(text);
        let word = |index: usize| fold(&text[all[index].clone()]);
        let kind = |index: usize| {
            let before: Vec<String> = (index.saturating_sub(3)..index).map(word).collect();
            match before.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [.., choice, "."] => Kind::Field { choice: choice.into() },
                [choice, "=" | "!", "="] | [.., choice, "=" | "≠"]
                    if self.draft.choices.contains_key(choice) =>
                {
                    Kind::Option { choice: choice.into() }
                }
                _ => Kind::Name,
            }
        };
        (0..all.len()).map(|index| (all[index].clone(), kind(index))).collect()
    }

    /// A coin is one that touches a number or a roll, but for spaces.
    fn in_amounts(&self, text: &str) -> Vec<Patch> {
        let (old, digit) = (fold(&self.thing.name), |c: char| c.is_ascii_digit());
        let starts = text.char_indices().map(|(at, _)| at);
        let patch = |start: usize| {
            let (before, after) = (&text[..start], text[start..].trim_start_matches(is_coin_char));
            let end = text.len() - after.len();
            let is_a_die = old == "d" && after.starts_with(|c| digit(c) || c == '%' || c == '(');
            if before.ends_with(is_coin_char) || fold(&text[start..end]) != old || is_a_die {
                return None;
            }
            let label =
                |coin: &str, number: &str| Coin { name: coin.into(), worth: 1 }.label(number);
            if after.starts_with(digit) && !before.ends_with(digit) {
                let number = after.split(|c| !digit(c) && c != '.' && c != '_').next()?;
                let number = number.split("..").next()?;
                return Some((start..end + number.len(), label(self.new, number)));
            }
            let number = before.trim_end().rsplit(|c| !digit(c) && c != '.').next()?;
            let number = number.rsplit("..").next()?;
            let first = before.trim_end().len() - number.len();
            // An amount that was spaced in the usual way is spaced as is usual for its new coin.
            let is_usual =
                before.ends_with(digit) || text[first..end] == label(&text[start..end], number);
            match is_usual
                && !number.is_empty()
                && !text[..first].ends_with(|c| is_name_char(c) || c == ',')
            {
                true => Some((first..end, label(self.new, number))),
                false => (before.trim_end().ends_with(|c| digit(c) || c == ')' || c == '!'))
                    .then(|| (start..end, self.new.into())),
            }
        };
        starts.filter_map(patch).collect()
    }
}

fn unquoted(text: &str) -> &str {
    let inside =
        QUOTES.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    inside.unwrap_or(text)
}

/// Each name, quoted name and sign.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut all, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let inside = &rest[first.len_utf8()..];
        let after = match QUOTES.iter().find(|(open, _)| *open == first) {
            Some(&(_, close)) => inside.split_once(close).map_or(inside, |(_, after)| after),
            None if is_name_char(first) => inside.trim_start_matches(is_name_char),
            None => inside,
        };
        all.push(text.len() - rest.len()..text.len() - after.len());
        rest = after.trim_start();
    }
    all
}

/// The parts of `wage`, `party.purse`, `members.scout.hp`, `bed.inn` or `bed.inn.price`.
fn path_parts(text: &str, path: Range<usize>) -> Vec<(Range<usize>, Kind)> {
    let own = &text[path.clone()];
    let [Some(first), Some(last)] =
        [own.find('.'), own.rfind('.')].map(|it| Some(path.start + it?))
    else {
        return vec![(path, Kind::Name)];
    };
    let (head, choice) = (path.start..first, fold(&text[path.start..first]));
    let kinds = match choice.as_str() {
        "party" => return vec![(last + 1..path.end, Kind::Name)],
        "members" => [Kind::Member, Kind::Name],
        _ => [Kind::Option { choice: choice.clone() }, Kind::Field { choice: choice.clone() }],
    };
    let rest = match first == last || own.ends_with(['"', '\'', '”', '’']) {
        true => vec![first + 1..path.end; 1],
        false => vec![first + 1..last, last + 1..path.end],
    };
    let head = (choice != "members").then_some((head, Kind::Name));
    head.into_iter().chain(rest.into_iter().zip(kinds)).collect()
}

fn intent_parts(text: &str, has_plans: bool) -> Vec<(Range<usize>, Kind)> {
    let (all, mut parts, mut index) = (tokens(text), Vec::new(), 0);
    let word = |index: usize| all.get(index).map_or(String::new(), |it| fold(&text[it.clone()]));
    // From a token to the last before one of the `ends`, outside any brackets.
    let until = |first: usize, ends: &[&str]| {
        let mut depth = 0;
        let end = (first..all.len()).find(|&it| {
            let is_end = depth == 0 && ends.contains(&&*word(it));
            depth += i32::from(word(it) == "(") - i32::from(word(it) == ")");
            is_end
        });
        let end = end.filter(|&end| end > first)?;
        Some((all[first].start..all[end - 1].end, end))
    };
    while index < all.len() {
        let before = index.checked_sub(1).map(word).unwrap_or_default();
        index = match (&*word(index), &*word(index + 1)) {
            ("needed" | "dominant" | "real_choice", "(")
                if let Some((path, end)) = until(index + 2, &[")"]) =>
            {
                parts.extend(path_parts(text, path));
                end
            }
            ("frontier" | "best", "(") if let Some((plan, end)) = until(index + 2, &[")", ","]) => {
                parts.push((plan, Kind::Plan));
                end
            }
            ("[", _) if let Some((member, end)) = until(index + 1, &["]"]) => {
                parts.push((member, Kind::Member));
                end
            }
            (_, ".") if has_plans && before != "." && index + 2 < all.len() => {
                parts.extend([
                    (all[index].clone(), Kind::Plan),
                    (all[index + 2].clone(), Kind::Metric),
                ]);
                index + 3
            }
            _ => {
                parts.extend(
                    (!has_plans && before != ".").then(|| (all[index].clone(), Kind::Metric)),
                );
                index + 1
            }
        };
    }
    parts
}
