//! The report of `respite check`.

use std::path::Path;

use serde_json::{Value, json};

use super::page::{Page, Table};
use super::words::{self, counted, to_places};
use super::{Report, csv, diff, standing};
use crate::analysis::change::Movement;
use crate::analysis::frames;
use crate::analysis::verdict::Verdict;
use crate::language::diagnostic::Result;
use crate::study::check::Check;

/// `accept` is the command that would store today's figures.
pub fn report(check: &Check, baseline: &Path, accept: &str) -> Result<Report> {
    let today = check.standing();
    let scenario = &today.results.scenario;
    let mut page =
        Page { basis: words::basis(scenario, today.results.runs()), ..standing::page_of(scenario) };
    let (mut json, mut frames) = (
        json!({ "title": page.title, "intents": standing::verdicts_json(&today.results, &today.judgements) }),
        Vec::new(),
    );
    match check {
        Check::Missing(_) => {
            page.finding.push(format!("Failed: there is no baseline at {}.", baseline.display()))
        }
        Check::Accepted(_) => page.finding.push(format!(
            "Accepted: today's figures are now the baseline, in {}.",
            baseline.display()
        )),
        Check::Compared { diff, stale } => {
            page.finding = diff::finding(diff);
            page.finding[0].insert_str(0, if check.passes() { "Passed. " } else { "Failed. " });
            if !stale.is_empty() {
                page.finding.push(format!("The stored inputs no longer give {}: the baseline was edited, or Respite now plays it differently.", counted(stale.len(), "stored figure")));
            }
            let rows = stale.iter().map(|(figure, now)| {
                [
                    figure.plan.clone(),
                    figure.column.clone(),
                    to_places(figure.mean, 6),
                    now.map_or("none".into(), |now| to_places(now, 6)),
                ]
                .map(Into::into)
                .into()
            });
            page.add_brief(
                "Stored figures that no longer come out",
                [Table::new(["plan", "metric", "stored", "replayed"], rows).into()],
            );
            page.basis = diff::basis(diff);
            diff::add_changes(&mut page, diff);
            frames.push((diff::TABLES[0], frames::changes(&diff.changes)?));
            json = diff::json(diff, &page);
            json["stale"] = stale.iter().map(|(figure, now)| json!({ "plan": figure.plan, "metric": figure.column, "stored": figure.mean, "replayed": now })).collect();
            let all = csv::json(&frames[0].1);
            json["changes"] = all
                .as_array()
                .into_iter()
                .flatten()
                .filter(|row| row["verdict"] != "same")
                .cloned()
                .collect::<Value>();
        }
    }
    if !matches!(check, Check::Compared { .. }) {
        page.add_brief("The plans side by side", [standing::plans(today).into()]);
        page.add_brief("Intents", [standing::verdicts(&today.results, &today.judgements).into()]);
    }
    if let failing @ 1.. = check.intents(Verdict::Fails) {
        page.finding.push(format!(
            "The design fails {}, which no baseline can accept: change the rules, or the intent.",
            counted(failing, "intent")
        ));
    }
    let has_moved = match check {
        Check::Compared { diff, stale } => {
            !(diff.edits.is_empty() && stale.is_empty())
                || diff.changes.count(Movement::Changed) > 0
        }
        other => matches!(other, Check::Missing(_)),
    };
    page.finding.extend(has_moved.then(|| format!("To accept today's figures: {accept}")));
    (json["passed"], json["finding"], json["baseline"]) =
        (check.passes().into(), page.finding.clone().into(), baseline.to_string_lossy().into());
    json["accept"] = has_moved.then_some(accept).into();
    Ok(Report { page, json, frames, texts: Vec::new() })
}
