//! Numbers and amounts of money: reading them exactly, and writing them in the game's coins.

use super::cursor::Cursor;
use super::diagnostic::{Error, Result};
use super::fraction::Fraction;
use super::text::{fold, grouped, hint};

#[derive(Clone, Debug, PartialEq)]
pub struct Coin {
    pub name: String,
    pub worth: i32,
}

impl Coin {
    /// Signs such as `£` stand before the number, and words after it.
    pub fn label(&self, number: &str) -> String {
        match self.name.chars().filter(|c| c.is_alphabetic()).count() {
            0 => format!("{}{number}", self.name),
            1..=3 => format!("{number}{}", self.name),
            _ => format!("{number} {}", self.name),
        }
    }
}

/// A game's coins, the most valuable first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Currency(Vec<Coin>);

impl Currency {
    pub fn new(mut coins: Vec<Coin>) -> Self {
        coins.sort_by_key(|coin| -coin.worth);
        Currency(coins)
    }

    pub fn coins(&self) -> &[Coin] {
        &self.0
    }

    /// The coins that `text` mentions.
    pub fn named_in(&self, text: &str) -> impl Iterator<Item = &Coin> {
        self.coins().iter().filter(move |coin| {
            text.split(|c| !is_coin_char(c)).any(|word| coin.name.eq_ignore_ascii_case(word))
        })
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        self.named_in(text).next().is_some()
    }

    /// An amount as people say it, such as `£1 15p`. Small amounts keep their fraction.
    pub fn show(&self, amount: f64) -> String {
        let size = amount.abs();
        let decimals = match size {
            _ if size >= 19.95 => 0,
            _ if size >= 1.0 || size == 0.0 => 1,
            _ => (1.0 - size.log10().floor()).min(6.0) as i32,
        };
        let scale = 10_i128.pow(decimals as u32);
        let mut left = (size * scale as f64).round() as i128;
        let sign = if amount < 0.0 && left > 0 { "-" } else { "" };
        let number = |scaled: i128| {
            let fraction = format!(".{:01$}", scaled % scale, decimals as usize);
            grouped(scaled / scale) + fraction.trim_end_matches('0').trim_end_matches('.')
        };
        let mut parts = Vec::new();
        // After a sign such as `£`, readers expect each coin in turn, and take `£3 7d` for `£3 7s`.
        let shows_zeros = self.0.iter().any(|coin| !coin.name.starts_with(char::is_alphabetic));
        for coin in self.0.iter().filter(|coin| coin.worth > 1) {
            let worth = i128::from(coin.worth) * scale;
            if left >= worth || (shows_zeros && left > 0 && !parts.is_empty()) {
                parts.push(coin.label(&grouped(left / worth)));
                left %= worth;
            }
        }
        if left > 0 || parts.is_empty() {
            let smallest = self.0.iter().find(|coin| coin.worth == 1);
            parts.push(smallest.map_or_else(|| number(left), |coin| coin.label(&number(left))));
        }
        format!("{sign}{}", parts.join(" "))
    }

    /// Consumes the name of a coin, unless it is the `d` of a die.
    pub(super) fn eat_coin(&self, cursor: &mut Cursor) -> Option<&Coin> {
        if starts_die(cursor) || self.0.is_empty() {
            return None;
        }
        let mut end = *cursor;
        let name = fold(end.take_while(is_coin_char));
        let coin = self.0.iter().find(|coin| fold(&coin.name) == name)?;
        *cursor = end;
        Some(coin)
    }

    pub(super) fn unknown_coin(&self, cursor: &Cursor) -> Error {
        let mut end = *cursor;
        let name = end.take_while(is_coin_char);
        let error =
            end.since(cursor.position).error(format!("`{name}` is not a coin of this game"));
        if self.0.is_empty() {
            return error.help("declare coins under `currency`; to multiply, write `*`");
        }
        error.help(hint(name, self.0.iter().map(|coin| coin.name.as_str())))
    }

    /// Reads a number, or money such as `5 sp`, `£2` or `2s 6d`, if one comes next.
    pub(super) fn amount(&self, cursor: &mut Cursor, commas: bool) -> Result<Option<Amount>> {
        let Some(mut total) = self.one_amount(cursor, commas)? else { return Ok(None) };
        while total.is_money {
            let mut trial = *cursor;
            trial.take_while(|c| c == ' ');
            match self.one_amount(&mut trial, commas)? {
                Some(more) if more.is_money => total.billionths += more.billionths,
                _ => break,
            }
            *cursor = trial;
        }
        Ok(Some(total))
    }

