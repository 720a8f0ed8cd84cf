//! Parses the numbers in settings and flags: runs, days, seeds, margins and tolerances.

use super::cursor::Cursor;
use super::diagnostic::Result;
use super::limits;
use super::money::Currency;
use super::origin::Origin;
use super::text::{fold, grouped};

/// Reads `1000000`, `1_000_000`, `1,000,000`, `1 000 000`, `1e6`, `1M` or `250k`.
fn count(text: &str) -> Option<u128> {
    let text = fold(text);
    let text = text.trim_start_matches('+');
    let (number, zeros) = match text.split_once('e') {
        Some((number, power)) => (number, power.parse::<u8>().ok()?.into()),
        None => [("k", 3), ("m", 6), ("million", 6), ("b", 9), ("billion", 9), ("", 0)]
            .into_iter()
            .find_map(|(suffix, zeros)| Some((text.strip_suffix(suffix)?.trim_end(), zeros)))?,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let in_threes = whole.split([',', ' ']).skip(1).all(|group| group.len() == 3);
    // `20.000` is twenty thousand to some and twenty to others.
    if whole.is_empty() || !in_threes || fraction.len() > zeros {
        return None;
    }
    let digits = format!("{}{fraction:0<zeros$}", whole.replace([',', ' ', '_'], ""));
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().unwrap_or(u128::MAX))
}

fn within(text: &Origin, what: &str, least: u64, most: u64) -> Result<u64> {
    let typed = text.text().trim();
    let allowed = format!("give a whole number from {least} to {}", grouped(most));
    match count(typed) {
        Some(number) if (u128::from(least)..=u128::from(most)).contains(&number) => {
            Ok(number as u64)
        }
        Some(0) => Err(text.error(format!("{what} cannot be 0")).help(allowed)),
        Some(_) => Err(text
            .error(format!("{typed} is past the limit of {} for {what}", grouped(most)))
            .help(allowed)),
        None => Err(text
            .error(format!("`{typed}` is not a count for {what}"))
            .help(allowed + ", such as 28, 20,000 or 250k")),
    }
}

pub fn runs(text: &Origin) -> Result<u64> {
    within(text, "runs", 1, limits::RUNS)
}

pub fn days(text: &Origin) -> Result<u32> {
    within(text, "days", 0, limits::DAYS.into()).map(|days| days as u32)
}

pub fn cycles(text: &Origin) -> Result<u32> {
    within(text, "cycles", 1, limits::CYCLES.into()).map(|cycles| cycles as u32)
}

pub fn members(text: &Origin) -> Result<usize> {
    within(text, "members", 1, limits::MEMBERS as u64).map(|members| members as usize)
}

pub fn worlds(text: &Origin) -> Result<usize> {
    within(text, "worlds", 0, limits::WORLDS as u64).map(|worlds| worlds as usize)
}

pub fn seed(text: &Origin) -> Result<u64> {
    within(text, "the seed", 0, u64::MAX)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    /// Money is in the smallest coin.
    Amount(f64),
    /// `5%` is 0.05.
    Percentage(f64),
}

/// Reads a number that may have a fraction, an amount of money or a percentage. None is negative.
pub fn quantity(text: &Origin, currency: &Currency) -> Result<Quantity> {
    let mut cursor = Cursor::new(text);
    cursor.skip_lines();
    let quantity = next_quantity(&mut cursor, currency)?;
    cursor.skip_lines();
    quantity.filter(|_| cursor.peek().is_none()).ok_or_else(|| {
        text.complaint("is not an amount").help(
            "give a number of 0 or more, money in the game's coins, or a percentage such as 5%",
        )
    })
}

pub fn next_quantity(cursor: &mut Cursor, currency: &Currency) -> Result<Option<Quantity>> {
    let Some(amount) = currency.amount(cursor, true)? else { return Ok(None) };
    let mut trial = *cursor;
    trial.skip_spaces();
    if !amount.is_money && (trial.eat("%") || trial.eat_word("points") || trial.eat_word("point")) {
        *cursor = trial;
        return Ok(Some(Quantity::Percentage(amount.real(100))));
    }
    Ok(Some(Quantity::Amount(amount.real(1))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_may_be_typed_many_ways() {
        for text in [
            "1000000",
            "1_000_000",
            "1,000,000",
            "1\u{a0}000\u{a0}000",
            "1e6",
            "1M",
            "1000k",
            "0.001b",
        ] {
            assert_eq!(count(text), Some(1_000_000), "{text}");
        }
    }

    #[test]
    fn a_doubtful_count_is_refused() {
        for text in ["20.000", "1,5", "1.5", "-3", "", "k", "ten"] {
            assert_eq!(count(text), None, "{text}");
        }
    }
}
