//! Warnings about params, values and fields that nothing reads.

use rustc_hash::FxHashSet;

use crate::language::diagnostic::{MOST_SHOWN, Warning};
use crate::language::text::closest;
use crate::model::game::plan::{Plan, walk_all};
use crate::model::game::tree::{Expr, Kind, Piece};
use crate::model::game::{Game, Name};

pub fn warnings(game: &Game, plans: &[Plan], asked: &[Expr]) -> Vec<Warning> {
    let (mut params, mut values) = (FxHashSet::default(), FxHashSet::default());
    let mut fields = FxHashSet::default();
    let mut note = |piece: Piece| {
        let Piece::Expr(expr) = piece else { return };
        match expr.kind {
            Kind::Param(id) => _ = params.insert(id.0),
            Kind::Value(id) => _ = values.insert(id.0),
            Kind::Field { choice, field, .. } => _ = fields.insert((choice.0, field.0)),
            _ => {}
        }
    };
    walk_all(game, plans, &mut note);
    asked.iter().for_each(|expr| Piece::Expr(expr).walk(&mut note));
    let params =
        game.params.iter().zip(0..).map(|(it, id)| ("param", &it.name, params.contains(&id)));
    let values =
        game.values.iter().zip(0..).map(|(it, id)| ("value", &it.name, values.contains(&id)));
    let mut warnings = among(params.chain(values).collect());
    for (id, choice) in game.choices.iter().enumerate() {
        let entry = |(field, name)| ("field", name, fields.contains(&(id, field)));
        warnings.extend(among(choice.fields.iter().enumerate().map(entry).collect()));
    }
    warnings.truncate(MOST_SHOWN);
    warnings
}

/// Warns of each unread name in a group, with a hint from those that are read.
fn among(group: Vec<(&str, &Name, bool)>) -> Vec<Warning> {
    let warn = |&(noun, name, _): &(&str, &Name, bool)| {
        let read = group.iter().filter(|(_, _, is_read)| *is_read).map(|(_, name, _)| name.text());
        let advice = match closest(name.text(), read) {
            Some(near) => format!("did you mean `{near}`?"),
            None if noun == "value" => {
                "changing it is not reading it: use it in a condition or a metric, or remove it"
                    .to_owned()
            }
            None => "use it in a rule or a metric, or remove it".to_owned(),
        };
        name.error(format!("nothing reads the {noun} `{}`", name.text()))
            .help(advice)
            .into_warning()
    };
    group.iter().filter(|(_, _, is_read)| !is_read).take(MOST_SHOWN).map(warn).collect()
}
