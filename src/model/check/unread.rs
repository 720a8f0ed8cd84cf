//! Warnings about params, values and fields that nothing reads.

use rustc_hash::FxHashSet;

use crate::language::diagnostic::{MOST_SHOWN, Warning};
use crate::language::text::closest;
use crate::model::game::plan::{Plan, walk_all};
use crate::model::game::tree::{Expr, Kind, Piece};
use crate::model::game::{Game, Name};

#[derive(PartialEq, Eq, Hash)]
enum Readable {
    Param(usize),
    Value(usize),
    Field(usize, usize),
}

pub fn warnings(game: &Game, plans: &[Plan], asked: &[Expr]) -> Vec<Warning> {
    let mut read = FxHashSet::default();
    let mut note = |piece: Piece| {
        read.extend(match piece {
            Piece::Expr(Expr { kind: Kind::Param(id), .. }) => Some(Readable::Param(id.0)),
            Piece::Expr(Expr { kind: Kind::Value(id), .. }) => Some(Readable::Value(id.0)),
            Piece::Expr(Expr { kind: Kind::Field { choice, field, .. }, .. }) => {
                Some(Readable::Field(choice.0, field.0))
            }
            _ => None,
        });
    };
    walk_all(game, plans, &mut note);
    asked.iter().for_each(|expr| Piece::Expr(expr).walk(&mut note));
    let params = game
        .params
        .iter()
        .enumerate()
        .map(|(id, param)| ("param", &param.name, read.contains(&Readable::Param(id))));
    let values = game
        .values
        .iter()
        .enumerate()
        .map(|(id, value)| ("value", &value.name, read.contains(&Readable::Value(id))));
    let mut warnings = among(params.chain(values).collect());
    for (id, choice) in game.choices.iter().enumerate() {
        let fields = choice.fields.iter().enumerate();
        warnings.extend(among(
            fields
                .map(|(field, name)| ("field", name, read.contains(&Readable::Field(id, field))))
                .collect(),
        ));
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
        name.at
            .error(format!("nothing reads the {noun} `{}`", name.text()))
            .help(advice)
            .into_warning()
    };
    group.iter().filter(|(_, _, is_read)| !is_read).take(MOST_SHOWN).map(warn).collect()
}
