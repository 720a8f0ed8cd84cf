//! A game as its book would print it: price lists, roll tables, and each rule as a sentence.

use indexmap::IndexMap;

use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::rules::Wording;
use crate::answer::words::{capitalised, percent, rates};
use crate::language::span::{results_and_label, table_key};
use crate::language::syntax::Word;
use crate::language::text::{fold, listing, spoken};
use crate::model::build::is_off;
use crate::model::game::tree::{Expr, Kind};
use crate::model::game::{Choice, ChoiceKind, Game, Name};
use crate::model::merge::draft::{Draft, Layered, Named, Section};
use crate::model::read::node::{KeyValue, Node};
use crate::model::scenario::Scenario;
use crate::model::settings::prose;

const NOTHING: &str = "—";

pub fn page(scenario: &Scenario) -> Page {
    let (game, draft) = (&scenario.game, &scenario.draft());
    let title = if game.title.is_empty() { &scenario.title } else { &game.title };
    let finding = Vec::from_iter(Some(game.doc.clone()).filter(|doc| !doc.is_empty()));
    let mut book =
        Book { scenario, draft, page: Page { title: title.clone(), finding, ..Page::default() } };
    let rates = Some(rates(&game.currency)).filter(|rates| !rates.is_empty());
    book.page.add_brief("Coins", rates.map(|rates| Item::Text(listing(&rates) + ".")));
    game.choices.iter().filter(|it| !it.name.is_private()).for_each(|it| book.add_choice(it));
    book.add_prices();
    let each_day = format!("Each {}", game.day_name);
    for (heading, rules) in [
        ("At the start", &draft.setup),
        ("Each adventure", &draft.adventure),
        (&each_day, &draft.rules),
    ] {
        book.add_rules(heading, rules);
    }
    book.add_terms();
    book.add_ending();
    book.page
}

fn heading(name: &str) -> String {
    capitalised(&spoken(name))
}

struct Book<'a> {
    scenario: &'a Scenario,
    draft: &'a Draft,
    page: Page,
}

impl<'a> Book<'a> {
    fn wording(&self, part: &Layered) -> Wording<'a> {
        Wording::new(self.draft, &self.scenario.names, part.layer)
    }

    fn add_choice(&mut self, choice: &Choice) {
        let (game, own) = (&self.scenario.game, &self.draft.choices[&choice.name.key].body);
        let options =
            || choice.options.iter().zip(own.values()).filter(|it| !it.0.name.is_private());
        let fields = || choice.fields.iter().enumerate().filter(|(_, it)| !it.is_private());
        let has_notes = options().any(|(option, _)| !option.doc.is_empty());
        let rows = options().map(|(option, written)| {
            let cell = |(index, field): (usize, &Name)| {
                let expr = option.fields.iter().find(|(id, _)| id.0 == index).map(|it| &it.1);
                match expr.zip(written.body.get(&field.key)) {
                    None => NOTHING.into(),
                    Some((expr, part)) => printed(game, expr)
                        .unwrap_or_else(|| self.wording(&part.body).amount_in(&part.body.node)),
                }
            };
            let cells = [heading(option.name.text())].into_iter().chain(fields().map(cell));
            cells.chain(has_notes.then(|| option.doc.clone())).map(TableCell::from).collect()
        });
        let header =
            [&choice.name].into_iter().chain(fields().map(|it| it.1)).map(|it| heading(it.text()));
        let table = Table::new(header.chain(has_notes.then(|| "Notes".into())), rows);
        let picks = match choice.kind {
            ChoiceKind::Member => format!("Each member picks one each {}.", game.day_name),
            ChoiceKind::Party => format!("The party picks one each {}.", game.day_name),
            ChoiceKind::Trait => "Each member has one.".into(),
        };
        let limit = self.draft.allowed.get(&choice.name.key).map(|allowed| {
            format!(
                " One may be picked only if {}.",
                self.wording(&allowed.body).condition_in(&allowed.body.node)
            )
        });
        self.page.add_brief(
            &heading(choice.name.text()),
            [Item::Text(picks + &limit.unwrap_or_default()), table.into()],
        );
    }

    /// The amounts of money that are in no list.
    fn add_prices(&mut self) {
        let game = &self.scenario.game;
        let params = game.params.iter().filter(|it| !it.name.is_private());
        let prices = params.filter(|it| game.currency.is_named_in(it.definition.at.text()));
        let rows = prices
            .map(|it| [heading(it.name.text()), it.definition.at.text().into(), it.doc.clone()]);
        self.page.add_table("Other amounts", ["What", "Amount", "Notes"], rows);
    }

    fn add_rules(&mut self, title: &str, rules: &Section<Layered>) {
        let rules = || rules.values().filter(|rule| !is_off(&rule.body.node).unwrap_or(false));
        let sentence = |rule: &Named<Layered>| {
            let words = Wording::of_rule(self.draft, &self.scenario.names, &rule.body);
            format!(
                "{}. {words} {}",
                heading(rule.name.written()),
                prose(rule.body.node.get("doc"))
            )
            .trim_end()
            .into()
        };
        self.page.add_brief(title, [Item::List(rules().map(sentence).collect())]);
        rules().for_each(|rule| self.add_tables(rule.name.written(), &rule.body, false));
    }

    /// What the names of formulas and procedures stand for.
    fn add_terms(&mut self) {
        let (formulas, procedures) = (self.draft.formulas.values(), self.draft.procedures.values());
        let all = formulas.map(|it| (it, true)).chain(procedures.map(|it| (it, false)));
        let mut lines = Vec::new();
        for (routine, is_formula) in all.clone() {
            let (part, wording) = (&routine.body.part, self.wording(&routine.body.part));
            let arguments =
                Vec::from_iter(routine.body.arguments.iter().map(|it| spoken(it.written())));
            let given = if arguments.is_empty() {
                String::new()
            } else {
                format!(" ({})", listing(&arguments))
            };
            let meaning = match is_formula {
                true if part.node.is_map() => "see its table".into(),
                true => wording.amount_in(&part.node),
                false => wording.block(&part.node),
            };
            lines.push(format!("{}{given}: {meaning}.", heading(routine.name.written())));
        }
        self.page.add_brief("Terms", [Item::List(lines)]);
        all.for_each(|(it, is_formula)| {
            self.add_tables(it.name.written(), &it.body.part, is_formula)
        });
    }

    fn add_ending(&mut self) {
        let leads = [
            ("out", "A member is out when"),
            ("lost", "The party is lost when"),
            ("until", "Downtime is over when"),
        ];
        let lines = leads.into_iter().filter_map(|(key, lead)| {
            let part = self
                .draft
                .singles
                .get(key)
                .filter(|it| !["", "never"].contains(&&*prose(Some(&it.node))))?;
            Some(format!("{lead} {}.", self.wording(part).condition_in(&part.node)))
        });
        self.page.add_brief("The end", [Item::List(lines.collect())]);
    }

    /// Every table that lies in a rule or a formula.
    fn add_tables(&mut self, name: &str, part: &Layered, is_formula: bool) {
        fn holders<'n>(node: &'n Node, found: &mut Vec<&'n Node>) {
            found.extend(node.given("table").map(|_| node));
            node.children(&[]).for_each(|inner| holders(inner, found));
        }
        let (mut found, wording) = (Vec::new(), self.wording(part));
        holders(&part.node, &mut found);
        let result = |node: &Node| match is_formula {
            true if node.is_map() => "See its table.".into(),
            true => wording.amount_in(node),
            false if node.is_null() => String::new(),
            false => capitalised(&wording.block(node)) + ".",
        };
        for (block, number) in found.iter().zip(1..) {
            let title = if found.len() > 1 {
                format!("{} table {number}", heading(name))
            } else {
                format!("{} table", heading(name))
            };
            self.page.add_brief(&title, [table(block, &wording, &result).into()]);
        }
    }
}

