//! Builds a checked game from the merged rulebooks: parses every text, and resolves every name.

mod blocks;
mod definitions;
mod expressions;
mod faces;
mod functions;
pub mod idioms;
pub mod intents;
pub mod like;
mod metrics;
pub mod names;
pub mod rows;
pub mod scope;
mod tables;

use indexmap::IndexMap;

use crate::language::diagnostic::{Mistakes, Result, map_all};
use crate::language::fraction::Fraction;
use crate::language::money::{Coin, Currency, is_coin_char};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::{count, limits};
use crate::model::check::structure::Checker;
use crate::model::check::{ambiguity, constants, upkeep};
use crate::model::game::fractions::Fractions;
use crate::model::game::ids::{ChoiceId, FieldId, OptionId};
use crate::model::game::tree::{Block, Expr};
use crate::model::game::{Alternative, Choice, ChoiceKind, Game, Name, Param, Routine, Value};
use crate::model::merge::draft::{self, Draft, Facets, Layered, Named, Section};
use crate::model::read::node::{KeyValue, Node, stray};
pub use blocks::is_off;
use expressions::number;
use faces::literal;
use names::{Names, name_of};
use scope::Scope;

pub const DEFAULT_DAYS: u32 = 28;

/// The names alone, which plans and intents need even if some rule is wrong.
pub fn names(draft: &Draft, mistakes: &mut Mistakes) -> Names {
    let currency = mistakes.attempt(|| currency(draft)).unwrap_or_default();
    let mut names = Names::new(draft, currency, mistakes);
    names.symbols = faces::symbols(draft);
    let mut shown = IndexMap::new();
    let procedures = draft.procedures.values().map(|it| &it.body.part);
    let rules =
        [&draft.setup, &draft.adventure, &draft.rules].into_iter().flat_map(Section::values);
    for part in rules.map(|it| &it.body).chain(procedures) {
        Scope::new(&names, part.layer).gather_shown(&part.node, &mut shown);
    }
    Names { shown, ..names }
}

pub fn game(draft: &Draft, names: &Names) -> Result<Game> {
    let mut mistakes = Mistakes::default();
    let mut game = Builder { draft, names }.unchecked(&mut mistakes);
    mistakes.finish()?;
    Checker::new(&game).check_structure(&mut mistakes);
    mistakes.attempt(|| metrics::add(&mut game, draft, names));
    mistakes.finish()?;
    game.fractions = Fractions::of(&game);
    let mut budget = limits::NODES;
    for (index, param) in draft.params.values().enumerate() {
        game.params[index].value =
            constants::constant(&game, &game.params[index].definition, index, &mut budget)?;
        if let Some(range) = param.body.get("range") {
            game.params[index].range = mistakes.attempt(|| param_range(&game, names, range, index));
        }
    }
    ambiguity::check_game(&game, &mut mistakes);
    mistakes.finish()?;
    upkeep::check(&game, draft.rules.values().map(|rule| &rule.body.node), &mut mistakes);
    constants::check_tables(&game, &mut mistakes);
    constants::check_starts(&game, &[], &mut mistakes);
    mistakes.finish().map(|()| game)
}

struct Builder<'a> {
    draft: &'a Draft,
    names: &'a Names,
}

