//! Errors and warnings for the page: with a browser's text offsets, and naming controls, not flags.

use serde::{Deserialize, Serialize};

use crate::language::diagnostic::{Error, MOST_SHOWN, ProblemView, Warning};
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::text::harmless;
use crate::model::address::{Address, address_of, layers};
use crate::model::edit::rewrite::file_of;
use crate::model::knob::TextOf;
use crate::model::read::document::Document;
use crate::model::settings::settings;

/// What the page calls each command and flag that a message may name.
const PAGE_NAMES: [(&str, &str); 28] = [
    ("`respite run`", "Answer"),
    ("`respite balance`", "Balance"),
    ("`respite sensitivity`", "Guesses"),
    (" with `--write`", " with the button above"),
    (" with `--vary`", ""),
    (" (under `expect`)", ""),
    ("`--runs`", "runs"),
    (
        "name a cost and an effect under `compare`",
        "pick a cost and what it buys under Ending, in Game",
    ),
    ("more `effort` under `search`", "more effort"),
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
    (
        "declare it under `params`, `party` or `member`, or with `let`",
        "add it under Values, in Game",
    ),
    ("declare coins under `currency`", "add the coin under Values, in Game"),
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
    /// Whether it is less than a warning.
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    is_note: bool,
    message: String,
    notes: Vec<String>,
    place: Option<TextSpan>,
    rewrites: Vec<OfferedRewrite>,
    /// The address of the control that shows it, and the path of the knob.
    #[cfg_attr(test, ts(optional))]
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Address>,
    #[cfg_attr(test, ts(optional))]
    #[serde(skip_serializing_if = "Option::is_none")]
    knob: Option<String>,
    #[serde(skip)]
    at: Option<Origin>,
}

/// Finds the control at which each problem belongs.
pub fn place(problems: &mut [Problem], document: &Document, text_of: TextOf) {
    if problems.is_empty() {
        return;
    }
    let (written, settings) = (document.clone().without_party(), settings(document));
    let layers = layers(&written);
    for problem in problems {
        let Some(at) = &problem.at else { continue };
        let is_there = |own: &Origin| own.shares_scalar(at);
        let setting = settings.iter().find(|it| it.at.as_ref().is_some_and(is_there));
        problem.knob = setting.map(|it| it.path.clone());
        problem.path = address_of(&layers, at, text_of);
    }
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
    let line = at.source().line_at(bytes.start);
    TextSpan { file: at.file(), line, from, to }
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
        is_note: false,
        message: for_the_page(&message),
        notes: notes.map(|note| for_the_page(note.trim_start_matches("help: "))).collect(),
        place: at.map(span),
        path: None,
        knob: None,
        at: at.cloned(),
        rewrites: rewrites.into_iter().map(OfferedRewrite::of).collect(),
    }
}

pub fn of_error(error: &Error) -> Vec<Problem> {
    error.views().map(|view| problem(view, true)).collect()
}

pub fn of_notes(notes: &[Warning]) -> Vec<Problem> {
    of_warnings(notes).into_iter().map(|problem| Problem { is_note: true, ..problem }).collect()
}

pub fn of_warnings(warnings: &[Warning]) -> Vec<Problem> {
    let all = warnings.iter().flat_map(Warning::views);
    all.take(MOST_SHOWN).map(|view| problem(view, false)).collect()
}
