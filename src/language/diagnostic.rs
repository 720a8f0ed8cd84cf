//! Mistakes and warnings as data, and the one place that renders them.

use std::fmt;
use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label, LabelStyle, Severity};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term;

use super::origin::Origin;
use super::rewrite::Rewrite;
use super::text::{harmless, hint};

/// Nobody reads past this many messages.
pub const MOST_SHOWN: usize = 20;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, Default)]
struct Problem {
    message: String,
    at: Option<Origin>,
    related: Option<(Origin, String)>,
    notes: Vec<String>,
    rewrites: Vec<Rewrite>,
}

/// One or more mistakes. Displaying it shows each one's file, line and likely fix.
#[derive(Clone)]
pub struct Error {
    problems: Vec<Problem>,
}

/// Something suspect that does not stop the work. It displays as an [`Error`] does.
#[derive(Clone, Debug)]
pub struct Warning(Error);

/// One mistake as plain data, for callers that do not render it as terminal text.
pub struct ProblemView<'a> {
    pub message: String,
    pub notes: Vec<String>,
    pub at: Option<&'a Origin>,
    pub related: Option<&'a (Origin, String)>,
    /// Only the rewrites that can be applied to a file.
    pub rewrites: Vec<&'a Rewrite>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error { problems: vec![Problem { message: message.into(), ..Problem::default() }] }
    }

    fn with_each(mut self, change: impl Fn(&mut Problem)) -> Self {
        self.problems.iter_mut().for_each(change);
        self
    }

    pub(crate) fn at(self, origin: &Origin) -> Self {
        self.with_each(|problem| problem.at = Some(origin.clone()))
    }

    pub(crate) fn help(self, advice: impl AsRef<str>) -> Self {
        self.note(format!("help: {}", advice.as_ref()))
    }

    /// Gives the spellings that would mend it, as advice and as data.
    pub(crate) fn offer(self, rewrites: impl IntoIterator<Item = Rewrite>) -> Self {
        let rewrites: Vec<Rewrite> = rewrites.into_iter().collect();
        let advice: Vec<String> = rewrites.iter().map(Rewrite::advice).collect();
        let error = self.with_each(|problem| problem.rewrites = rewrites.clone());
        if advice.is_empty() {
            error
        } else {
            error.help(format!("write {}", advice.join(", or ")))
        }
    }

    /// Whether it offers any spelling, even one that cannot be applied.
    pub(crate) fn has_rewrites(&self) -> bool {
        self.problems.iter().any(|problem| !problem.rewrites.is_empty())
    }

    /// Each mistake on its own.
    pub(crate) fn split(&self) -> impl Iterator<Item = Error> {
        self.problems.iter().map(|problem| Error { problems: vec![problem.clone()] })
    }

    pub(crate) fn note(self, note: impl AsRef<str>) -> Self {
        self.with_each(|problem| problem.notes.push(note.as_ref().to_owned()))
    }

    /// Adds a second label, such as the definition that the mistake is measured against.
    pub(crate) fn see(self, origin: &Origin, label: &str) -> Self {
        self.with_each(|problem| problem.related = Some((origin.clone(), label.to_owned())))
    }

    /// What it points at, if it is a single mistake.
    pub(crate) fn origin(&self) -> Option<&Origin> {
        if let [only] = &self.problems[..] { only.at.as_ref() } else { None }
    }

    pub(crate) fn headline(&self) -> &str {
        &self.problems[0].message
    }

    pub(crate) fn views(&self) -> impl Iterator<Item = ProblemView<'_>> {
        self.problems.iter().take(MOST_SHOWN).map(|problem| ProblemView {
            message: shortened(&problem.message),
            notes: problem.notes.iter().map(|note| shortened(note)).collect(),
            at: problem.at.as_ref(),
            related: problem.related.as_ref(),
            rewrites: problem.rewrites.iter().filter(|it| it.is_applicable()).collect(),
        })
    }

    /// The first mistake and its advice, with no source line.
    pub(crate) fn in_a_line(&self) -> String {
        let notes = self.problems[0].notes.iter().map(|note| note.trim_start_matches("help: "));
        [self.headline()].into_iter().chain(notes).collect::<Vec<_>>().join(": ")
    }

    /// A new error about `cause`, which quotes the first mistake as its symptom.
    pub(crate) fn sign_of(self, cause: impl Into<String>) -> Self {
        let mut error = Error::new(cause).note(self.headline());
        error.problems[0].at = self.problems[0].at.clone();
        error
    }

    pub(crate) fn into_warning(self) -> Warning {
        Warning(self)
    }

    fn render(&self, severity: Severity, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.problems.iter().take(MOST_SHOWN);
        let mut parts: Vec<String> = shown.map(|problem| problem.render(severity)).collect();
        if self.problems.len() > MOST_SHOWN {
            parts.push("There are more mistakes: mend these, and run again.".to_owned());
        }
        f.write_str(&parts.join("\n\n"))
    }
}

