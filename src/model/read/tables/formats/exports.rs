//! The tables in JSON from Foundry VTT and from 5etools.

use super::FoundTable;
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::model::read::node::{Content, Node};
use crate::model::read::tables::sheet::{Line, Sheet, unpadded};

/// Wherever they stand in the file.
pub fn tables(node: &Node) -> Vec<FoundTable> {
    let is_list = |key| node.get(key).is_some_and(|it| matches!(it.content, Content::List(_)));
    let lines = if is_list("results")
        && node.items_under("results").iter().any(|row| row.get("range").is_some())
    {
        foundry(node)
    } else if is_list("rows") && is_list("collabels") {
        Ok(fivetools(node))
    } else {
        return node.children(&[]).flat_map(tables).collect();
    };
    let names = ["name", "caption"]
        .iter()
        .filter_map(|key| node.given(key))
        .map(|it| it.at.text().to_owned());
    vec![FoundTable {
        names: names.collect(),
        sheet: lines.and_then(|lines| Sheet::new(&node.at.source().name, lines)),
    }]
}

fn range(low: &Origin, high: &Origin) -> Origin {
    let (from, to) = (low.text(), high.text());
    low.reworded(&if from == to { from.into() } else { format!("{from}..{to}") })
}

/// A result's range decides when it comes up. Its weight only served to lay the ranges out.
fn foundry(table: &Node) -> Result<Vec<Line>> {
    if let Some(setting) = table.get("replacement").filter(|it| it.at.text() == "false") {
        let error = setting.error("this table is drawn from without replacement, as a deck is");
        return Err(error
            .help("write it under `decks` or, to roll on it freely, set `replacement` to true"));
    }
    let formula = table.given("formula").map_or("", |it| it.at.text());
    let header = [if formula.is_empty() { "roll" } else { formula }, "Result", "Description"]
        .map(|it| table.at.reworded(it));
    let rows = map_all(table.items_under("results"), |result| {
        let [low, high] = result.items_under("range") else {
            return Err(result.error("this result has no range").help("export the table again"));
        };
        // Foundry 13 gave a result a name and a description in place of its text.
        let texts = ["text", "name", "description"].iter().filter_map(|key| result.given(key));
        let mut texts: Line =
            texts.map(|it| it.at.respelt(unpadded(&without_html(it.at.text())))).collect();
        texts.retain(|it| !it.text().is_empty());
        texts.dedup_by(|a, b| a.text() == b.text());
        texts.resize(2, result.at.reworded(""));
        Ok([vec![range(&low.at, &high.at)], texts].concat())
    })?;
    Ok([vec![header.into()], rows].concat())
}

/// Also gives a link such as `@UUID[…]{Rope}` as its label.
fn without_html(html: &str) -> String {
    let (mut plain, mut rest) = (String::new(), html);
    while let Some(first) = rest.chars().next() {
        let is_tag =
            first == '<' && rest[1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/');
        let link = rest.strip_prefix('@').and_then(|it| it.split_once("]{")?.1.split_once('}'));
        rest = match (rest.split_once('>').filter(|_| is_tag), link) {
            (Some((tag, after)), _) => {
                plain.extend(["</p", "<br"].iter().any(|it| tag.starts_with(it)).then_some(' '));
                after
            }
            (None, Some((label, after))) => {
                plain += label;
                after
            }
            (None, None) => {
                plain.push(first);
                &rest[first.len_utf8()..]
            }
        };
    }
    [("&nbsp;", " "), ("&times;", "×"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")]
        .iter()
        .fold(plain, |text, (name, sign)| text.replace(name, sign))
}

fn fivetools(table: &Node) -> Vec<Line> {
    let rows = table.items_under("rows").iter().map(|row| row.get("row").unwrap_or(row).items());
    [table.items_under("collabels")]
        .into_iter()
        .chain(rows)
        .map(|cells| cells.iter().map(fivetools_cell).collect())
        .collect()
}

fn fivetools_cell(cell: &Node) -> Origin {
    let roll = |key| Some(&cell.get("roll")?.get(key)?.at);
    // It writes a d100's `00` as 0.
    let starts_above_zero = roll("min").is_some_and(|low| !low.text().starts_with(['-', '0']));
    let top = |high: &Origin| match high.text() {
        "0" if starts_above_zero => high.reworded("100"),
        _ => high.clone(),
    };
    match (roll("exact"), roll("min").zip(roll("max")), cell.get("entry").or(cell.get("entries"))) {
        (Some(exact), ..) => range(exact, exact),
        (_, Some((low, high)), _) => range(low, &top(high)),
        (.., Some(entry)) => entry.items().first().map_or(cell.at.clone(), fivetools_cell),
        _ => cell.at.respelt(unpadded(cell.at.text())),
    }
}