impl Builder<'_> {
    fn unchecked(&self, mistakes: &mut Mistakes) -> Game {
        let draft = self.draft;
        let [title, doc, day_name] = ["title", "doc", "day_name"]
            .map(|key| mistakes.attempt(|| prose(&draft.singles, key)).unwrap_or_default());
        let days = draft
            .single("days")
            .and_then(|it| mistakes.attempt(|| count::days(it.text("a number of days")?)));
        let cycles = draft
            .single("cycles")
            .and_then(|it| mistakes.attempt(|| count::cycles(it.text("a number of cycles")?)));
        let params = each(&draft.params, mistakes, |name, item| self.param(name, &item.body));
        let dice = each(&draft.dice, mistakes, |name, item| {
            faces::die(&name, &item.body.node, self.names)
        });
        let decks = each(&draft.decks, mistakes, |name, item| {
            faces::deck(name, &item.body.node, self.names)
        });
        let mut values =
            each(&draft.party, mistakes, |name, item| self.value(name, &item.body, false));
        values
            .extend(each(&draft.member, mistakes, |name, item| self.value(name, &item.body, true)));
        each(&draft.allowed, mistakes, |name, _| self.check_allowed(&name));
        Game {
            title,
            doc,
            day_name: if day_name.is_empty() { "day".into() } else { day_name },
            days: days.unwrap_or(DEFAULT_DAYS),
            cycles: cycles.unwrap_or(1),
            currency: self.names.currency.clone(),
            params,
            dice,
            decks,
            shown: names_of(&self.names.shown),
            symbols: self.names.symbols.iter().cloned().collect(),
            values,
            choices: (0..draft.choices.len())
                .filter_map(|index| mistakes.attempt(|| self.choice(index)))
                .collect(),
            formulas: each(&draft.formulas, mistakes, |name, item| {
                self.routine(name, &item.body, Scope::formula)
            }),
            procedures: each(&draft.procedures, mistakes, |name, item| {
                self.routine(name, &item.body, Scope::block)
            }),
            setup: each(&draft.setup, mistakes, |name, item| self.rule(name, item, false)),
            adventure: each(&draft.adventure, mistakes, |name, item| self.rule(name, item, false)),
            rules: each(&draft.rules, mistakes, |name, item| self.rule(name, item, true)),
            out: mistakes.attempt(|| self.condition("out")).flatten(),
            until: mistakes.attempt(|| self.condition("until")).flatten(),
            lost: mistakes.attempt(|| self.condition("lost")).flatten(),
            members: draft.members.iter().map(|(key, member)| name_of(key, member)).collect(),
            ..Game::default()
        }
    }

    fn expr(&self, part: &Layered) -> Result<Expr> {
        Scope::new(self.names, part.layer).expr_in(&part.node)
    }

    fn condition(&self, key: &str) -> Result<Option<Expr>> {
        let is_never =
            |node: &Node| node.is_null() || node.word("").is_ok_and(|word| word.folded == "never");
        let given = self.draft.singles.get(key).filter(|part| !is_never(&part.node));
        given.map(|part| self.expr(part)).transpose()
    }

    fn param(&self, name: Name, facets: &Facets) -> Result<Param> {
        let value = facets.get("value").ok_or_else(|| {
            name.error(format!("the param `{}` has no value", name.text()))
                .help("give it a number, or add `value:` under it")
        })?;
        let assumed = Some(prose(facets, "assumed")?)
            .filter(|why| !["", "false", "no"].contains(&why.as_str()));
        Ok(Param {
            name,
            definition: self.expr(value)?,
            value: Fraction::default(),
            doc: prose(facets, "doc")?,
            assumed,
            range: None,
        })
    }

    fn value(&self, name: Name, facets: &Facets, per_member: bool) -> Result<Value> {
        let optional = |key| facets.get(key).map(|part| self.expr(part)).transpose();
        let usual = optional("start")?.unwrap_or_else(|| number(0, &name.at));
        let start_of = |member: &Named<Facets>| {
            member.body.get(&name.key).map_or_else(|| Ok(usual.clone()), |own| self.expr(own))
        };
        let starts = if per_member {
            map_all(self.draft.members.values(), start_of)?
        } else {
            vec![usual.clone()]
        };
        let unit = metrics::unit(facets.get("unit").map(|unit| &unit.node))?;
        Ok(Value {
            per_member,
            starts,
            min: optional("min")?,
            max: optional("max")?,
            unit,
            doc: prose(facets, "doc")?,
            name,
        })
    }

    fn choice(&self, index: usize) -> Result<Choice> {
        let names = &self.names.choices[index];
        let option = |(key, option): (&String, &Named<Section<Layered>>)| {
            let given = option.body.iter().filter_map(|(key, field)| {
                Some((FieldId(names.fields.get_index_of(key)?), &field.body))
            });
            let fields = map_all(given, |(field, part)| Ok((field, self.expr(part)?)))?;
            let doc =
                option.body.get("doc").map_or(Ok(String::new()), |doc| doc.body.node.prose())?;
            Ok(Alternative { name: name_of(key, option), doc, fields })
        };
        let start = |member: &Named<Facets>| match member.body.get(&names.name.key) {
            Some(given) => Scope::new(self.names, given.layer)
                .option(ChoiceId(index), &given.node.word("an option")?),
            None => Ok(OptionId(0)),
        };
        Ok(Choice {
            name: names.name.clone(),
            kind: names.kind,
            starts: map_all(self.draft.members.values(), start)?,
            fields: names_of(&names.fields),
            options: map_all(&self.draft.choices[index].body, option)?,
            allowed: (self.draft.allowed.get(&names.name.key))
                .map(|condition| self.expr(&condition.body))
                .transpose()?,
        })
    }

    /// Checks that a key under `allowed` is a choice that plans pick.
    fn check_allowed(&self, name: &Name) -> Result<()> {
        let choices = self.names.choices.iter();
        match choices.clone().find(|choice| choice.name.key == name.key) {
            Some(choice) if choice.kind == ChoiceKind::Trait => Err(name
                .at
                .complaint("is a trait, which no plan picks")
                .help("`allowed` is for `choices` and `party_choices`")),
            Some(_) => Ok(()),
            None => {
                let picked = choices.filter(|choice| choice.kind != ChoiceKind::Trait);
                Err(name.at.not_found("a choice", picked.map(|choice| choice.name.text())))
            }
        }
    }

    fn routine<'s, T>(
        &'s self,
        name: Name,
        routine: &draft::Routine,
        body: fn(&mut Scope<'s>, &Node) -> Result<T>,
    ) -> Result<Routine<T>> {
        let mut scope = Scope::new(self.names, routine.part.layer);
        map_all(&routine.arguments, |argument| scope.add_local(argument))?;
        scope.arguments = routine.arguments.len();
        Ok(Routine {
            name,
            doc: routine.part.node.doc()?,
            body: body(&mut scope, &routine.part.node)?,
        })
    }

    fn rule(&self, name: Name, rule: &Named<Layered>, is_daily: bool) -> Result<Routine<Block>> {
        let mut scope = Scope::new(self.names, rule.body.layer);
        scope.is_daily = is_daily;
        let body = scope.rule(&rule.name, &rule.body.node)?;
        Ok(Routine { name, doc: rule.body.node.doc()?, body })
    }
}

