//! Turns a failure of the rules in play, such as a division by zero, into an error for the user.

use crate::compile::program::Phase;
use crate::engine::Failure;
use crate::language::diagnostic::Error;
use crate::language::text::grouped;
use crate::model::game::Game;
use crate::model::game::plan::Plan;

fn section_name(game: &Game, phase: Phase) -> String {
    match phase {
        Phase::Start(value) => format!("the start of `{}`", game.value(value).name.text()),
        Phase::Setup(rule) => format!("the setup rule `{}`", game.setup[rule.0].name.text()),
        Phase::Adventure(rule) => {
            format!("the adventure's rule `{}`", game.adventure[rule.0].name.text())
        }
        Phase::Rule(rule) => format!("the rule `{}`", game.rules[rule.0].name.text()),
        Phase::Metric(metric) => format!("the metric `{}`", game.metrics[metric].name.text()),
        Phase::Traits => "the traits".to_owned(),
        Phase::Plan => "the plan's condition".to_owned(),
        Phase::Lost => "`lost`".to_owned(),
        Phase::Until => "`until`".to_owned(),
    }
}

/// Names the rule, and says what went wrong in it.
pub fn fault(game: &Game, failure: &Failure) -> Error {
    let (message, _) = failure.explain();
    failure.site.as_ref().map_or_else(
        || Error::new(&message),
        |site| site.at.error(format!("in {}, {message}", section_name(game, site.phase))),
    )
}

/// Names the rule, the day and the trajectory.
pub fn failed(plan: &Plan, failure: &Failure) -> Error {
    let (game, name) = (&plan.game, plan.name.written());
    let (error, (_, advice)) = (fault(game, failure), failure.explain());
    let member = failure
        .site
        .as_ref()
        .and_then(|site| site.member)
        .map_or(String::new(), |member| format!(" for {},", game.member_name(Some(member))));
    let when = format!("it happens{member} on {}", game.name_of(failure.when));
    match failure.trajectory.map(|index| index + 1) {
        Some(run) => error
            .note(format!("{when} of run {}, in the plan `{name}`", grouped(run)))
            .help(advice)
            .note(format!("to watch it, use `respite trace` with `--plan \"{name}\" --run {run}`")),
        None => error.note(format!("{when}, in the plan `{name}`")).help(advice),
    }
}
