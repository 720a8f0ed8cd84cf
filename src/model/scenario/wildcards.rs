//! `*`, which stands for each option or plan: in an intent, or in a path.

use indexmap::IndexMap;

use super::{Intent, Scenario};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::{fold, is_name_char, spelt};
use crate::model::build::intents::{self, Subjects};
use crate::model::build::scope::Scope;
use crate::model::game::Game;
use crate::model::game::ids::{ChoiceId, ColumnId, Offer, OptionId, PlanId};
use crate::model::merge::overrides::Target;

/// One `*` of an intent.
struct Star {
    byte: usize,
    /// The name before its dot. None if it stands for each plan.
    choice: Option<Word>,
}

impl Scenario {
    /// Reads an intent: once for each plan or option that a `*` in it stands for.
    pub fn intents_of(&self, text: &Origin) -> Result<Vec<Intent>> {
        self.read_each(text, Scenario::intent)
    }

    pub(super) fn read_each(
        &self,
        text: &Origin,
        read: fn(&Scenario, &Origin) -> Result<Intent>,
    ) -> Result<Vec<Intent>> {
        // A mistake that is there whatever `*` stands for is shown, and mended, in the text as written.
        let as_written = |error: Error| match intents::claim(text, &WithStars(self)) {
            Err(own) if own.headline() == error.headline() => own,
            _ => error,
        };
        self.expanded(text)?.iter().map(|one| read(self, one).map_err(as_written)).collect()
    }

    fn expanded(&self, text: &Origin) -> Result<Vec<Origin>> {
        let stars = stars_in(text);
        if stars.is_empty() {
            return Ok(vec![text.clone()]);
        }
        // Two stars over the plans, or over one choice, move together.
        let (mut names, mut lists) = (IndexMap::new(), Vec::new());
        for star in &stars {
            let subject = star.choice.as_ref().map(|choice| &choice.folded);
            lists.push(names.insert_full(subject, self.names_for(star)?).0);
        }
        let count = names.values().fold(1, |count, list| list.len().saturating_mul(count));
        if count > limits::EXPANSIONS {
            let error = text.error("this stands for more than the limit of 1,000 intents");
            return Err(error.help("give each `*` an intent of its own"));
        }
        let one = |number: usize| {
            let mut own = text.text().to_owned();
            for (star, &list) in stars.iter().zip(&lists).rev() {
                let stride: usize = names.values().skip(list + 1).map(Vec::len).product();
                let name = &names[list][number / stride % names[list].len()];
                own.replace_range(star.byte..=star.byte, name);
            }
            text.expanded(&own)
        };
        Ok((0..count).map(one).collect())
    }

    /// What a star stands for, as an intent must spell each.
    fn names_for(&self, star: &Star) -> Result<Vec<String>> {
        let Some(name) = &star.choice else {
            let spelling = |name: &Word| match name.folded.as_str() {
                "not" => format!("\"{}\"", name.written()),
                _ => spelt(name.written()),
            };
            return Ok(self.plans.iter().map(|plan| spelling(&plan.name)).collect());
        };
        let choice = self.scope().choice(name).ok_or_else(|| {
            let known = self.game.choices.iter().map(|choice| choice.name.text());
            name.at.not_found("a choice", known).note(
                "`*` stands for each option of one choice, as in `needed(bed.*)`, or for each plan, as in `*.days < 9`",
            )
        })?;
        let options = &self.game.choices[choice.0].options;
        let allowed = self.search.allowed(&self.game, choice).into_iter();
        let public = allowed.map(|it| &options[it.option.0].name).filter(|it| !it.is_private());
        let names: Vec<String> = public.map(|option| spelt(option.text())).collect();
        if names.is_empty() {
            let error =
                name.complaint("has no option that players may pick, so `*` matches nothing");
            return Err(error.help(
                "change `choices`, `forbid` or `allow` under `search`, or remove the intent",
            ));
        }
        Ok(names)
    }

    /// Each path that `choice.*.field` stands for. Any other path stands for itself.
    pub fn paths_of(&self, path: &Word) -> Result<Vec<Word>> {
        let draft = self.draft();
        let (choice, option, field) = match Target::of(path, &draft) {
            Target::Field { choice, option, field } if option.folded == "*" => {
                (choice, option, field)
            }
            _ => return Ok(vec![path.clone()]),
        };
        let (index, options) = draft.options_named(&choice, &option, &field)?;
        let single = |option: usize| {
            let name = draft.choices[index].body[option].name.written();
            Word::new(path.at.expanded(&format!("{}.{name}.{}", choice.written(), field.written())))
        };
        Ok(options.into_iter().map(single).collect())
    }
}

/// The stars that are neither signs for multiplying nor parts of a name.
fn stars_in(text: &Origin) -> Vec<Star> {
    let (mut cursor, mut stars) = (Cursor::new(text), Vec::new());
    loop {
        cursor.skip_lines();
        let (byte, rest) = (cursor.position, cursor.rest());
        let before = &text.text()[..byte];
        if rest.is_empty() {
            return stars;
        } else if !before.ends_with(is_name_char) && cursor.quoted().is_some() {
            continue;
        }
        cursor.advance();
        let Some(after) = rest.strip_prefix('*') else { continue };
        let last_word = |end: &str| end.trim_end_matches(is_name_char).len()..end.len();
        let is_ranked = before.trim_end().strip_suffix('(').is_some_and(|call| {
            ["frontier", "best"].contains(&fold(&call[last_word(call)]).as_str())
        });
        // `2 *.5` is a product.
        let has_metric =
            after.strip_prefix('.').is_some_and(|it| !it.starts_with(|c: char| c.is_ascii_digit()));
        if let Some(choice) = before.trim_end().strip_suffix('.') {
            stars.push(Star { byte, choice: Some(Word::new(text.slice(last_word(choice)))) });
        } else if has_metric || is_ranked && after.trim_start().starts_with([',', ')']) {
            stars.push(Star { byte, choice: None });
        }
    }
}

/// A scenario in which `*` passes for a plan or an option. It serves only to find mistakes.
struct WithStars<'a>(&'a Scenario);

impl Subjects for WithStars<'_> {
    fn game(&self) -> &Game {
        &self.0.game
    }

    fn scope(&self) -> Scope<'_> {
        self.0.scope()
    }

    fn plan(&self, name: &Word) -> Result<PlanId> {
        if name.folded == "*" { Ok(PlanId(0)) } else { self.0.plan(name) }
    }

    fn offer(&self, path: &Word) -> Result<Offer> {
        let any = Offer { choice: ChoiceId(0), option: OptionId(0) };
        if path.folded.ends_with(".*") { Ok(any) } else { self.0.offer(path) }
    }

    fn column(&self, metric: &Word, member: Option<&Word>) -> Result<ColumnId> {
        self.0.column(metric, member)
    }
}
