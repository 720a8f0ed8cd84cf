//! A rulebook described for those who will write scenarios for it.

use crate::answer::page::{Item, Page};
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
        page.add_table(
            heading,
            ["value", "starts at", "bounds", "meaning"],
            values.map(|it| value_row(game, it)),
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
        page.add_table(&heading, [noun, "option", "fields"], options);
    }
    let conditions = game
        .choices
        .iter()
        .filter_map(|choice| Some([choice.name.text(), choice.allowed.as_ref()?.at.text()]));
    page.add_table("What may be picked", ["choice", "an option is allowed when"], conditions);
    let whose = |per_member| if per_member { "each member" } else { "party" };
    let decks = game.decks.iter().map(|deck| {
        let cards: i32 = deck.counts.iter().sum();
        [deck.name.text(), whose(deck.per_member), &cards.to_string()].map(String::from)
    });
    page.add_table("Decks", ["deck", "of", "cards"], decks);
    let shown = game.shown.iter().map(|name| name.text().to_owned());
    page.add_brief("Shown to a plan when it decides", [Item::List(shown.collect())]);
    let stated =
        game.params.iter().filter(|param| param.assumed.is_none() && !param.name.is_private());
    let stated = stated.map(|param| [param.name.text(), param.definition.at.text(), &param.doc]);
    page.add_table("Params", ["param", "value", "meaning"], stated);
    page.add_brief("Assumed params", [premises::assumptions(game).into()]);
    for (heading, rules) in [
        ("Setup", &game.setup),
        ("Each adventure", &game.adventure),
        ("Rules, in order", &game.rules),
    ] {
        let rulings = rules.iter().map(|rule| [rule.name.text(), &rule.doc]);
        page.add_table(heading, ["rule", "ruling"], rulings);
    }
    let metrics = game.party_columns().map(|column| {
        let metric = game.metric_of(column);
        let better = if metric.lower_is_better { "lower" } else { "higher" };
        [metric.name.text(), whose(metric.per_member), metric.unit.name(), better, &metric.doc]
    });
    page.add_table("Metrics", ["metric", "of", "unit", "better", "meaning"], metrics);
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

fn value_row(game: &Game, value: &Value) -> [String; 4] {
    let bounds = match (value.min.as_ref().map(written), value.max.as_ref().map(written)) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("{min} up"),
        (None, Some(max)) => format!("up to {max}"),
        (None, None) => String::new(),
    };
    let starts = || value.starts.iter().map(written);
    let start = match starts().all(|start| start == written(&value.starts[0])) {
        true => written(&value.starts[0]).to_owned(),
        false => {
            let each = game.members.iter().zip(starts());
            Vec::from_iter(each.map(|(member, start)| format!("{} {start}", member.text())))
                .join(", ")
        }
    };
    [value.name.text(), &start, &bounds, &value.doc].map(String::from)
}

fn option_row(choice: &Choice, index: usize, option: &Alternative) -> [String; 3] {
    let fields = option
        .fields
        .iter()
        .map(|(field, expr)| format!("{}: {}", choice.fields[field.0].text(), expr.at.text()));
    let described: Vec<String> =
        fields.chain(Some(option.doc.clone()).filter(|doc| !doc.is_empty())).collect();
    [if index == 0 { choice.name.text() } else { "" }, option.name.text(), &described.join(", ")]
        .map(String::from)
}
