//! Writes the CSV files that a rulebook names into it, so that nothing later knows of them.

use std::path::{Path, PathBuf};

use super::files::{Files, read_text};
use super::node::{Content, KeyValue, Node};
use super::sheet::{Line, Sheet, check_not_a_date, is_filled};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::span::table_key;
use crate::language::syntax::Word;
use crate::language::text::{fold, hint};

pub struct Tables<'a> {
    pub files: &'a dyn Files,
    /// That of the file which names them.
    pub folder: &'a Path,
    pub read: &'a mut Vec<PathBuf>,
}

impl Tables<'_> {
    pub fn written_in(&mut self, rulebook: &Node) -> Result<Node> {
        with_values(rulebook, |(section, node)| match section.folded.as_str() {
            "choices" | "party_choices" | "traits" => with_values(node, |(choice, named)| {
                self.sheet(named)?.map_or(Ok(named.clone()), |it| options(it, choice, &named.at))
            }),
            "formulas" | "procedures" | "setup" | "adventure" | "rules" => {
                with_values(node, |(_, block)| self.in_block(block))
            }
            _ => Ok(node.clone()),
        })
    }

    fn in_block(&mut self, block: &Node) -> Result<Node> {
        if let Content::List(items) = &block.content {
            let items = map_all(items.iter(), |item| self.in_block(item))?;
            return Ok(Node { content: Content::List(items.into()), at: block.at.clone() });
        }
        with_values(block, |(key, node)| {
            match (key.folded == "table").then(|| self.sheet(node)).transpose()?.flatten() {
                None => self.in_block(node),
                Some(sheet) if block.get("columns").is_some() => two_ways(sheet, &node.at),
                Some(sheet) => rows(sheet, block.get("roll").is_some(), &node.at),
            }
        })
    }

    fn sheet(&mut self, name: &Node) -> Result<Option<Sheet>> {
        const MOST_FILES: usize = 256;
        let typed = name.at.text().trim();
        if !matches!(name.content, Content::Text) || !fold(typed).ends_with(".csv") {
            return Ok(None);
        } else if self.read.len() > MOST_FILES {
            return Err(name
                .at
                .error("this is past the limit of 256 files")
                .help("name a table once, in a formula or a procedure, and call that"));
        }
        let path = self.folder.join(typed.replace('\\', "/"));
        self.read.push(path.clone());
        let text = read_text(self.files, &path, limits::FILE_BYTES).map_err(|error| {
            if error.origin().is_some() {
                error.see(&name.at, "named here")
            } else {
                error.at(&name.at)
            }
        })?;
        Sheet::parse(&path.display().to_string(), &text).map(Some)
    }
}

/// A mapping with new values. Anything else stays as it is.
fn with_values(node: &Node, mut new: impl FnMut(&KeyValue) -> Result<Node>) -> Result<Node> {
    let Content::Map(entries) = &node.content else { return Ok(node.clone()) };
    Ok(mapping(map_all(entries.iter(), |entry| Ok((entry.0.clone(), new(entry)?)))?, &node.at))
}

fn mapping(entries: Vec<KeyValue>, at: &Origin) -> Node {
    Node { content: Content::Map(entries.into()), at: at.clone() }
}

pub fn as_name(cell: &Origin) -> Word {
    Word::new(cell.reworded(&cell.text().split_whitespace().collect::<Vec<_>>().join("_")))
}

fn filled(line: &Line) -> usize {
    line.iter().filter(|cell| is_filled(cell)).count()
}

/// The header and the lines under it. What stands above the header is a title.
fn headed(
    Sheet(mut lines): Sheet,
    header: Option<usize>,
    name: &Origin,
    wanted: &str,
) -> Result<(Line, Vec<Line>)> {
    let advice = format!("it needs a row of headings, {wanted}, and at least one row under that");
    let Some(place) = header.filter(|place| place + 1 < lines.len()) else {
        return Err(name
            .error(format!("`{}` holds no table that can be read", name.text()))
            .help(advice));
    };
    let (body, header) = (lines.split_off(place + 1), lines.swap_remove(place));
    for line in &body {
        let mut cells = line.iter().zip(&header).skip(1);
        if let Some((cell, _)) =
            cells.find(|(cell, heading)| is_filled(cell) && !is_filled(heading))
        {
            return Err(cell
                .error(format!("`{}` stands under no heading", cell.text()))
                .see(&header[0], "the headings")
                .help("head its column, or remove it; a cell that holds a comma needs quotes"));
        } else if let Some(cell) =
            line.iter().find(|cell| is_filled(cell)).filter(|_| !is_filled(&line[0]))
        {
            return Err(cell
                .error("the first cell of this row is empty")
                .help("fill it in: cells that are merged are saved as empty"));
        }
    }
    Ok((header, body))
}

/// Each filled cell but the first, under its heading.
fn cells(header: &Line, line: &Line, key: fn(&Origin) -> Word) -> Vec<KeyValue> {
    let pairs = header.iter().zip(line).skip(1).filter(|(_, cell)| is_filled(cell));
    pairs.map(|(heading, cell)| (key(heading), Node::of_text(cell.clone()))).collect()
}

