//! A three-way merge, by lines, of the page's changes to a file with those made on disk.

use std::cmp::Reverse;
use std::path::Path;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, MergeResolution, TextMerge, capture_diff_slices};

use super::content::Content;
use crate::model::read::files::is_yaml;
use crate::model::read::yaml;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Versions {
    path: String,
    /// What both started from. None if each was made apart.
    base: Option<Content>,
    ours: Content,
    theirs: Content,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Merged {
    /// Both sets of changes, with our lines wherever they clash.
    ours: Content,
    /// The same with their lines. It is `ours` if nothing clashes.
    theirs: Content,
    clashes: Vec<Clash>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Clash {
    /// Where it starts in our text, from 1. None for a file that is not text.
    line: Option<usize>,
    ours: String,
    theirs: String,
}

pub fn merge(Versions { path, base, ours, theirs }: Versions) -> Merged {
    if ours == theirs || base.as_ref() == Some(&ours) {
        return Merged { ours: theirs.clone(), theirs, clashes: Vec::new() };
    } else if base.as_ref() == Some(&theirs) {
        return Merged { theirs: ours.clone(), ours, clashes: Vec::new() };
    }
    let Some((our_text, their_text)) = ours.text().zip(theirs.text()) else {
        let clash = Clash { line: None, ours: String::new(), theirs: String::new() };
        return Merged { ours, theirs, clashes: vec![clash] };
    };
    let (our_lines, their_lines) = (plain_lines(&our_text), plain_lines(&their_text));
    // Lines that do not clash may yet spoil each other, as when both sides add the same key.
    let parses = |text: &String| !is_yaml(Path::new(&path)) || yaml::parse(&path, text).is_ok();
    let joined = base
        .and_then(|base| base.text())
        .map(|base| join(&plain_lines(&base), &our_lines, &their_lines))
        .filter(|it| it.sides.iter().all(parses) || !parses(&our_lines) || !parses(&their_lines));
    match joined {
        Some(Joined { sides, clashes }) => {
            let [ours, theirs] = sides.map(|lines| styled_like(&their_text, &lines));
            Merged { ours, theirs, clashes }
        }
        None => Merged { ours, theirs, clashes: differences(&our_lines, &their_lines) },
    }
}

/// Normalises line endings and drops any byte-order mark, so that neither counts as a change.
fn plain_lines(text: &str) -> String {
    let text = text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").replace('\r', "\n");
    if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
}

/// Gives `lines` the line endings and byte-order mark of `model`.
fn styled_like(model: &str, lines: &str) -> Content {
    let mark = if model.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let is_open_ended = !model.is_empty() && !model.ends_with(['\n', '\r']);
    let lines = lines.strip_suffix('\n').filter(|_| is_open_ended).unwrap_or(lines);
    let end = if model.contains("\r\n") { "\r\n" } else { "\n" };
    Content(format!("{mark}{}", lines.replace('\n', end)).into())
}

struct Joined {
    /// With our lines at each clash, and with theirs.
    sides: [String; 2],
    clashes: Vec<Clash>,
}

fn join(base: &str, ours: &str, theirs: &str) -> Joined {
    let merge = TextMerge::from_lines(base, ours, theirs);
    let mut joined = Joined { sides: Default::default(), clashes: Vec::new() };
    for region in merge.regions() {
        let base: String = region.base_range().filter_map(|line| merge.base_line(line)).collect();
        let ours: String = region.ours_range().filter_map(|line| merge.ours_line(line)).collect();
        let theirs: String = region.theirs_range().filter_map(|at| merge.theirs_line(at)).collect();
        let agreed = match region.resolution() {
            MergeResolution::Theirs => Some(theirs.clone()),
            MergeResolution::Conflict => side_by_side(&base, [&ours, &theirs]),
            _ => Some(ours.clone()),
        };
        joined.sides[0] += agreed.as_ref().unwrap_or(&ours);
        joined.sides[1] += agreed.as_ref().unwrap_or(&theirs);
        let line = Some(region.ours_range().start + 1);
        joined.clashes.extend(agreed.is_none().then_some(Clash { line, ours, theirs }));
    }
    joined
}

/// Joins changes that touch but do not overlap, which the library leaves as a conflict. Of lines
/// added at one place the more deeply indented go first, since they belong to what stands above.
fn side_by_side(base: &str, sides: [&str; 2]) -> Option<String> {
    let old: Vec<&str> = base.split_inclusive('\n').collect();
    let hunks = sides.map(|side| {
        let new: Vec<&str> = side.split_inclusive('\n').collect();
        let ops = capture_diff_slices(Algorithm::Myers, &old, &new);
        let changes = ops.iter().filter(|op| op.tag() != DiffTag::Equal);
        changes.map(|op| (op.old_range(), new[op.new_range()].concat())).collect::<Vec<_>>()
    });
    let indent = |lines: &str| {
        let first = lines.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        first.len() - first.trim_start().len()
    };
    let mut hunks = hunks.concat();
    hunks.sort_by_key(|(replaced, lines)| (replaced.start, replaced.end, Reverse(indent(lines))));
    hunks.dedup();
    let (mut joined, mut done) = (String::new(), 0);
    for (replaced, lines) in hunks {
        joined += &(old.get(done..replaced.start)?.concat() + &lines);
        done = replaced.end;
    }
    Some(joined + &old[done..].concat())
}

/// Every place where two texts differ.
fn differences(ours: &str, theirs: &str) -> Vec<Clash> {
    let diff = TextMerge::from_lines(ours, ours, theirs);
    let changed = diff.regions().iter().filter(|it| it.resolution() != MergeResolution::Unchanged);
    let clashes = changed.map(|region| Clash {
        line: Some(region.ours_range().start + 1),
        ours: region.ours_range().filter_map(|line| diff.ours_line(line)).collect(),
        theirs: region.theirs_range().filter_map(|line| diff.theirs_line(line)).collect(),
    });
    clashes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(base: Option<&str>, ours: &str, theirs: &str) -> ([String; 2], Vec<Option<usize>>) {
        let (base, ours, theirs) = (base.map(Into::into), ours.into(), theirs.into());
        let Merged { ours, theirs, clashes } =
            merge(Versions { path: "s.yaml".into(), base, ours, theirs });
        ([ours.into(), theirs.into()], clashes.iter().map(|clash| clash.line).collect())
    }

    #[test]
    fn changes_to_different_lines_merge_even_side_by_side() {
        let base = "a: 1\nb:\n  - 2";
        for (ours, theirs, both) in [
            ("a: 9\nb:\n  - 2", "a: 1\nc:\n  - 2", "a: 9\nc:\n  - 2"),
            ("a: 9\nb:\n  - 2", "# note\na: 1\nb:\n  - 2", "# note\na: 9\nb:\n  - 2"),
            ("a: 1\nb:\n  - 9", "a: 1\nb:\n  - 2\n# note\n", "a: 1\nb:\n  - 9\n# note\n"),
            ("a: 1\nb:\n  - 2\nc: 3", "a: 1\nb:\n  - 2\n  - 4", "a: 1\nb:\n  - 2\n  - 4\nc: 3"),
            (
                "a: 9\nb:\n  - 2",
                "\u{feff}a: 1\r\nb:\r\n  - 2\r\n",
                "\u{feff}a: 9\r\nb:\r\n  - 2\r\n",
            ),
        ] {
            assert_eq!(merged(Some(base), ours, theirs), ([both.into(), both.into()], vec![]));
        }
    }

    #[test]
    fn either_side_of_a_clash_keeps_the_changes_that_do_not_clash() {
        let (sides, lines) = merged(
            Some("a: 1\nb: 1\nc: 1\nd: 1\n"),
            "a: 2\nb: 1\nc: 2\nd: 1\n",
            "a: 1\nb: 1\nc: 3\nd: 1\ne: 3\n",
        );
        assert_eq!(sides, ["a: 2\nb: 1\nc: 2\nd: 1\ne: 3\n", "a: 2\nb: 1\nc: 3\nd: 1\ne: 3\n"]);
        assert_eq!(lines, [Some(3)]);
    }

    #[test]
    fn a_key_added_twice_is_a_clash_and_so_are_files_made_apart() {
        let (ours, theirs) = ("a: 1\nb: 2\n", "a: 1\nb: 3\n");
        for base in [Some("a: 1\n"), None] {
            assert_eq!(merged(base, ours, theirs), ([ours.into(), theirs.into()], vec![Some(2)]));
        }
    }
}
