//! The kinds of rule that a designer starts from. Each is written so that it works as it stands.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::editor::Editor;
use crate::language::diagnostic::{Error, Result};
use crate::language::money::{Coin, Currency};
use crate::language::text::{fold, spelt, spoken};
use crate::model::address::{Address, keys_of, layers};
use crate::model::edit::gone;
use crate::model::mentions::mentions;
use crate::model::merge::draft::{ChoiceKind, Draft, Facets, Named, public};
use crate::model::prices::PRICE_WORDS;
use crate::model::read::document::Document;
use crate::model::settings::{draft_of, prose};

/// The names of fields that hold money, and are no price.
const INCOMES: [&str; 4] = ["wage", "wages", "pay", "income"];

#[derive(Clone, Deserialize, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum RuleKind {
    /// The price of the option that is picked.
    PayFor {
        choice: String,
        field: String,
    },
    Pay,
    /// With a field of the option that is picked, or else with a roll.
    Recover {
        amount: String,
    },
    Table,
    Mishap,
    Clock,
    Places {
        choice: String,
    },
}

/// A kind of rule that suits the game as it is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offered {
    label: String,
    kind: RuleKind,
}

/// Those that would use a field which nothing reads yet come first.
pub fn offered(draft: &Draft, currency: &Currency, unread: &[[String; 2]]) -> Vec<Offered> {
    let of_field = |[choice, field]: &[String; 2]| {
        let options = draft.choices.get(&fold(choice))?.body.values();
        let mut cells = options.filter_map(|it| it.body.get(&fold(field)));
        let is_price = PRICE_WORDS.contains(&field.as_str())
            || cells.any(|it| currency.is_named_in(it.body.node.at.text()))
                && !INCOMES.contains(&field.as_str());
        let words = format!("the {}'s {}", spoken(choice), spoken(field));
        Some(match is_price {
            true => (
                format!("Pay {words}"),
                RuleKind::PayFor { choice: choice.clone(), field: field.clone() },
            ),
            false => {
                (format!("Gain {words}"), RuleKind::Recover { amount: format!("{choice}.{field}") })
            }
        })
    };
    let usual = [
        ("Pay a price", RuleKind::Pay),
        ("Recover", RuleKind::Recover { amount: "d4".into() }),
        ("Roll on a table", RuleKind::Table),
        ("A chance of a mishap", RuleKind::Mishap),
        ("A clock", RuleKind::Clock),
    ];
    let open = draft
        .each_choice()
        .filter(|(key, _, kind)| *kind == ChoiceKind::Member && !draft.allowed.contains_key(*key));
    let limits = open.map(|(_, choice, _)| {
        let name = choice.name.written();
        let label = format!("Limited places for the {}", spoken(name));
        (label, RuleKind::Places { choice: name.into() })
    });
    let all = unread
        .iter()
        .filter_map(of_field)
        .chain(usual.map(|(label, kind)| (label.into(), kind)))
        .chain(limits);
    all.map(|(label, kind)| Offered { label, kind }).collect()
}

fn address(keys: &[&str]) -> Address {
    ["rules"].iter().chain(keys).map(|&key| key.into()).collect()
}

fn facet(value: &Named<Facets>, key: &str) -> String {
    prose(value.facet(key))
}

/// Whether less of a value is better, as with stress.
fn is_a_burden(draft: &Draft, value: &str) -> bool {
    let mut metrics = draft.metrics.values();
    metrics.any(|it| {
        let said = |key| prose(it.body.node.get(key));
        fold(&said("value")) == fold(value) && said("better") == "lower"
    })
}

fn money(draft: &Draft) -> impl Iterator<Item = &Named<Facets>> {
    public(&draft.party).chain(public(&draft.member)).filter(|it| facet(it, "unit") == "money")
}

/// The money that has something in it at the start.
pub fn purse(draft: &Draft) -> Option<String> {
    let full = money(draft).find(|it| !["", "0"].contains(&&*facet(it, "start")));
    full.or(money(draft).find(|it| it.name.folded == "purse")).map(|it| it.name.written().into())
}

/// The money that starts at nothing, and that the cost reports.
fn spending(document: &Document, draft: &Draft) -> Option<String> {
    let cost = draft.compare.get("cost").map(|it| fold(it.node.at.text()));
    let is_read_by_cost = |value: &&Named<Facets>| {
        let section = if draft.party.contains_key(&value.name.folded) { "party" } else { "member" };
        let found =
            mentions(&layers(document), draft, &address(&[section, value.name.written()]), "");
        found.iter().any(|it| {
            keys_of(&it.path).get(..2)
                == Some(&["metrics".into(), cost.clone().unwrap_or_default()])
        })
    };
    let mut empty = money(draft).filter(|it| Some(it.name.written()) != purse(draft).as_deref());
    empty.find(is_read_by_cost).map(|it| it.name.written().into())
}

