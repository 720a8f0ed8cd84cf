//! Cells that no rule names yet, read both as a list of options and as a table to roll on.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::cell::AmountReader;
use super::heading::Heading;
use super::lexicon::Lexicon;
use super::markup::without_markup;
use super::options::{name_column, named_rows};
use super::rolled::{die_in, header_and_body, is_range};
use super::sheet::{Line, Sheet, filled, is_filled};
use super::{formats, mangled};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::span::{dice_spanning, results_and_label, table_key};
use crate::language::text::{fold, grouped, plain_sign, slug};
use crate::model::read::files::Files;
use crate::model::read::node::Node;

const NAME: &str = "what was pasted";

pub struct Pasted {
    sheet: Sheet,
    lexicon: Lexicon,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PastedOptions {
    /// What the heading over the names suggests for the choice.
    pub name: String,
    /// Each column's heading, and the field that it suggests. Text is `doc`.
    pub columns: Vec<(String, String)>,
    /// Each option's name, and its cells as the rules would hold them.
    pub rows: Vec<(String, Vec<String>)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PastedRolls {
    pub name: String,
    pub roll: String,
    /// The results, the label, and a statement if the words make one.
    pub rows: Vec<(String, String, String)>,
}

impl Pasted {
    pub fn of_text(text: &str, rulebooks: &[Node], scenario: &Node) -> Result<Self> {
        if text.len() > limits::FILE_BYTES {
            let error = Error::new("this is past the limit of 1 MiB for a paste");
            return Err(error.help("copy just the table"));
        }
        let lexicon = Lexicon::of(&Vec::from_iter(rulebooks), scenario, false);
        Self::new(formats::pasted(NAME, text, &lexicon.currency)?, lexicon)
    }

    pub fn of_file(
        files: &dyn Files,
        path: &Path,
        rulebooks: &[Node],
        scenario: &Node,
    ) -> Result<Self> {
        let lexicon = Lexicon::of(&Vec::from_iter(rulebooks), scenario, false);
        Self::new(formats::read(files, path, None)?, lexicon)
    }

    fn new(sheet: Sheet, lexicon: Lexicon) -> Result<Self> {
        let [rows, columns] = limits::PASTED;
        if sheet.lines.is_empty() {
            return Err(Error::new("there is nothing here to read").help("copy the table again"));
        } else if sheet.lines.len() > rows + 1 || sheet.lines[0].len() > columns {
            let limit = format!("{} rows and {columns} columns", grouped(rows));
            return Err(Error::new(format!("this is past the limit of {limit} for a paste"))
                .help("copy the part that players choose from"));
        }
        Ok(Pasted { sheet, lexicon })
    }

    /// Whether its first column is mostly a roll's results.
    pub fn looks_rolled(&self) -> bool {
        let lines = &self.sheet.lines;
        let numbered = lines.iter().filter(|line| is_range(&line[0], &self.lexicon)).count();
        let has_die = lines.iter().any(|line| die_in(&line[0], &self.lexicon).is_some());
        2 * numbered >= lines.len() && (has_die || lines[0].len() == 2)
    }

    pub fn as_options(&self) -> Result<PastedOptions> {
        let (mut sheet, lexicon) = (self.sheet.clone(), &self.lexicon);
        let wide = sheet.first_wide_line().unwrap_or(0);
        let is_amount = |cell: &Origin| {
            let starts_well = cell.text().contains(|c: char| c.is_ascii_digit())
                && !cell.text().starts_with(|c: char| c.is_uppercase());
            starts_well || is_filled(cell) && lexicon.is_nothing(cell.text())
        };
        if sheet.lines[wide].len() == 1 || sheet.lines[wide][1..].iter().any(is_amount) {
            let made_up = self.headings_for(&sheet.lines[wide..]);
            sheet.lines.insert(wide, made_up);
        }
        let has_decimal_commas = sheet.has_decimal_commas;
        let at = Origin::loose(NAME, NAME);
        let (header, body) = sheet.split(Some(wide), &at, "for the option and each amount")?;
        let headings = Vec::from_iter(header.iter().map(|it| Heading::read(it, &lexicon.currency)));
        let own = name_column(&headings, &body, "", &|_| false);
        let named = named_rows(&body, own)?;
        let mut seen = FxHashSet::default();
        if let Some((twin, _)) = named.iter().find(|(name, _)| !seen.insert(name.folded.clone())) {
            return Err(twin.complaint("is listed twice").help("rename or remove one of them"));
        }
        let mut rows = Vec::from_iter(named.iter().map(|it| (it.0.written().to_owned(), vec![])));
        let mut columns = Vec::new();
        for (index, heading) in headings.iter().enumerate().filter(|(index, _)| *index != own) {
            let reader = || AmountReader::new(lexicon, heading.unit, has_decimal_commas);
            let cells = || named.iter().map(|(_, line)| &line[index]);
            let given = || cells().filter(|cell| is_filled(cell));
            let amounts = given().filter(|it| is_amount(it) || reader().takes(it)).count();
            let is_text = heading.is_a_reference() || 2 * amounts <= given().count();
            let mut reader = reader();
            let texts = map_all(cells(), |cell| match is_text || !is_filled(cell) {
                true => Ok(without_markup(cell.text())),
                false => reader.amount(cell).map(|it| self.with_coins_closed_up(it.text())),
            })?;
            rows.iter_mut().zip(texts).for_each(|((_, cells), text)| cells.push(text));
            let shortest = heading.names.iter().min_by_key(|name| name.len());
            let field = match shortest.filter(|it| !it.starts_with(|c: char| c.is_ascii_digit())) {
                _ if heading.is_a_reference() => String::new(),
                _ if is_text => "doc".into(),
                _ if heading.is_a_coin() => "price".into(),
                name => name.cloned().unwrap_or(format!("amount_{index}")),
            };
            columns.push((heading.at.text().to_owned(), field));
        }
        let name = Some(headings[own].name()).filter(|it| !["name", "option"].contains(it));
        Ok(PastedOptions { name: name.unwrap_or_default().into(), columns, rows })
    }

    /// For rows that came with none.
    fn headings_for(&self, lines: &[Line]) -> Line {
        let has_coins = |index: usize| {
            lines.iter().any(|line| self.lexicon.currency.is_named_in(line[index].text()))
        };
        let price = (1..lines[0].len()).find(|&index| has_coins(index));
        let heading = |index: usize| match index {
            0 => "name".into(),
            _ if price == Some(index) => "price".into(),
            _ => format!("column {}", index + 1),
        };
        (0..lines[0].len()).map(|index| lines[0][0].reworded(&heading(index))).collect()
    }

    /// `5 sp` as `5sp`, which is how the rules write it.
    fn with_coins_closed_up(&self, amount: &str) -> String {
        let words: Vec<&str> = amount.split(' ').collect();
        let coin = |word: &str| {
            self.lexicon.currency.coins().iter().find(|it| fold(&it.name) == fold(word))
        };
        let closed = words.chunks(2).map(|pair| match pair {
            [number, name] if number.parse::<f64>().is_ok() => Some(coin(name)?.label(number)),
            _ => None,
        });
        closed.collect::<Option<Vec<_>>>().map_or(amount.into(), |parts| parts.join(" "))
    }

    /// `purse` is the value that paying takes from, if the game has one.
    pub fn as_rolls(&self, purse: Option<&str>) -> Result<PastedRolls> {
        let (lexicon, at) = (&self.lexicon, Origin::loose(NAME, NAME));
        let lines = &self.sheet.lines;
        let is_numbered = lines.iter().any(|line| filled(line) > 1 && is_range(&line[0], lexicon));
        let (header, body) = match lines[0].len() {
            1 => (vec![at.reworded("")], lines.clone()),
            _ => header_and_body(self.sheet.clone(), &at, lexicon)?,
        };
        let rows = map_all(body.iter().zip(1..), |(line, number): (&Line, usize)| {
            let results = if is_numbered {
                mangled::check_range(&line[0])?;
                table_key(&line[0])?;
                results_and_label(line[0].text()).0.chars().map(plain_sign).collect()
            } else {
                number.to_string()
            };
            let cells = line[usize::from(is_numbered)..].iter().filter(|cell| is_filled(cell));
            let cells: Vec<String> = cells.map(|cell| without_markup(cell.text())).collect();
            let clauses = cells.iter().flat_map(|cell| cell.split_inclusive([':', ';', '\n']));
            let (mut label, mut statements) = (Vec::new(), Vec::new());
            for clause in clauses.flat_map(|it| it.split_inclusive(". ")).map(str::trim) {
                let parts = clause.trim_end_matches(['.', ';']).split(" and ");
                let whole = self.statement(clause.trim_end_matches(['.', ';']), purse);
                let each: Option<Vec<_>> = parts.map(|it| self.statement(it, purse)).collect();
                match each.or(whole.map(|it| vec![it])) {
                    Some(own) => statements.extend(own),
                    None => label.push(clause),
                }
            }
            let label = label.join(" ").trim_end_matches(['.', ':', ';']).to_owned();
            Ok((results, label, statements.join("; ")))
        })?;
        let spans = rows.iter().filter_map(|row| table_key(&at.reworded(&row.0)).ok()).flatten();
        let ends = spans.flat_map(|it| [it.low, it.high]).filter(|end| end.abs() <= limits::FACES);
        let ends: Vec<i64> = ends.map(i64::from).collect();
        let (low, high) = (ends.iter().min().unwrap_or(&1), ends.iter().max().unwrap_or(&6));
        let headed = header.iter().find_map(|cell| die_in(cell, lexicon));
        let named = header.get(1).map(|cell| slug(cell.text()));
        Ok(PastedRolls {
            name: named.filter(|it| !it.starts_with("column_")).unwrap_or_default(),
            roll: headed.map_or_else(|| dice_spanning(*low, *high), |die| die.text().into()),
            rows,
        })
    }

    /// Words that say exactly one thing to do, such as "lose 1d4 hp", "+1 stress" or "pay 5 sp".
    fn statement(&self, clause: &str, purse: Option<&str>) -> Option<String> {
        let lexicon = &self.lexicon;
        if clause.contains('=') && lexicon.is_statement(clause) {
            return Some(clause.into());
        }
        let folded = fold(clause);
        let words = folded.trim_start_matches("you ");
        let signed = words.split_at_checked(1).filter(|(sign, _)| ["+", "-"].contains(sign));
        let (verb, rest) = signed.or(words.split_once(' '))?;
        let sign = match verb {
            "+" | "gain" | "regain" | "recover" | "earn" | "win" | "find" => "+=",
            "-" | "lose" | "pay" | "spend" => "-=",
            _ => return None,
        };
        let named = rest.rsplit_once(' ').filter(|(_, name)| lexicon.declares_name(name));
        let (amount, target) = match named {
            Some(named) => named,
            None if lexicon.is_money(&lexicon.expression(rest)?) => (rest, purse?),
            None => return None,
        };
        lexicon.expression(amount)?;
        Some(format!("{target} {sign} {}", self.with_coins_closed_up(amount)))
    }
}
