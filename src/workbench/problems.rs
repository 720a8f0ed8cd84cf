//! Errors and warnings for the page: with a browser's text offsets, and naming controls, not flags.

use serde::{Deserialize, Serialize};

use crate::language::diagnostic::{Error, MOST_SHOWN, ProblemView, Warning};
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::text::harmless;
use crate::model::edit::rewrite::file_of;
use crate::model::read::files::portable;

/// What the page calls each command and flag that a message may name.
const PAGE_NAMES: [(&str, &str); 17] = [
    ("`respite optimize`", "Best play"),
    ("`respite sweep --vary`", "Sweep"),
    ("`respite sweep`", "Sweep"),
    ("`respite tune`", "Tune"),
    ("`respite trace`", "One run"),
    (", or start one with `respite new FILE --rulebook`", ""),
    ("`--want`", "“Must hold”"),
    ("`--effort`", "“Effort”"),
    ("`--optimize`", "“Yours and the best”"),
    ("`--worlds`", "“Worlds”"),
    ("`--where`", "“Only the runs where”"),
    ("`--exact`", "“Solve exactly”"),
    ("`--maximize ", "“The most” and `"),
    ("`--minimize ", "“The least” and `"),
    ("`--plan ", "`plan "),
    (" --run ", ", run "),
    ("in one flag", "in one place"),
];

/// Replaces the names of commands and flags with those of the controls.
pub fn for_the_page(text: &str) -> String {
    PAGE_NAMES.iter().fold(harmless(text), |text, (typed, named)| text.replace(typed, named))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    is_error: bool,
    message: String,
    notes: Vec<String>,
    place: Option<TextSpan>,
    rewrites: Vec<OfferedRewrite>,
}

/// A spelling that would mend a mistake. The page sends it back as an edit.
#[derive(Deserialize, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OfferedRewrite {
    spelling: String,
    purpose: String,
    file: String,
    byte: usize,
}

impl OfferedRewrite {
    pub fn of(rewrite: &Rewrite) -> Self {
        OfferedRewrite {
            spelling: harmless(&rewrite.spelling),
            purpose: harmless(&rewrite.purpose),
            file: file_of(rewrite),
            byte: rewrite.edits.first().map_or(0, |(at, _)| at.bytes().start),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TextSpan {
    file: String,
    line: usize,
    /// In UTF-16 units of the text, with each line's end counted as one.
    from: usize,
    to: usize,
}

fn span(at: &Origin) -> TextSpan {
    let (text, bytes) = (&at.source().text, at.bytes());
    let [from, to] = [bytes.start, bytes.end]
        .map(|byte| text[..byte].replace("\r\n", "\n").encode_utf16().count());
    let line = 1 + text[..bytes.start].matches('\n').count();
    TextSpan { file: portable(&at.source().name), line, from, to }
}

fn problem(
    ProblemView { message, notes, at, related, rewrites }: ProblemView,
    is_error: bool,
) -> Problem {
    let related = related.map(|(at, label)| {
        let TextSpan { file, line, .. } = span(at);
        format!("{label}: {file}, line {line}")
    });
    let notes = notes.into_iter().chain(related);
    Problem {
        is_error,
        message: for_the_page(&message),
        notes: notes.map(|note| for_the_page(note.trim_start_matches("help: "))).collect(),
        place: at.map(span),
        rewrites: rewrites.into_iter().map(OfferedRewrite::of).collect(),
    }
}

pub fn of_error(error: &Error) -> Vec<Problem> {
    error.views().map(|view| problem(view, true)).collect()
}

pub fn of_warnings(warnings: &[Warning]) -> Vec<Problem> {
    let all = warnings.iter().flat_map(Warning::views);
    all.take(MOST_SHOWN).map(|view| problem(view, false)).collect()
}