impl Editor<'_> {
    pub fn new_rule(&mut self, section: &str, kind: &RuleKind) -> Result<()> {
        let document = self.document()?;
        let draft = draft_of(&document);
        let choice_named = |name: &str| {
            let index = draft.choices.get_index_of(&fold(name)).ok_or_else(gone)?;
            Ok::<_, Error>((&draft.choices[index].body, draft.choice_kinds[index]))
        };
        let (name, rule): (String, Value) = match kind {
            RuleKind::Pay => {
                let coin = draft.currency.values().next().map(|(name, _)| name.written());
                let amount =
                    coin.map_or("1".into(), |name| Coin { name: name.into(), worth: 1 }.label("1"));
                ("upkeep".into(), self.payment(&document, &draft, &amount)?.into())
            }
            RuleKind::PayFor { choice, field } => {
                let ((options, kind), price) = (choice_named(choice)?, format!("{choice}.{field}"));
                let payment = self.payment(&document, &draft, &price)?;
                let purse = purse(&draft_of(&self.document()?)).ok_or_else(gone)?;
                let free = options.values().find(|it| {
                    let cell = it.body.get(&fold(field));
                    ["", "0"].contains(&&*prose(cell.map(|it| &it.body.node)))
                });
                // Whoever cannot pay takes a free option, where there is one.
                let fallback = free.filter(|_| kind != ChoiceKind::Trait).map(|it| {
                    format!("{choice} = {} if {purse} < {price}", spelt(it.name.written()))
                });
                let steps = Value::from_iter(fallback.into_iter().chain([payment]));
                let rule = if kind == ChoiceKind::Party {
                    json!({ "for": "party", "do": steps })
                } else {
                    steps
                };
                (format!("pay_for_{choice}"), rule)
            }
            RuleKind::Recover { amount } => {
                let field = amount.split_once('.').map(|(_, field)| field);
                let is_income = field.is_some_and(|it| INCOMES.contains(&it));
                let namesake = field
                    .filter(|it| draft.member.contains_key(*it) || draft.party.contains_key(*it));
                let target = match (namesake, purse(&draft).filter(|_| is_income)) {
                    (Some(name), _) => name.into(),
                    (_, Some(purse)) => purse,
                    _ => self.health(&draft)?,
                };
                let sign =
                    if is_a_burden(&draft, &target) && namesake.is_none() { '-' } else { '+' };
                let name = if is_income { "earn" } else { "recover" };
                (name.into(), format!("{target} {sign}= {amount}").into())
            }
            RuleKind::Table => {
                let rows = json!({ "1-2 bad": null, "3-4 fair": null, "5-6 good": null });
                ("event".into(), json!({ "roll": "d6", "table": rows }))
            }
            RuleKind::Mishap => {
                let health = self.health(&draft)?;
                let sign = if is_a_burden(&draft, &health) { '+' } else { '-' };
                let harm = format!("{health} {sign}= d4");
                ("mishap".into(), json!({ "if": "chance(10%)", "do": harm }))
            }
            RuleKind::Clock => {
                let clock = self.declare("party", "clock", json!({ "min": 0 }))?;
                let strikes = json!({ "if": format!("{clock} >= 6"), "name": "strikes", "do": format!("{clock} = 0") });
                ("tick".into(), json!({ "for": "party", "do": [format!("{clock} += 1"), strikes] }))
            }
            RuleKind::Places { choice } => {
                let (options, kind) = choice_named(choice)?;
                if options.values().all(|it| !it.body.contains_key("places")) {
                    let last = options.values().next_back().ok_or_else(gone)?.name.written();
                    self.set(&address(&[kind.section(), choice, last, "places"]), &1.into())?;
                }
                let limit = format!("{choice}.places == 0 or taken({choice}) < {choice}.places");
                return self.set(&address(&["allowed", choice]), &limit.into());
            }
        };
        self.declare(section, &name, rule).map(drop)
    }

    /// Adds an entry to a section of the rules, and gives the name that it got.
    pub fn declare(&mut self, section: &str, name: &str, value: Value) -> Result<String> {
        self.add(&address(&[section]), name, None, Some(&value))
    }

    /// The statements that pay an amount. A game with no purse gets one.
    fn payment(&mut self, document: &Document, draft: &Draft, amount: &str) -> Result<String> {
        let usual = json!({ "start": 100, "min": 0, "unit": "money" });
        let purse = purse(draft).map_or_else(|| self.declare("party", "purse", usual), Ok)?;
        let counted = spending(document, draft).map(|spent| format!("; {spent} += {amount}"));
        Ok(format!("{purse} -= {amount}{}", counted.unwrap_or_default()))
    }

    /// A member's value that has a limit, or else any. A game with none gets one.
    fn health(&mut self, draft: &Draft) -> Result<String> {
        let own = || public(&draft.member).filter(|it| facet(it, "unit") != "money");
        match own().find(|it| it.body.contains_key("max")).or(own().next()) {
            Some(value) => Ok(value.name.written().into()),
            None => self.declare("member", "hp", json!({ "start": 5, "min": 0, "max": 20 })),
        }
    }
}
