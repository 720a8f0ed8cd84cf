//! A small pattern matcher, for the notations of other dice tools that `foreign.rs` lists.
//!
//! In a pattern, `_` is any spaces and a space is at least one. A capital stands for a part, and
//! `$1`, `$2` and so on give the parts back. Anything else is itself, in either case.
//!
//! | Capital | Part |
//! |---|---|
//! | `N`, `O` | digits; digits or nothing |
//! | `T` | exactly three digits |
//! | `C` | a comparison, or `=` |
//! | `M` | an amount of money |
//! | `W` | a word that is not one of the language's |
//! | `D`, `S` | a dice term; some suffixes of one |
//! | `E` | any text |

use super::expression::KEYWORDS;
use crate::language::cursor::Cursor;
use crate::language::money::Currency;
use crate::language::origin::Origin;
use crate::language::syntax::Form;
use crate::language::text::is_name_char;

pub struct Match {
    pub end: usize,
    parts: Vec<String>,
}

impl Match {
    pub fn fill(&self, template: &str) -> String {
        let put = |text: String, (index, part): (usize, &String)| {
            text.replace(&format!("${}", index + 1), part)
        };
        self.parts.iter().enumerate().fold(template.to_owned(), put)
    }
}

/// Every way that `pattern` fits the text at `cursor`.
pub fn matches(pattern: &str, mut cursor: Cursor, currency: &Currency) -> Vec<Match> {
    let mut signs = pattern.chars();
    let Some(sign) = signs.next() else {
        return vec![Match { end: cursor.position, parts: Vec::new() }];
    };
    let (rest, start) = (signs.as_str(), cursor.position);
    if !sign.is_ascii_uppercase() {
        let fits = match sign {
            '_' | ' ' => !cursor.take_while(|c| c == ' ').is_empty() || sign == '_',
            _ => cursor.eat(sign.encode_utf8(&mut [0; 4])),
        };
        let splits_word =
            rest.is_empty() && sign.is_alphabetic() && cursor.peek().is_some_and(is_name_char);
        return if fits && !splits_word { matches(rest, cursor, currency) } else { Vec::new() };
    }
    let mut found = Vec::new();
    for end in ends(sign, cursor, currency) {
        for mut fit in matches(rest, end, currency) {
            fit.parts.insert(0, end.since(start).text().to_owned());
            found.push(fit);
        }
    }
    found
}

/// Where a part that starts at `cursor` can end.
fn ends<'a>(part: char, mut cursor: Cursor<'a>, currency: &Currency) -> Vec<Cursor<'a>> {
    let digit = |c: char| c.is_ascii_digit();
    let fits = match part {
        'N' => !cursor.take_while(digit).is_empty(),
        'T' => cursor.take_while(digit).len() == 3,
        'O' => {
            cursor.take_while(digit);
            true
        }
        'C' => cursor.dice_comparison().is_some(),
        'M' => matches!(currency.amount(&mut cursor, true), Ok(Some(amount)) if amount.is_money),
        'W' => {
            let word = cursor.take_while(char::is_alphabetic).to_lowercase();
            !word.is_empty() && !KEYWORDS.contains(&word.as_str())
        }
        'D' => return dice_ends("", cursor),
        'S' if !cursor.peek().is_some_and(digit) => return dice_ends("d6", cursor),
        'S' => false,
        _ => return stops(cursor, |_| true),
    };
    if fits { vec![cursor] } else { Vec::new() }
}

/// The place after each character of a run, but for those inside a number.
fn stops<'a>(mut cursor: Cursor<'a>, belongs: fn(char) -> bool) -> Vec<Cursor<'a>> {
    let mut stops = Vec::new();
    while let Some(c) = cursor.peek().filter(|&c| belongs(c)) {
        cursor.advance();
        if !(c.is_ascii_digit() && cursor.peek().is_some_and(|next| next.is_ascii_digit())) {
            stops.push(cursor);
        }
    }
    stops
}

/// The longest first.
fn dice_ends<'a>(before: &str, cursor: Cursor<'a>) -> Vec<Cursor<'a>> {
    const LONGEST: usize = 24;
    let is_dice = |end: &Cursor| {
        let text = Origin::loose("", &format!("{before}{}", end.since(cursor.position).text()));
        super::expression(&text, &Currency::default()).is_ok_and(|syntax| {
            matches!(syntax.form, Form::Dice(_)) && syntax.at.text() == text.text()
        })
    };
    stops(cursor, |c| !" +-*/".contains(c))
        .into_iter()
        .take(LONGEST)
        .rev()
        .filter(is_dice)
        .collect()
}
