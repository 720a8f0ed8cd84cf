//! A trajectory's log as text.

use crate::answer::log::{Line, Log};
use crate::answer::names::named;
use crate::answer::words::{capitalised, counted};
use crate::language::text::{grouped, harmless};
use crate::model::game::campaign::When;

pub fn text(log: &Log) -> String {
    let widest = |text: fn(&Line) -> &str| {
        log.lines.iter().map(|line| text(line).chars().count()).max().unwrap_or(0).min(24)
    };
    let (rule_width, member_width) = (widest(|line| &line.rule), widest(|line| &line.member));
    let mut lines = vec![format!("Run {} of the plan {}", grouped(log.run), named(&log.plan))];
    lines.extend((!log.outcome.is_empty()).then(|| format!("\n{}", log.outcome)));
    lines.extend(log.ending.iter().map(|result| format!("  {result}")));
    for day in log.lines.chunk_by(|a, b| a.when == b.when) {
        let When { cycle, day: number } = day[0].when;
        lines.push(match (log.cycles, cycle, number) {
            (_, 1, 0) => "\nAt the start".to_owned(),
            (_, _, 0) => format!("\nCycle {cycle}, the adventure"),
            (1, ..) => format!("\n{} {number}", capitalised(&log.day_name)),
            _ => format!("\nCycle {cycle}, {} {number}", log.day_name),
        });
        lines.extend(day.iter().map(|Line { rule, member, steps, .. }| {
            format!("  {rule:rule_width$}  {member:member_width$}  {}", steps.join("; "))
        }));
    }
    lines.extend(log.is_cut_off.then(|| "\nThe log is cut off here, at a million steps.".into()));
    harmless(&lines.join("\n")) + "\n"
}

/// As much as a page should hold.
pub fn opening(log: &Log) -> String {
    const MOST_LINES: usize = 2_000;
    let text = text(log);
    let more = text.lines().count().saturating_sub(MOST_LINES);
    let rest =
        (more > 0).then(|| format!("… and {}: see `respite trace`", counted(more, "more line")));
    text.lines().take(MOST_LINES).chain(rest.as_deref()).collect::<Vec<_>>().join("\n")
}
