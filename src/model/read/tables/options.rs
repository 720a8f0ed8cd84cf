//! A price list: an option in each row, and a field in each column that a rule reads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::AmountReader;
use super::heading::{Heading, Unit};
use super::lexicon::Lexicon;
use super::markup::without_markup;
use super::mentions::Mentions;
use super::sheet::{Line, Sheet, check_filled, filled, is_filled};
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::language::rewrite::Rewrite;
use crate::language::syntax::Word;
use crate::language::text::{fold, is_name_char};
use crate::model::read::node::Node;

const NAME_HEADINGS: [&str; 3] = ["name", "option", "item"];
/// Follows a field's name, out of sight, if its heading names a coin. Its cells may not say so:
/// they stay bare where the rules multiply them by that coin.
const COINS_MARK: &str = " # in coins";

pub fn is_column_of_coins(field: &Word) -> bool {
    field.at.scalar().text().ends_with(COINS_MARK)
}

/// Also gives the headings of the columns that are only text.
pub fn read(
    sheet: Sheet,
    choice: &Word,
    file: &Origin,
    mentions: &Mentions,
    lexicon: &Lexicon,
) -> Result<(Node, Vec<Word>)> {
    let (choice, has_decimal_commas) = (choice.folded.as_str(), sheet.has_decimal_commas);
    let is_read = |heading: &Heading| heading.names.iter().any(|name| mentions.has(choice, name));
    let is_telling = |cell| {
        let heading = Heading::read(cell, &lexicon.currency);
        is_read(&heading) || heading.name() == choice
    };
    let wide = sheet.first_wide_line();
    let mut first_lines = sheet.lines.iter().skip(wide.unwrap_or(0)).take(20);
    let telling = first_lines.position(|line| line.iter().any(is_telling));
    let header = wide.map(|wide| wide + telling.unwrap_or(0));
    let (header, body) = sheet.split(header, file, "for the option and each field")?;
    let headings: Vec<Heading> =
        header.iter().map(|it| Heading::read(it, &lexicon.currency)).collect();
    let own = name_column(&headings, &body, choice, &is_read);
    let (names, body): (Vec<Word>, Vec<&Line>) = named_rows(&body, own)?.into_iter().unzip();

    let (mut options, mut unread) = (vec![Vec::new(); body.len()], Vec::new());
    map_all(headings.iter().enumerate().filter(|(index, _)| *index != own), |(index, heading)| {
        let cells =
            || body.iter().map(|line| &line[index]).enumerate().filter(|(_, cell)| is_filled(cell));
        let is_anothers =
            |name: &String| name != heading.name() && headings.iter().any(|it| it.name() == name);
        let mut fields: Vec<&String> = heading
            .names
            .iter()
            .filter(|it| mentions.has(choice, it) && !is_anothers(it))
            .collect();
        fields.sort();
        fields.dedup();
        if heading.name() == "doc" {
            cells().for_each(|(row, cell)| {
                options[row].push((Word::new(heading.at.clone()), Node::of_text(cell.clone())))
            });
            return Ok(());
        } else if fields.is_empty() {
            unread.push(Word::new(heading.at.reworded(heading.name())));
        } else if cells().next().is_none() {
            let first = body.first().map(|line| {
                Rewrite::new(&line[index], "0", "in a cell if they are all 0").keeping_figures()
            });
            let error = heading.at.error(format!(
                "the rules read the column `{}`, and it is empty",
                heading.at.text()
            ));
            return Err(error.help("a spreadsheet may have saved formulas without their values: open it, and save it again").offer(first));
        }
        for field in fields {
            let unit = match heading.unit {
                Unit::Coin(coin) if mentions.always_scale(choice, field, coin.worth) => Unit::Plain,
                unit => unit,
            };
            let mut column = AmountReader::new(lexicon, unit, has_decimal_commas);
            let printed = heading.at.text().replace(' ', "_");
            column.had_coin_in_name = printed.chars().all(is_name_char);
            let name = if fold(&printed) == *field { &printed } else { field };
            let mark = if matches!(heading.unit, Unit::Coin(_)) { COINS_MARK } else { "" };
            let name =
                Word::new(heading.at.reworded(&format!("{name}{mark}")).slice(0..name.len()));
            map_all(cells(), |(row, cell)| {
                column.amount(cell).map(|it| options[row].push((name.clone(), Node::of_text(it))))
            })?;
        }
        Ok(())
    })?;
    let entries = names.into_iter().zip(options).map(|(name, fields)| {
        let fields = Node::of_entries(fields, &name.at.reworded(""));
        (name, fields)
    });
    Ok((Node::of_entries(entries.collect(), file).with_merges()?, unread))
}

/// The column headed with the choice's name, or else the first that could name its rows.
pub fn name_column(
    headings: &[Heading],
    body: &[Line],
    choice: &str,
    is_read: &dyn Fn(&Heading) -> bool,
) -> usize {
    let unread = || {
        (0..headings.len())
            .filter(|&index| !is_read(&headings[index]) && headings[index].name() != "doc")
    };
    let cells =
        |index: usize| body.iter().map(move |line| line[index].text()).filter(|it| !it.is_empty());
    let is_index = |index: usize| {
        headings[index].is_a_reference()
            && (!headings[index].names.is_empty()
                || cells(index).all(|it| it.parse::<u64>().is_ok()))
    };
    let is_unique = |index: usize| cells(index).collect::<FxHashSet<_>>().len() == body.len();
    let is_plain_first =
        headings[0].is_any_of(&NAME_HEADINGS[..2]) || headings[0].names.is_empty() && !is_index(0);
    let headed = |names: &[&str]| unread().find(|&index| headings[index].is_any_of(names));
    headed(&[choice, &format!("{choice}s")])
        .filter(|_| !is_plain_first)
        .or_else(|| {
            unread().next().filter(|&first| is_plain_first || !is_index(first) && is_unique(first))
        })
        .or_else(|| headed(&NAME_HEADINGS))
        .or_else(|| unread().find(|&index| !is_index(index)))
        .unwrap_or(0)
}

/// Leaves out subheadings. A name that stands under two of them takes each in brackets.
pub fn named_rows(body: &[Line], own: usize) -> Result<Vec<(Word, &Line)>> {
    let printed = |line: &Line| {
        without_markup(line[own].text()).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    body.iter().for_each(|line| *counts.entry(fold(&printed(line))).or_default() += 1);
    let has_twins = counts.values().any(|&count| count > 1);
    let (mut rows, mut subheading) = (Vec::new(), None);
    for line in body {
        let lone = line
            .iter()
            .find(|cell| is_filled(cell))
            .filter(|_| filled(line) == 1 && line.len() > 1);
        if let Some(cell) = lone.filter(|cell| {
            cell.text().ends_with(':')
                || has_twins
                || !is_filled(&line[own]) && own > 0 && is_filled(&line[0])
        }) {
            subheading = Some(cell.text().trim_end_matches(':'));
            continue;
        }
        check_filled(&line[own], line)?;
        let name = match (printed(line), subheading.or(Some(line[0].text()).filter(|_| own > 0))) {
            (name, Some(group)) if counts[&fold(&name)] > 1 => format!("{name} ({group})"),
            (name, _) => name,
        };
        rows.push((Word::new(line[own].reworded(&name)), line));
    }
    Ok(rows)
}