fn each<T, U>(
    section: &Section<T>,
    mistakes: &mut Mistakes,
    build: impl Fn(Name, &Named<T>) -> Result<U>,
) -> Vec<U> {
    section
        .iter()
        .filter_map(|(key, item)| mistakes.attempt(|| build(name_of(key, item), item)))
        .collect()
}

fn names_of(words: &IndexMap<String, Word>) -> Vec<Name> {
    words.iter().map(|(key, word)| Name { key: key.clone(), at: word.at.clone() }).collect()
}

fn prose(facets: &Facets, key: &str) -> Result<String> {
    facets.get(key).map_or(Ok(String::new()), |part| part.node.prose())
}

fn currency(draft: &Draft) -> Result<Currency> {
    let mut coins: Vec<Coin> = Vec::new();
    map_all(draft.currency.values(), |(name, worth): &KeyValue| {
        if worth.is_null() {
            return Err(stray(name));
        }
        if name.folded.is_empty() || !name.written().chars().all(is_coin_char) {
            return Err(name
                .complaint("cannot be a coin")
                .help("a coin is letters or a sign such as `£`, with no digits or spaces"));
        }
        let amount = literal(worth, &Currency::new(coins.clone()))?;
        if amount < 1 {
            let error = worth.error("a coin must be worth at least 1");
            return Err(error.help("give each coin's worth in the smallest coin"));
        } else if coins.len() == limits::NESTING {
            let error = name.error("this is past the limit of 64 coins");
            return Err(error.help("keep the coins that prices use"));
        }
        coins.push(Coin { name: name.written().into(), worth: amount });
        Ok(())
    })?;
    Ok(Currency::new(coins))
}

fn param_range(
    game: &Game,
    names: &Names,
    range: &Layered,
    params: usize,
) -> Result<[(String, Fraction); 2]> {
    let ends: Option<(Origin, Origin)> = match range.node.items() {
        [low, high] => Some((low.text("a number")?.clone(), high.text("a number")?.clone())),
        _ => ["..", "–", " to "]
            .into_iter()
            .find_map(|separator| range.node.at.split_once(separator)),
    };
    let (low, high) = ends.ok_or_else(|| {
        range.node.error("a range needs two ends").help("write it as `low..high`, such as `0..25`")
    })?;
    let mut budget = limits::NODES / 100;
    let mut end = |text: &Origin| -> Result<(String, Fraction)> {
        let expr = Scope::new(names, range.layer).expr_of(text)?;
        Ok((text.text().to_owned(), constants::constant(game, &expr, params, &mut budget)?))
    };
    let scope = Scope::new(names, range.layer);
    let texts = idioms::with_one_unit(&scope, &[low, high], 2, &|ends| ends.join(".."))?;
    let ends = [end(&texts[0])?, end(&texts[1])?];
    if ends[0].1 > ends[1].1 {
        return Err(range.node.error("this range runs backwards").help("put the lower end first"));
    }
    Ok(ends)
}