impl Origin {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }

    /// `fault` completes the sentence "`this text` …".
    pub fn complaint(&self, fault: impl AsRef<str>) -> Error {
        self.error(format!("`{}` {}", self.text(), fault.as_ref()))
    }

    /// The error for text that now reads as `meant`, and that Respite 0.1 read as `kept`.
    pub fn changed_meaning(&self, meant: &str, kept: &str) -> Error {
        let kept = Rewrite::new(self, kept, "for what Respite 0.1 took it for").keeping_figures();
        let error = self.complaint("has changed its meaning");
        error.offer([Rewrite::new(self, meant, ""), kept])
    }

    /// The error for a name that is none of the `known`. `what` completes "`name` is not …".
    pub fn not_found<'a>(&self, what: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        self.complaint(format!("is not {what}")).help(hint(self.text(), known))
    }
}

impl Warning {
    /// The headline alone, with no source line or advice.
    pub fn message(&self) -> &str {
        self.0.headline()
    }

    pub(crate) fn views(&self) -> impl Iterator<Item = ProblemView<'_>> {
        self.0.views()
    }

    pub(crate) fn note(self, note: impl AsRef<str>) -> Self {
        Warning(self.0.note(note))
    }

    /// Equal for two warnings about the same text, even where their figures differ.
    pub(crate) fn subject(&self) -> Option<(String, String, Range<usize>)> {
        self.0.origin().map(|at| (at.source().name.clone(), at.text().to_owned(), at.bytes()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.render(Severity::Error, f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.render(Severity::Warning, f)
    }
}

impl std::error::Error for Error {}

impl Problem {
    fn render(&self, severity: Severity) -> String {
        let mut files = SimpleFiles::new();
        let mut labels = Vec::new();
        let primary = self.at.iter().map(|at| (LabelStyle::Primary, at, ""));
        let related = self.related.iter();
        let related = related.map(|(at, label)| (LabelStyle::Secondary, at, label.as_str()));
        for (style, origin, label) in primary.chain(related) {
            let (text, bytes) = excerpt(&origin.source().text, origin.bytes());
            let file = files.add(origin.source().name.clone(), text);
            labels.push(Label::new(style, file, bytes).with_message(label));
        }
        let diagnostic = Diagnostic::new(severity)
            .with_message(shortened(&self.message))
            .with_labels(labels)
            .with_notes(self.notes.iter().map(|note| shortened(note)).collect());
        let text = term::emit_into_string(&term::Config::default(), &files, &diagnostic);
        harmless(text.as_deref().unwrap_or(&self.message).trim_end())
    }
}

/// Messages quote what was typed, which may be a whole file.
fn shortened(message: &str) -> String {
    const KEPT_AT_EACH_END: usize = 400;
    if message.len() <= 3 * KEPT_AT_EACH_END {
        return message.to_owned();
    }
    let head = message.floor_char_boundary(KEPT_AT_EACH_END);
    let tail = message.floor_char_boundary(message.len() - KEPT_AT_EACH_END);
    format!("{}…{}", &message[..head], &message[tail..])
}

/// The line on which `bytes` starts, at its own line number, cut to a width that can be read.
fn excerpt(text: &str, bytes: Range<usize>) -> (String, Range<usize>) {
    const MARGIN: usize = 160;
    let line_start = text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[bytes.start..].find(['\r', '\n']).map_or(text.len(), |at| bytes.start + at);
    let from = text.floor_char_boundary(bytes.start.saturating_sub(MARGIN)).max(line_start);
    let to = text.floor_char_boundary(bytes.start + MARGIN).min(line_end);
    let mut shown = "\n".repeat(text[..line_start].matches('\n').count());
    let start = shown.len() + bytes.start - from;
    shown.push_str(&text[from..to]);
    (shown, start..start + bytes.end.min(to) - bytes.start)
}

/// Gathers mistakes, so that one pass reports several.
#[derive(Default)]
pub struct Mistakes(Vec<Problem>);

impl Mistakes {
    pub fn add(&mut self, error: Error) {
        for problem in error.problems {
            let place = |p: &Problem| p.at.as_ref().map(Origin::identity);
            let same = |known: &Problem| {
                known.message == problem.message && place(known) == place(&problem)
            };
            if !self.is_full() && !self.0.iter().any(same) {
                self.0.push(problem);
            }
        }
    }

    pub fn is_full(&self) -> bool {
        self.0.len() > MOST_SHOWN
    }

    /// Does `work` and notes its mistake. Once there are more than can be shown, does nothing.
    pub fn attempt<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Option<T> {
        if self.is_full() {
            return None;
        }
        work().map_err(|error| self.add(error)).ok()
    }

    /// Fails with what has been gathered, if anything.
    pub fn finish(&mut self) -> Result<()> {
        match std::mem::take(&mut self.0) {
            problems if problems.is_empty() => Ok(()),
            problems => Err(Error { problems }),
        }
    }
}

/// Maps every item, and fails with the mistakes of all of them.
pub fn map_all<I, T>(
    items: impl IntoIterator<Item = I>,
    mut work: impl FnMut(I) -> Result<T>,
) -> Result<Vec<T>> {
    let mut mistakes = Mistakes::default();
    let done = items.into_iter().filter_map(|item| mistakes.attempt(|| work(item))).collect();
    mistakes.finish().map(|()| done)
}