/// A field as a price list shows it, if it is a constant or plain dice.
fn printed(game: &Game, expr: &Expr) -> Option<String> {
    match (&expr.kind, fold(expr.at.text()).as_str()) {
        (Kind::Param(id), _) => printed(game, &game.params[id.0].definition),
        (_, "true") => Some("yes".into()),
        (Kind::Number(0), _) => Some(NOTHING.into()),
        (Kind::Number(_) | Kind::Fraction(_), _) => Some(expr.at.text().into()),
        _ => None,
    }
}

fn results(key: &Word) -> String {
    let spans = table_key(&key.at).unwrap_or_default();
    let printed: Vec<String> = spans.into_iter().map(|span| span.printed()).collect();
    if printed.is_empty() { "Any other".into() } else { printed.join(", ") }
}

fn table(block: &Node, wording: &Wording, result: &dyn Fn(&Node) -> String) -> Table {
    let rows = block.get("table").unwrap_or(block);
    let outcome = |label: &str, node: Option<&Node>| {
        let label = capitalised(label.trim_start_matches('(').trim_end_matches(')'));
        match (label.as_str(), node.map(result).unwrap_or_default()) {
            ("", words) if words.is_empty() => "Nothing happens.".into(),
            ("", words) => words,
            (label, words) => format!("{label}. {words}").trim_end().into(),
        }
    };
    let sorted = |node: &'_ Node| {
        let mut all = node.pairs().to_vec();
        all.sort_by_key(|(key, _)| {
            table_key(&key.at).ok().and_then(|it| Some(it.first()?.low)).unwrap_or(i32::MAX)
        });
        all
    };
    if let (Some(down), Some(across)) = (block.get("rows"), block.get("columns")) {
        let mut columns = IndexMap::new();
        for (own, _) in rows.pairs().iter().flat_map(|(_, row)| sorted(row)) {
            columns.entry(own.folded.clone()).or_insert(results(&own));
        }
        let line = |(own, row): &KeyValue| {
            let cells = columns.keys().map(|column| row.get(column).map_or(NOTHING.into(), result));
            [results(own)].into_iter().chain(cells).map(TableCell::from).collect()
        };
        let corner =
            format!("{}, by {}", capitalised(&wording.amount_in(down)), wording.amount_in(across));
        return Table::new(
            [corner].into_iter().chain(columns.values().cloned()),
            sorted(rows).iter().map(line),
        );
    } else if let Some(roll) = block.get("roll") {
        let line = |(own, node): &KeyValue| {
            vec![
                results(own).into(),
                outcome(results_and_label(own.written()).1, Some(node)).into(),
            ]
        };
        return Table::new(
            [wording.amount_in(roll), "Result".into()],
            sorted(rows).iter().map(line),
        );
    }
    let weight = |row: &Node| prose(row.get("weight"));
    let total: f64 = rows.items().iter().filter_map(|row| weight(row).parse::<f64>().ok()).sum();
    let line = |row: &Node| {
        let chance = weight(row).parse::<f64>().map_or(weight(row), |it| percent(it / total));
        vec![
            chance.into(),
            outcome(&prose(row.get("label")), row.get("do").or(row.get("value"))).into(),
        ]
    };
    Table::new(["Chance", "Result"], rows.items().iter().map(line))
}
