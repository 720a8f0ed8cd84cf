//! Numbers and coins as tables print them, respelt as the language writes them.

use crate::language::money::Currency;
use crate::language::text::{fold, plain_sign};

/// A comma or a point that could be either a decimal mark or one for thousands.
pub struct AmbiguousNumber {
    pub readings: [String; 2],
}

/// Respells each number in `text`: `1 500`, `0,5`, `1.500,25`, `1,5E+03` and `1½`.
pub fn plain_numbers(text: &str, has_decimal_commas: bool) -> Result<String, AmbiguousNumber> {
    let chars: Vec<char> =
        text.chars().map(|c| if plain_sign(c) == ' ' { ' ' } else { c }).collect();
    let (mut plain, mut at) = (String::new(), 0);
    while at < chars.len() {
        let starts = (chars[at].is_ascii_digit() || vulgar(chars[at]).is_some())
            && !plain.ends_with(|c: char| c.is_ascii_digit() || c == '.' || c == 'd' || c == 'D');
        if !starts {
            plain.push(chars[at]);
            at += 1;
            continue;
        }
        let end = end_of_number(&chars, at);
        let number: String = chars[at..end].iter().collect();
        plain += &plain_number(&number, has_decimal_commas).map_err(
            |AmbiguousNumber { readings }| {
                let rest: String = chars[end..].iter().collect();
                AmbiguousNumber { readings: readings.map(|it| format!("{plain}{it}{rest}")) }
            },
        )?;
        at = end;
    }
    Ok(plain)
}

fn vulgar(c: char) -> Option<&'static str> {
    [('½', ".5"), ('¼', ".25"), ('¾', ".75")].into_iter().find(|it| it.0 == c).map(|it| it.1)
}

fn end_of_number(chars: &[char], start: usize) -> usize {
    let digits_from =
        |at: usize| chars[at.min(chars.len())..].iter().take_while(|c| c.is_ascii_digit()).count();
    let mut end = start + digits_from(start);
    loop {
        let next = chars.get(end + 1).copied();
        end += match chars.get(end) {
            Some(',' | '.') if digits_from(end + 1) > 0 => 1 + digits_from(end + 1),
            Some(' ' | '\'' | '’') if digits_from(end + 1) == 3 => 4,
            Some('E' | 'e') if matches!(next, Some('+' | '-')) && digits_from(end + 2) > 0 => {
                return end + 2 + digits_from(end + 2);
            }
            Some(' ') if next.and_then(vulgar).is_some() => return end + 2,
            Some(&c) if vulgar(c).is_some() => return end + 1,
            _ => return end,
        };
    }
}

fn plain_number(number: &str, has_decimal_commas: bool) -> Result<String, AmbiguousNumber> {
    if let Some(decimals) = number.chars().next_back().and_then(vulgar) {
        return Ok(format!("0{}{decimals}", number.replace(|c: char| !c.is_ascii_digit(), ""))
            .trim_start_matches('0')
            .to_owned());
    } else if number.contains(['E', 'e']) {
        return Ok(number.replace(',', ".").parse().map_or(number.to_owned(), decimal));
    }
    let is_spaced = number.contains([' ', '\'', '’']);
    let number = number.replace([' ', '\'', '’'], "");
    let Some(last) = number.rfind([',', '.']) else { return Ok(number) };
    let (whole, mark, tail) = (&number[..last], &number[last..=last], &number[last + 1..]);
    let digits = whole.replace([',', '.'], "");
    let in_threes = whole.split([',', '.']).skip(1).all(|group| group.len() == 3);
    let could_group =
        tail.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') && !is_spaced;
    let as_decimal = format!("{digits}.{tail}{}", if tail.len() == 3 { "0" } else { "" });
    Ok(match mark {
        _ if !in_threes => number,
        _ if whole.contains(mark) && tail.len() == 3 => format!("{digits}{tail}"),
        "," if could_group && has_decimal_commas => {
            return Err(AmbiguousNumber { readings: [as_decimal, format!("{digits}{tail}")] });
        }
        // The language reads the one, and asks about the other.
        _ if could_group || whole.contains(mark) => number,
        _ if tail.bytes().all(|digit| digit == b'0') => digits,
        _ => as_decimal,
    })
}

/// A number that a workbook holds, to the 15 figures that it shows. It never has exactly three
/// decimals, which could pass for thousands.
pub fn decimal(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    let text = format!("{}", (rounded * 1e9).round() / 1e9 + 0.0);
    if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
        text + "0"
    } else {
        text
    }
}

/// `8 s.p.` as `8 sp`, `3 crowns` as `3 crown`, and `2 gp, 3 sp` as `2 gp 3 sp`.
pub fn plain_coins(text: &str, currency: &Currency) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = match first.is_alphabetic() {
            true => rest.find(|c: char| !c.is_alphabetic() && c != '.').unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let (word, after) = rest.split_at(length);
        let name = fold(&word.replace('.', ""));
        let is_it = |coin: &&str| {
            fold(coin) == name || coin.len() > 1 && format!("{}s", fold(coin)) == name
        };
        let follows_a_number = plain.trim_end().ends_with(|c: char| c.is_ascii_digit() || c == ')');
        let is_a_die = name == "d"
            && !word.contains('.')
            && after.starts_with(|c: char| c.is_ascii_digit() || "%(".contains(c));
        let coins = currency.coins().iter().map(|coin| coin.name.as_str());
        rest = after;
        let Some(coin) = coins.clone().find(is_it).filter(|_| follows_a_number && !is_a_die) else {
            plain += word;
            continue;
        };
        plain += if word.contains('.') || name != fold(coin) { coin } else { word };
        let next = after.trim_start_matches([',', '&', ' ']);
        if next.starts_with(|c: char| c.is_ascii_digit())
            && (next.len() < after.len() || word.ends_with('.'))
        {
            plain.push(' ');
            rest = next;
        }
    }
    plain
}