fn options(mut sheet: Sheet, choice: &Word, name: &Origin) -> Result<Node> {
    let least = sheet.0.iter().map(filled).max().unwrap_or(0).min(2);
    let is_wide = |line: &Line| filled(line) >= least || !is_filled(&line[0]);
    let named =
        sheet.0.iter().position(|line| is_wide(line) && as_name(&line[0]).folded == choice.folded);
    let header = named.or(sheet.0.iter().position(is_wide));
    if let Some(place) = header {
        let headings: Vec<String> = sheet.0[place].iter().map(|it| as_name(it).folded).collect();
        let own = headings.iter().position(|it| *it == choice.folded);
        let own = own.filter(|_| !["", "name", "option"].contains(&headings[0].as_str()));
        let lines = sheet.0[place..].iter_mut();
        lines.filter_map(|line| line.get_mut(..=own?)).for_each(|start| start.rotate_right(1));
    }
    let (header, body) = headed(sheet, header, name, "for the option and each field")?;
    let option = |(place, line): (usize, &Line)| {
        // A column with nothing in it is still a field, so the first option names them all.
        let mut line = line.clone();
        for (cell, heading) in line.iter_mut().zip(&header).filter(|_| place == 0) {
            if !is_filled(cell) && is_filled(heading) && fold(heading.text()) != "doc" {
                *cell = cell.reworded("0");
            }
        }
        (as_name(&line[0]), mapping(cells(&header, &line, as_name), &line[0].reworded("")))
    };
    mapping(body.iter().enumerate().map(option).collect(), name).with_merges()
}

fn two_ways(sheet: Sheet, name: &Origin) -> Result<Node> {
    let is_key = |cell: &Origin| table_key(cell).is_ok() || check_not_a_date(cell).is_err();
    let keys = |line: &Line| line.iter().skip(1).filter(|cell| is_key(cell)).count();
    let header = sheet.0.iter().position(|line| keys(line) > 0 && keys(line) + 1 >= filled(line));
    let first_wide = sheet.0.iter().position(|line| filled(line) > 1);
    let header =
        header.filter(|&it| !is_key(&sheet.0[it][0]) || Some(it) == first_wide).or(first_wide);
    let (header, body) = headed(sheet, header, name, "with each column's range")?;
    header.iter().skip(1).chain(body.iter().map(|line| &line[0])).try_for_each(check_not_a_date)?;
    let row = |line: &Line| {
        let entries = cells(&header, line, |heading| Word::new(heading.clone()));
        (Word::new(line[0].clone()), mapping(entries, &line[0].reworded("")))
    };
    mapping(body.iter().map(row).collect(), name).with_merges()
}

fn rows(sheet: Sheet, has_roll: bool, name: &Origin) -> Result<Node> {
    const HEADINGS: [&str; 4] = ["do", "value", "label", "doc"];
    let is_result = |cell: &Origin| HEADINGS[..2].contains(&fold(cell.text()).as_str());
    let header = sheet.0.iter().position(|line| line.iter().skip(1).any(is_result));
    let (header, body) = headed(sheet, header, name, "with `do` or, in a formula, `value`")?;
    let is_unknown = |it: &&Origin| is_filled(it) && !HEADINGS.contains(&fold(it.text()).as_str());
    if let Some(heading) = header.iter().skip(1).find(is_unknown) {
        return Err(heading
            .error(format!("`{}` is not a column of a table", heading.text()))
            .help(hint(heading.text(), HEADINGS)));
    } else if has_roll == (fold(header[0].text()) == "weight") {
        return Err(mismatch(&header[0], has_roll).see(name, "named here"));
    }
    let record = |line: &Line| {
        let mut entries = cells(&header, line, as_name);
        entries.push((Word::new(header[0].reworded("weight")), Node::of_text(line[0].clone())));
        mapping(entries, &line[0].reworded("")).with_merges()
    };
    if !has_roll {
        return Ok(Node {
            content: Content::List(map_all(&body, record)?.into()),
            at: name.clone(),
        });
    }
    let row = |line: &Line| {
        let (range, record) = (&line[0], record(line)?);
        check_not_a_date(range)?;
        let spans = table_key(range)?;
        // A label that could be taken for more of the range goes in brackets.
        let keys = record.get("label").into_iter().flat_map(|label| {
            let (range, label) = (range.text(), label.at.text());
            [format!("{range} {label}"), format!("{range} ({label})")]
        });
        let key = keys
            .map(|key| range.reworded(&key))
            .find(|key| table_key(key).is_ok_and(|it| it == spans));
        let nothing = Node { content: Content::Null, at: range.reworded("") };
        let result = record.get("do").or(record.get("value")).cloned().unwrap_or(nothing);
        Ok((Word::new(key.unwrap_or(range.clone())), result))
    };
    mapping(map_all(&body, row)?, name).with_merges()
}

fn mismatch(heading: &Origin, has_roll: bool) -> Error {
    if has_roll {
        heading
            .error("a table of weights takes no `roll`")
            .help("remove the `roll`, or give each row its range")
    } else {
        heading
            .error("a table with no `roll` starts with a column headed `weight`")
            .help("add a `roll` beside `table`, or head the column `weight`")
    }
}
