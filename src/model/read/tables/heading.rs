//! What a column's heading says: the name that rules call it by, and the unit of its bare numbers.

use crate::language::money::{Coin, Currency};
use crate::language::origin::Origin;
use crate::language::period;
use crate::language::text::{fold, is_name_char, slug};

#[derive(Clone, Copy, PartialEq)]
pub enum Unit<'a> {
    Plain,
    Coin(&'a Coin),
    Percent,
}

pub struct Heading<'a> {
    pub at: &'a Origin,
    /// `Cost (gp)` is `cost`. `Cost in gp` is `cost_in_gp`, and `cost` too.
    pub names: Vec<String>,
    pub unit: Unit<'a>,
}

impl<'a> Heading<'a> {
    pub fn read(at: &'a Origin, currency: &'a Currency) -> Self {
        let text = fold(at.text());
        let (outside, bracketed) = text.split_once(['(', '[']).unwrap_or((&text, ""));
        let coin =
            |word: &str| currency.coins().iter().find(|it| fold(&it.name) == word.replace('.', ""));
        let mut words: Vec<&str> =
            outside.split([' ', '_', '/', ',', '\n']).filter(|it| !it.is_empty()).collect();
        let is_filler =
            |word: &&str| ["in", "per", "%"].contains(word) || period::is_same(word, "day");
        let mut unit = None;
        while let Some(word) = words.pop_if(|word| is_filler(word) || coin(word).is_some()) {
            unit = unit.or(coin(word));
        }
        // The `s` of `Night(s)` is no shilling.
        let is_plural = bracketed == "s)" && !outside.ends_with(' ');
        let in_brackets =
            bracketed.split([' ', '/', ',', ')', ']']).find_map(coin).filter(|_| !is_plural);
        let unit = match unit.or(in_brackets) {
            Some(coin) => Unit::Coin(coin),
            None if text.contains('%') && !text.contains("d%") => Unit::Percent,
            None => Unit::Plain,
        };
        let full =
            if outside.chars().all(is_name_char) { outside.to_owned() } else { slug(outside) };
        let mut names = vec![full, slug(&words.join(" ")), slug(&text)];
        names.retain(|name| !name.is_empty());
        Heading { at, names, unit }
    }

    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn is_any_of(&self, names: &[&str]) -> bool {
        names.contains(&self.name())
    }

    /// Whether it is a coin and nothing else, as `GP` is.
    pub fn is_a_coin(&self) -> bool {
        matches!(self.unit, Unit::Coin(coin) if fold(&coin.name) == fold(self.at.text()).replace('.', ""))
    }

    /// Whether its column only numbers the rows, or says where they come from.
    pub fn is_a_reference(&self) -> bool {
        self.is_any_of(&[
            "id",
            "_id",
            "index",
            "no",
            "nr",
            "row",
            "unnamed_0",
            "source",
            "page",
            "book",
            "reference",
        ]) || self.names.is_empty() && self.unit == Unit::Plain
    }
}
