//! What an answer says, apart from how it is shown.

use serde::Serialize;
use serde_json::Value;

use super::chart::Chart;
use super::log::Log;

/// A headline and three more.
const MOST_SENTENCES: usize = 4;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Page {
    pub title: String,
    /// The scenario's own question.
    pub question: String,
    /// The rates of the game's coins, if they are not decimal.
    pub coins: String,
    /// The answer in plain words, with what matters most first. The first sentence is the headline.
    pub finding: Vec<String>,
    /// What else is worth knowing. It is folded away, or left to the end.
    pub notes: Vec<String>,
    /// Which plan to choose at each worth. It follows the headline.
    pub choices: Option<Table>,
    /// What the figures rest on.
    pub basis: String,
    pub sections: Vec<Section>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Section {
    pub heading: String,
    pub items: Vec<Item>,
    /// Shown on the terminal too.
    pub is_brief: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "it", rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Item {
    Text(String),
    List(Vec<String>),
    Table(Table),
    Chart(Box<Chart>),
    /// A title, and text whose layout matters.
    Code(String, String),
    /// A title, and a trajectory.
    Log(String, #[cfg_attr(test, ts(type = "unknown"))] Box<Log>),
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<TableCell>>,
}

/// One cell of a table.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TableCell {
    pub text: String,
    /// What a figure sorts by. Words have none.
    pub number: Option<f64>,
}

impl TableCell {
    pub fn figure(text: String, number: f64) -> Self {
        TableCell { text, number: Some(if number.is_finite() { number } else { 0.0 }) }
    }
}

impl<T: Into<String>> From<T> for TableCell {
    fn from(text: T) -> Self {
        TableCell { text: text.into(), number: None }
    }
}

impl Table {
    pub fn new(
        header: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<TableCell>>,
    ) -> Self {
        Table {
            header: header.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// The table and then how to read it, or nothing if it has no rows.
    pub fn with_key(self, key: &str) -> Vec<Item> {
        if self.rows.is_empty() { Vec::new() } else { vec![self.into(), Item::Text(key.into())] }
    }

    /// Leaves out each column that has nothing in it.
    pub fn without_blank_columns(mut self) -> Self {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].text.is_empty()) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| _ = row.remove(column));
            }
        }
        self
    }

    fn as_json(&self) -> Value {
        let object = |row: &Vec<TableCell>| -> Value {
            self.header.iter().cloned().zip(row.iter().map(|cell| cell.text.as_str())).collect()
        };
        self.rows.iter().map(object).collect()
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].number.is_some())
    }
}

impl From<Table> for Item {
    fn from(table: Table) -> Self {
        Item::Table(table)
    }
}

impl From<Chart> for Item {
    fn from(chart: Chart) -> Self {
        Item::Chart(Box::new(chart))
    }
}

impl Page {
    pub const NOTES: &str = "Also worth knowing";

    /// Moves the end of a long finding into the notes.
    pub fn folded(mut self) -> Self {
        let mut said = 0;
        let has_room = |entry: &&String| {
            said += 1 + entry.matches(". ").count();
            said <= MOST_SENTENCES
        };
        let kept = self.finding.iter().take_while(has_room).count().max(1).min(self.finding.len());
        self.notes.splice(0..0, self.finding.drain(kept..));
        self
    }

    /// The title, with any rates of coins.
    pub fn heading(&self) -> String {
        match self.coins.as_str() {
            "" => self.title.clone(),
            rates => format!("{} ({rates})", self.title),
        }
    }

    /// The finding and the notes, as one paragraph.
    pub fn paragraph(&self) -> String {
        [&self.finding[..], &self.notes].concat().join(" ")
    }

    pub fn add_next_steps(&mut self, steps: impl IntoIterator<Item = String>) {
        self.add_brief("What to do next", [Item::List(steps.into_iter().collect())]);
    }

    /// Adds a section for the HTML page alone. One with nothing in it is left out.
    pub fn add(&mut self, heading: &str, items: impl IntoIterator<Item = Item>) {
        self.push(heading, items.into_iter().collect(), false);
    }

    pub fn add_brief(&mut self, heading: &str, items: impl IntoIterator<Item = Item>) {
        self.push(heading, items.into_iter().collect(), true);
    }

    /// A brief section that is one table and its key. With no rows, it is left out.
    pub fn add_keyed(&mut self, heading: &str, table: Table, key: &str) {
        self.add_brief(heading, table.with_key(key));
    }

    /// A brief section that is one table of text.
    pub fn add_table<const N: usize>(
        &mut self,
        heading: &str,
        header: [&str; N],
        rows: impl IntoIterator<Item = [impl Into<TableCell>; N]>,
    ) {
        let rows = rows.into_iter().map(|row| row.map(Into::into).into());
        self.add_brief(heading, [Table::new(header, rows).into()]);
    }

    fn push(&mut self, heading: &str, mut items: Vec<Item>, is_brief: bool) {
        items.retain(|item| {
            !matches!(item, Item::Table(table) if table.rows.is_empty())
                && !matches!(item, Item::List(lines) if lines.is_empty())
        });
        if !items.is_empty() {
            self.sections.push(Section { heading: heading.into(), items, is_brief });
        }
    }

    /// Each section's table, as an object for each row.
    pub fn tables_as_json(&self) -> Value {
        let table_of = |section: &Section| {
            section.items.iter().find_map(|item| match item {
                Item::Table(table) => Some((section.heading.clone(), table.as_json())),
                _ => None,
            })
        };
        self.sections.iter().filter_map(table_of).collect()
    }

    /// Whether one of its lists has this line.
    pub fn lists(&self, line: &String) -> bool {
        let mut items = self.sections.iter().flat_map(|section| &section.items);
        items.any(|item| matches!(item, Item::List(lines) if lines.contains(line)))
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        let items = self.sections.iter().flat_map(|section| &section.items);
        items.filter_map(|item| if let Item::Chart(chart) = item { Some(&**chart) } else { None })
    }
}
