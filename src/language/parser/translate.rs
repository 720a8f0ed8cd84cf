//! When another tool's notation fails to parse, finds the same thing in ours and offers it.

use std::collections::VecDeque;
use std::ops::Range;

use super::expression::Vocabulary;
use super::foreign::FOREIGN;
use super::pattern::matches;
use crate::language::cursor::Cursor;
use crate::language::diagnostic::Error;
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::text::is_name_char;

const LONGEST_LINE: usize = 160;
const MOST_TRIED: usize = 12;

#[derive(Clone, Copy)]
pub enum Grammar {
    Expression,
    Statements,
}

/// A line with one stretch of it rewritten.
#[derive(Clone)]
struct LineEdit {
    line: String,
    replaced: Range<usize>,
    fault: &'static str,
    purpose: &'static str,
    /// The line under a second reading, and what that is for.
    otherwise: Option<[String; 2]>,
}

/// The error as it is, unless a rewrite mends the line of `text` that it points at.
pub fn with_rewrite(
    error: Error,
    text: &Origin,
    grammar: Grammar,
    vocabulary: &dyn Vocabulary,
) -> Error {
    let place = error.origin().filter(|_| !error.has_rewrites()).and_then(|at| text.range_of(at));
    let Some(at) = place else { return error };
    let start = text.text()[..at.start].rfind('\n').map_or(0, |end| end + 1);
    let end = text.text()[at.start..].find('\n').map_or(text.text().len(), |end| at.start + end);
    if end - start > LONGEST_LINE {
        return error;
    }
    let line = text.slice(start..end);
    let Some((first, mended)) = mend(&line, at.start - start, grammar, vocabulary) else {
        return error;
    };
    let rewrite = |text: &str, purpose: &str| Rewrite::new(&line.trimmed(), text.trim(), purpose);
    let second = first.otherwise.map(|[text, purpose]| rewrite(&text, &purpose));
    let rewrites = [rewrite(&mended, first.purpose)].into_iter().chain(second);
    line.slice(first.replaced).trimmed().error(first.fault).offer(rewrites)
}

/// The first of the fewest edits that make the line parse, and the line that they leave.
fn mend(
    line: &Origin,
    at: usize,
    grammar: Grammar,
    vocabulary: &dyn Vocabulary,
) -> Option<(LineEdit, String)> {
    let mut waiting = VecDeque::from([(None::<LineEdit>, line.clone(), at)]);
    for _ in 0..MOST_TRIED {
        let (first, line, at) = waiting.pop_front()?;
        for edit in edits(&line, at, vocabulary) {
            let text = Origin::loose("", &edit.line);
            let refusal = match grammar {
                Grammar::Expression => super::expression(&text, vocabulary).err(),
                Grammar::Statements => super::statements(&text, vocabulary).err(),
            };
            let first = first.clone().unwrap_or(edit);
            let Some(refusal) = refusal else { return Some((first, text.text().to_owned())) };
            if let Some(at) = refusal.origin().and_then(|at| text.range_of(at)) {
                waiting.push_back((Some(first), text, at.start));
            }
        }
    }
    None
}

/// Each rewrite of a stretch that holds the byte `at`, or ends there.
fn edits(line: &Origin, at: usize, vocabulary: &dyn Vocabulary) -> Vec<LineEdit> {
    let text = line.text();
    let starts: Vec<usize> = text
        .char_indices()
        .filter(|&(start, c)| {
            start <= at && !(is_name_char(c) && text[..start].ends_with(is_name_char))
        })
        .map(|(start, _)| start)
        .collect();
    let mut edits = Vec::new();
    for kind in FOREIGN {
        for (pattern, ours) in kind.forms {
            for &start in &starts {
                let mut cursor = Cursor::new(line);
                cursor.position = start;
                for found in matches(pattern, cursor, vocabulary.currency()) {
                    let covers_error =
                        at < found.end || at == found.end && !text[at..].starts_with(is_name_char);
                    let line = |ours: &str| {
                        format!("{}{}{}", &text[..start], found.fill(ours), &text[found.end..])
                    };
                    let second = |[_, ours, purpose]: [&str; 3]| [line(ours), found.fill(purpose)];
                    edits.extend(covers_error.then(|| LineEdit {
                        line: line(ours),
                        replaced: start..found.end,
                        fault: kind.fault,
                        purpose: kind.otherwise.map_or("", |[purpose, ..]| purpose),
                        otherwise: kind.otherwise.map(second),
                    }));
                }
            }
        }
    }
    edits
}
