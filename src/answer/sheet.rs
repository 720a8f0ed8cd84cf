//! Tables of figures at full precision, which become CSV files and lists in JSON.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize, Serializer};

use crate::model::game::Game;

/// One cell. An empty text and a number that is not finite are left blank.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Field<'a> {
    Text(Cow<'a, str>),
    Whole(i64),
    Real(f64),
    Blank,
}

impl Field<'_> {
    /// A result or a setting, which is written with no point where it is whole.
    pub fn exact(number: f64) -> Self {
        if number.fract() == 0.0 { Field::Whole(number as i64) } else { number.into() }
    }
}

impl<'a> From<&'a str> for Field<'a> {
    fn from(text: &'a str) -> Self {
        Field::Text(text.into())
    }
}

impl From<String> for Field<'_> {
    fn from(text: String) -> Self {
        Field::Text(text.into())
    }
}

impl From<f64> for Field<'_> {
    fn from(number: f64) -> Self {
        if number.is_finite() { Field::Real(number + 0.0) } else { Field::Blank }
    }
}

impl From<i32> for Field<'_> {
    fn from(number: i32) -> Self {
        Field::Whole(number.into())
    }
}

impl From<u64> for Field<'_> {
    fn from(number: u64) -> Self {
        Field::Whole(number as i64)
    }
}

impl<'a, T: Into<Field<'a>>> From<Option<T>> for Field<'a> {
    fn from(field: Option<T>) -> Self {
        field.map_or(Field::Blank, Into::into)
    }
}

/// A row of fields from values of mixed types.
macro_rules! row {
    ($($field:expr),* $(,)?) => { vec![$($crate::answer::sheet::Field::from($field)),*] };
}
pub(crate) use row;

pub fn yes_or_no(truth: bool) -> &'static str {
    if truth { "yes" } else { "no" }
}

pub type Rows<'a> = Box<dyn Iterator<Item = Vec<Field<'a>>> + 'a>;

/// What a sheet's rows are made from, each time that they are asked for.
pub trait Source: Send + Sync {
    fn rows(&self) -> Rows<'_>;
}

#[derive(Clone)]
pub struct Sheet {
    pub file: &'static str,
    /// Its name in the answer's JSON, if it is printed there.
    pub key: Option<&'static str>,
    pub header: Vec<String>,
    /// The coin that its money is counted in, which its file names in one more column.
    pub coin: Option<String>,
    source: Arc<dyn Source>,
}

impl fmt::Debug for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sheet").field("file", &self.file).finish_non_exhaustive()
    }
}

impl Sheet {
    pub fn new<'a>(
        file: &'static str,
        header: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = Vec<Field<'a>>>,
    ) -> Self {
        let header = Vec::from_iter(header.into_iter().map(|name| name.to_string()));
        let mut stored = Stored { width: header.len(), ..Stored::default() };
        rows.into_iter().for_each(|row| stored.push(file, row));
        Sheet { file, key: None, header, coin: None, source: Arc::new(stored) }
    }

    /// For rows that could be too many to keep.
    pub fn streamed(file: &'static str, header: &[&str], source: impl Source + 'static) -> Self {
        let header = header.iter().map(|name| name.to_string()).collect();
        Sheet { file, key: None, header, coin: None, source: Arc::new(source) }
    }

    pub fn printed_as(self, key: &'static str) -> Self {
        Sheet { key: Some(key), ..self }
    }

    pub fn in_coins_of(self, game: &Game) -> Self {
        let smallest = game.currency.coins().iter().find(|coin| coin.worth == 1);
        Sheet { coin: smallest.map(|coin| coin.name.clone()), ..self }
    }

    pub fn rows(&self) -> Rows<'_> {
        self.source.rows()
    }
}

/// A field whose text is kept once for the whole sheet, since a name fills thousands of rows.
#[derive(Deserialize, Serialize)]
enum StoredField {
    Text(usize),
    Whole(i64),
    Real(f64),
    Blank,
}

#[derive(Default)]
struct Stored {
    width: usize,
    /// Each [`StoredField`] in as few bytes as it needs.
    cells: Vec<u8>,
    texts: IndexSet<String, FxBuildHasher>,
}

impl Stored {
    fn push(&mut self, file: &str, row: Vec<Field>) {
        assert_eq!(row.len(), self.width, "a row of {file} fills its header");
        for field in row {
            let stored = match field {
                Field::Text(text) if text.is_empty() => StoredField::Blank,
                Field::Text(text) => StoredField::Text(match self.texts.get_index_of(&*text) {
                    Some(place) => place,
                    None => self.texts.insert_full(text.into_owned()).0,
                }),
                Field::Whole(number) => StoredField::Whole(number),
                Field::Real(number) => StoredField::Real(number),
                Field::Blank => StoredField::Blank,
            };
            let mut room = [0; 16];
            self.cells.extend_from_slice(
                postcard::to_slice(&stored, &mut room).expect("a field is small"),
            );
        }
    }
}

impl Source for Stored {
    fn rows(&self) -> Rows<'_> {
        let mut rest = &self.cells[..];
        Box::new(std::iter::from_fn(move || {
            let mut row = Vec::with_capacity(self.width);
            for _ in 0..self.width {
                let stored;
                (stored, rest) = postcard::take_from_bytes(rest).ok()?;
                row.push(match stored {
                    StoredField::Text(place) => Field::Text(self.texts[place].as_str().into()),
                    StoredField::Whole(number) => Field::Whole(number),
                    StoredField::Real(number) => Field::Real(number),
                    StoredField::Blank => Field::Blank,
                });
            }
            Some(row)
        }))
    }
}

/// An object for each row.
impl Serialize for Sheet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let by_heading =
            |row| self.header.iter().zip(row).collect::<IndexMap<_, _, FxBuildHasher>>();
        serializer.collect_seq(self.rows().map(by_heading))
    }
}

/// A user's name for a column, with `mark` added if it clashes with one of the sheet's `own`.
pub fn apart(name: String, own: &[&str], mark: &str) -> String {
    if own.contains(&name.as_str()) { name + mark } else { name }
}
