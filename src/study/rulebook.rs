//! A rulebook described for those who will write scenarios for it.

use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::premises;
use crate::answer::words::column_name;
use crate::model::game::tree::{Expr, Kind};
use crate::model::game::{Alternative, Choice, ChoiceKind, Game, Value};

pub fn page(name: &str, game: &Game) -> Page {
    let title =
        if game.title.is_empty() { name.to_owned() } else { format!("{name}: {}", game.title) };
    let mut page = Page { title, finding: vec![game.doc.clone()], ..Page::default() };
    let coins: Vec<String> = game
        .currency
        .coins()
        .iter()
        .rev()
        .map(|coin| format!("{} = {}", coin.name, coin.worth))
        .collect();
    page.add_brief("Coins", (!coins.is_empty()).then(|| Item::Text(coins.join(", "))));
    for (heading, per_member) in [("Values of the party", false), ("Values of each member", true)] {
        let values = game
            .values
            .iter()
            .filter(|value| value.per_member == per_member && !value.name.is_private());
        page.add_brief(
            heading,
            [Table::new(["value", "starts at", "bounds", "meaning"], values.map(value_row)).into()],
        );
    }
    for (kind, heading, noun) in [
        (ChoiceKind::Trait, "Traits", "trait"),
        (ChoiceKind::Member, "Choices", "choice"),
        (ChoiceKind::Party, "Choices of the party", "choice"),
    ] {
        let options = game.choices.iter().filter(|it| it.kind == kind).flat_map(|choice| {
            choice
                .options
                .iter()
                .enumerate()
                .map(move |(index, option)| option_row(choice, index, option))
        });
        let heading = format!("{heading} (the first option of each is its default)");
        page.add_brief(&heading, [Table::new([noun, "option", "fields"], options).into()]);
    }
    let decks = game.decks.iter().map(|deck| {
        let (cards, whose) = (
            deck.counts.iter().sum::<i32>(),
            if deck.per_member { "each member" } else { "party" },
        );
        vec![deck.name.text().into(), whose.into(), cards.to_string().into()]
    });
    page.add_brief("Decks", [Table::new(["deck", "of", "cards"], decks).into()]);
    let shown = game.shown.iter().map(|name| name.text().to_owned());
    page.add_brief("Shown to a plan when it decides", [Item::List(shown.collect())]);
    let stated =
        game.params.iter().filter(|param| param.assumed.is_none() && !param.name.is_private());
    let stated = stated.map(|param| {
        vec![param.name.text().into(), param.definition.at.text().into(), param.doc.as_str().into()]
    });
    page.add_brief("Params", [Table::new(["param", "value", "meaning"], stated).into()]);
    page.add_brief("Assumed params", [premises::assumptions(game).into()]);
    for (heading, rules) in [
        ("Setup", &game.setup),
        ("Each adventure", &game.adventure),
        ("Rules, in order", &game.rules),
    ] {
        page.add_brief(
            heading,
            [Table::new(
                ["rule", "ruling"],
                rules.iter().map(|rule| vec![rule.name.text().into(), rule.doc.as_str().into()]),
            )
            .into()],
        );
    }
    let metrics = game.party_columns().map(|column| {
        let metric = game.metric_of(column);
        let (whose, better) = (
            if metric.per_member { "each member" } else { "party" },
            if metric.lower_is_better { "lower" } else { "higher" },
        );
        [metric.name.text(), whose, metric.unit.name(), better, &metric.doc]
            .map(TableCell::from)
            .into()
    });
    page.add_brief(
        "Metrics",
        [Table::new(["metric", "of", "unit", "better", "meaning"], metrics).into()],
    );
    let conditions = [
        ("A member is out when", &game.out),
        ("The party is lost when", &game.lost),
        ("Downtime is over when", &game.until),
    ];
    let mut ending: Vec<String> = conditions
        .iter()
        .filter_map(|(lead, condition)| Some(format!("{lead}: {}", condition.as_ref()?.at.text())))
        .collect();
    ending.extend(game.compare.map(|it| {
        format!(
            "Plans are compared on cost {} and effect {}",
            column_name(game, it.cost),
            column_name(game, it.effect)
        )
    }));
    page.add_brief("The end", [Item::List(ending)]);
    page
}

fn written(expr: &Expr) -> &str {
    if matches!(expr.kind, Kind::Number(0)) && expr.at.text() != "false" {
        "0"
    } else {
        expr.at.text()
    }
}

fn value_row(value: &Value) -> Vec<TableCell> {
    let bounds = match (value.min.as_ref().map(written), value.max.as_ref().map(written)) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("{min} up"),
        (None, Some(max)) => format!("up to {max}"),
        (None, None) => String::new(),
    };
    [value.name.text(), written(&value.starts[0]), &bounds, &value.doc].map(TableCell::from).into()
}

fn option_row(choice: &Choice, index: usize, option: &Alternative) -> Vec<TableCell> {
    let fields = option
        .fields
        .iter()
        .map(|(field, expr)| format!("{}: {}", choice.fields[field.0].text(), expr.at.text()));
    let described: Vec<String> =
        fields.chain(Some(option.doc.clone()).filter(|doc| !doc.is_empty())).collect();
    [if index == 0 { choice.name.text() } else { "" }, option.name.text(), &described.join(", ")]
        .map(TableCell::from)
        .into()
}