    fn one_amount(&self, cursor: &mut Cursor, commas: bool) -> Result<Option<Amount>> {
        let mut trial = *cursor;
        let mut coin = self.eat_coin(&mut trial);
        trial.take_while(|c| c == ' ');
        let Some(number) = decimal(&mut trial, commas)? else { return Ok(None) };
        *cursor = trial;
        if coin.is_none() {
            trial.take_while(|c| c == ' ');
            coin = self.eat_coin(&mut trial);
            if coin.is_some() {
                *cursor = trial;
            }
        }
        let billionths = number * i128::from(coin.map_or(1, |coin| coin.worth));
        Ok(Some(Amount { billionths, is_money: coin.is_some() }))
    }
}

pub fn is_coin_char(c: char) -> bool {
    c.is_alphabetic() || c == '_' || c == '$' || !(c.is_ascii() || "≥≤≠“”‘’".contains(c))
}

pub(super) fn starts_die(cursor: &Cursor) -> bool {
    let size = |c: char| c.is_ascii_digit() || c == '%' || c == '(';
    cursor.peek() == Some('d') && cursor.ahead(1).is_some_and(size)
}

const BILLION: i128 = 1_000_000_000;

/// A decimal number, held exactly. Money is in the smallest coin.
#[derive(Clone, Copy)]
pub(super) struct Amount {
    billionths: i128,
    pub is_money: bool,
}

impl Amount {
    pub fn real(self, divisor: i128) -> f64 {
        self.billionths as f64 / (BILLION * divisor) as f64
    }

    pub fn exact(self, divisor: i128) -> Fraction {
        Fraction::new(self.billionths, BILLION * divisor)
    }

    pub fn whole(self) -> Option<i128> {
        (self.billionths % BILLION == 0).then_some(self.billionths / BILLION)
    }
}

/// Whether a comma and exactly three digits come next.
pub(super) fn at_thousands(cursor: &Cursor) -> bool {
    let mut trial = *cursor;
    trial.eat(",") && trial.take_while(|c| c.is_ascii_digit()).len() == 3
}

/// Reads digits with an optional fraction, in billionths.
fn decimal(cursor: &mut Cursor, commas: bool) -> Result<Option<i128>> {
    let digit = |c: char| c.is_ascii_digit();
    let at_fraction =
        |cursor: &Cursor| cursor.peek() == Some('.') && cursor.ahead(1).is_some_and(digit);
    if !cursor.peek().is_some_and(digit) && !at_fraction(cursor) {
        return Ok(None);
    }
    let start = cursor.position;
    let mut whole = cursor.take_while(digit).to_owned();
    let may_group = commas && whole.len() <= 3 && !whole.starts_with('0');
    while cursor.peek() == Some('_') && cursor.ahead(1).is_some_and(digit)
        || may_group && at_thousands(cursor)
    {
        cursor.advance();
        whole.push_str(cursor.take_while(digit));
    }
    let mut fraction = "";
    if at_fraction(cursor) {
        cursor.advance();
        fraction = cursor.take_while(digit);
    }
    if fraction == "000" {
        let error =
            cursor.since(start).error("this could be a decimal point or a mark for thousands");
        return Err(error.help(format!("write `{whole}` or `{whole}000`")));
    }
    let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    if whole.len() > 13 || fraction.len() > 9 {
        let error = cursor.since(start).error("this number has too many digits");
        return Err(
            error.help("values lie within ±2,147,483,647, and a fraction takes nine decimals")
        );
    }
    Ok(format!("{whole}{fraction:0<9}").parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_shown_in_the_games_coins() {
        let coin = |name: &str, worth| Coin { name: name.into(), worth };
        let pounds = Currency::new(vec![coin("p", 1), coin("£", 20)]);
        let shown = [0.0, 0.042, 7.96, 19.97, 35.0, -40.2, 40_000.0].map(|x| pounds.show(x));
        assert_eq!(shown, ["0p", "0.042p", "8p", "£1", "£1 15p", "-£2", "£2,000"]);
        assert_eq!(Currency::default().show(1234.4), "1,234");
        let [old, metal] = [["d", "s", "£"], ["cp", "sp", "gp"]]
            .map(|[a, b, c]| Currency::new(vec![coin(a, 1), coin(b, 12), coin(c, 240)]));
        assert_eq!(
            [old.show(727.0), old.show(720.0), metal.show(727.0)],
            ["£3 0s 7d", "£3", "3gp 7cp"]
        );
    }
}
