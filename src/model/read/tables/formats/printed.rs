//! Lines copied from a PDF, in which nothing but spaces parts the cells.

use crate::language::diagnostic::Result;
use crate::language::money::{Currency, is_coin_char};
use crate::language::origin::{Origin, Source};
use crate::language::span::results_and_label;
use crate::language::text::{fold, plain_sign};
use crate::model::read::tables::sheet::Sheet;

type Cells = Vec<String>;

pub fn sheet(name: &str, text: &str, currency: &Currency) -> Result<Sheet> {
    let lines: Vec<String> = text.split(['\r', '\n']).map(without_leaders).collect();
    let lines: Vec<&str> = lines.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).collect();
    let rows = (in_columns(&lines).or_else(|| by_results(&lines, currency)))
        .unwrap_or_else(|| by_amounts(&lines, currency));
    let source = Source::new(name, text);
    let line = |cells: Cells| cells.iter().map(|cell| Origin::new(&source, 0, cell)).collect();
    Sheet::new(name, rows.into_iter().map(line).collect())
}

/// With a wide gap for each row of dots that leads the eye to a price.
fn without_leaders(line: &str) -> String {
    let line = line.replace('…', "...").replace(". . .", "...").replace('\u{a0}', " ");
    let parts = line.split("...").map(|part| part.trim_start_matches(['.', ' ']));
    parts.collect::<Vec<_>>().join("  ")
}

/// None unless wide gaps split most lines alike.
fn in_columns(lines: &[&str]) -> Option<Vec<Cells>> {
    let cells = |line: &&str| -> Cells {
        line.split("  ").map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect()
    };
    let rows: Vec<Cells> = lines.iter().map(cells).collect();
    let width = rows.iter().map(Vec::len).max().filter(|&width| width > 1)?;
    (3 * rows.iter().filter(|row| row.len() == width).count() >= 2 * rows.len()).then_some(rows)
}

/// None unless most lines start with a roll's results. Any other continues the line above.
fn by_results(lines: &[&str], currency: &Currency) -> Option<Vec<Cells>> {
    let (mut rows, mut numbered) = (Vec::<Cells>::new(), 0);
    for line in lines {
        let (results, rest) = results_and_label(line);
        let is_a_price = rest.split(' ').next().is_some_and(|it| currency.is_named_in(it));
        match rows.last_mut() {
            _ if !rest.is_empty() && !is_a_price && results.starts_with(char::is_numeric) => {
                numbered += 1;
                rows.push(vec![results.into(), rest.into()]);
            }
            Some(above) if numbered > 0 => above[1] += &format!(" {line}"),
            _ => rows.push(match line.split_once(' ') {
                Some((die, rest)) if die.contains(['%']) || die.contains(char::is_numeric) => {
                    vec![die.into(), rest.into()]
                }
                _ => vec![(*line).into()],
            }),
        }
    }
    (numbered > 1 && 3 * numbered >= lines.len()).then_some(rows)
}

/// A name, and then each amount that ends the line. The line above the first is the headings.
fn by_amounts(lines: &[&str], currency: &Currency) -> Vec<Cells> {
    let mut rows: Vec<Cells> = lines.iter().map(|line| name_and_amounts(line, currency)).collect();
    let mut widths: Vec<usize> = rows.iter().map(Vec::len).filter(|&width| width > 1).collect();
    widths.sort_unstable();
    let width = widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(1);
    for row in rows.iter_mut().filter(|row| row.len() > width) {
        // What is left over is part of the name, as in `Room 2`.
        let name = row.drain(..=row.len() - width).collect::<Cells>().join(" ");
        row.insert(0, name);
    }
    let first = rows.iter().position(|row| row.len() > 1);
    if let Some(above) = first.and_then(|first| first.checked_sub(1)) {
        let mut words = Cells::new();
        for word in lines[above].split_whitespace() {
            match words.last_mut() {
                Some(last) if is_tail(word) || last.ends_with(" per") => {
                    *last += &format!(" {word}")
                }
                _ => words.push(word.into()),
            }
        }
        if words.len() >= width {
            let name = words.drain(..=words.len() - width).collect::<Cells>().join(" ");
            rows[above] = [vec![name], words].concat();
        }
    }
    rows
}

/// Whether a word of a heading belongs with the one before it.
fn is_tail(word: &str) -> bool {
    word.starts_with(['(', '/']) || word == "per"
}

fn name_and_amounts(line: &str, currency: &Currency) -> Cells {
    let worth = |text: &str| currency.named_in(text).next().map(|coin| coin.worth);
    let is_figure = |word: &str| {
        let digits = word.trim_start_matches(|c: char| "+-−d".contains(c) || !c.is_ascii());
        digits.trim_start_matches('$').starts_with(|c: char| c.is_ascii_digit())
    };
    let is_nothing =
        |word: &str| word.chars().all(|c| plain_sign(c) == '-') || fold(word) == "free";
    let is_unit = |word: &str| {
        let word = word.trim_end_matches(['.', ',', '*']);
        word.chars().all(is_coin_char) && (worth(word).is_some() || word.chars().count() <= 2)
    };
    let (mut words, mut amounts): (Vec<&str>, Cells) = (line.split_whitespace().collect(), vec![]);
    loop {
        let taken = match words[..] {
            [_, .., last] if is_figure(last) || is_nothing(last) => 1,
            [_, .., figure, unit] if is_figure(figure) && is_unit(unit) => 2,
            _ => break,
        };
        let amount = words.split_off(words.len() - taken).join(" ");
        match amounts.first_mut() {
            // `1 gp 5 sp` is one price.
            Some(next) if worth(next).is_some() && worth(&amount) > worth(next) => {
                *next = format!("{amount} {next}")
            }
            _ => amounts.insert(0, amount),
        }
    }
    [vec![words.join(" ")], amounts].concat()
}
