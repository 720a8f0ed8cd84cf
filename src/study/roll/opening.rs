//! The odds of an expression as play begins. It needs no rule, so a mistake in one hides no odds.

use super::measure::{is_condition, solve};
use crate::analysis::stats::distribution::Distribution;
use crate::answer::words::{number, percent};
use crate::language::diagnostic::Mistakes;
use crate::language::origin::Origin;
use crate::model::build;
use crate::model::build::names::Names;
use crate::model::build::scope::Scope;
use crate::model::check::structure::Checker;
use crate::model::game::tree::{Kind, Piece};
use crate::model::game::{Game, Unit};
use crate::model::merge::draft::{Draft, Layer};

pub struct Opening {
    names: Names,
    /// None if a value, a choice or a formula has a mistake.
    game: Option<Game>,
}

pub struct Opened {
    pub distribution: Distribution,
    /// Whose odds they are, if they would differ for another member or on another day.
    pub caveat: Option<String>,
    is_money: bool,
    is_condition: bool,
}

impl Opening {
    pub fn of(draft: &Draft) -> Self {
        let mut bare = draft.clone();
        for rules in [
            &mut bare.setup,
            &mut bare.adventure,
            &mut bare.rules,
            &mut bare.metrics,
            &mut bare.allowed,
        ] {
            rules.clear();
        }
        bare.procedures.clear();
        bare.compare.clear();
        bare.singles.retain(|key, _| !["until", "lost"].contains(&&**key));
        let mut mistakes = Mistakes::default();
        let names = build::names(&bare, &mut mistakes);
        let game = mistakes.finish().and_then(|()| build::game(&bare, &names)).ok();
        Opening { names, game }
    }

    /// None if it has a mistake, reads a `let`, or has too many results.
    pub fn odds(&self, text: &Origin, layer: Layer) -> Option<Opened> {
        let game = self.game.as_ref()?;
        let expr = Scope::new(&self.names, layer).expr_of(text).ok()?;
        let footprint = Checker::new(game).footprint(Piece::Expr(&expr)).ok()?;
        let (mut varies, mut is_money, mut has_fraction) = (false, false, false);
        game.walk_through_calls(vec![Piece::Expr(&expr)], &mut |piece| {
            let Piece::Expr(part) = piece else { return };
            let part =
                if let Kind::Param(id) = part.kind { &game.params[id.0].definition } else { part };
            varies |= matches!(
                part.kind,
                Kind::Value(_) | Kind::Field { .. } | Kind::Picked(_) | Kind::Taken(_) | Kind::Day
            );
            has_fraction |= matches!(part.kind, Kind::Fraction(_));
            is_money |= match part.kind {
                Kind::Value(id) => game.value(id).unit == Unit::Money,
                Kind::Number(_) => game.currency.is_named_in(part.at.text()),
                _ => false,
            };
        });
        let is_condition = is_condition(&expr);
        // Only where it is used says whether a fraction is rounded.
        if has_fraction && !is_condition && !is_money {
            return None;
        }
        let whom = footprint.needs_member.and(game.members.first());
        let whom = whom.map_or(String::new(), |member| format!(" for {}", member.text()));
        let caveat = varies.then(|| format!("at the start{whom}"));
        Some(Opened { distribution: solve(game, &expr).ok()?, caveat, is_money, is_condition })
    }

    /// Such as "55%", "£1 5p" or "2 to 12, and 7 on average". None if that would only repeat the text.
    pub fn echo(&self, text: &str, layer: Layer, is_money: bool) -> Option<String> {
        let opened = self.odds(&Origin::loose("what was typed", text), layer)?;
        let Distribution { mean, min, max, .. } = opened.distribution;
        let show = |it: f64| match is_money || opened.is_money {
            true => self.names.currency.show(it),
            false => number(it),
        };
        let figure = match (opened.is_condition, min == max) {
            (true, true) => if min == 0.0 { "not so" } else { "so" }.into(),
            (true, false) => format!("{} of the time", percent(mean)),
            (false, true) => show(min),
            (false, false) => {
                format!("{} to {}, and {} on average", show(min), show(max), show(mean))
            }
        };
        let said = opened.caveat.map_or(figure.clone(), |caveat| format!("{figure} {caveat}"));
        (said != text.trim()).then_some(said)
    }
}
