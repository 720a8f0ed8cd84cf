//! Parses the key of a table's row, such as `3-4` or `7+ deep`, into ranges of results.

use super::arithmetic::LARGEST;
use super::cursor::Cursor;
use super::diagnostic::Result;
use super::origin::Origin;

const DOWNWARD: [&str; 5] = ["less", "lower", "under", "below", "fewer"];
const UPWARD: [&str; 6] = ["more", "higher", "over", "above", "greater", "up"];

/// The results from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub low: i32,
    pub high: i32,
}

impl Span {
    pub fn contains(self, value: i32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// As a book prints it: `3`, `3–4`, `7+` or `6 or less`.
    pub fn printed(self) -> String {
        match (self.low, self.high) {
            (low, high) if low == high => low.to_string(),
            (low, LARGEST) if low == -LARGEST => "any".into(),
            (low, LARGEST) => format!("{low}+"),
            (low, high) if low == -LARGEST => format!("{high} or less"),
            (low @ ..0, high) => format!("{low} to {high}"),
            (low, high) => format!("{low}–{high}"),
        }
    }

    /// All that lies outside `spans`, which rise.
    pub fn gaps(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
        let (mut gaps, mut next) = (Vec::new(), Some(-LARGEST));
        for span in spans {
            gaps.extend(
                next.filter(|&low| low < span.low).map(|low| Span { low, high: span.low - 1 }),
            );
            next = span.high.checked_add(1);
        }
        gaps.extend(next.map(|low| Span { low, high: LARGEST }));
        gaps
    }
}

/// The likeliest dice that run from `low` to `high`, as older books print a roll.
pub fn dice_spanning(low: i64, high: i64) -> String {
    let is_usual = |sides: i64| [3, 4, 6, 8, 10, 12, 20, 100].contains(&sides);
    if low > 0 && high % low == 0 && is_usual(high / low) {
        return match low % 10 {
            0 => format!("1d{} * {low}", high / low),
            _ => format!("{low}d{}", high / low),
        };
    }
    let span = high - low;
    let count = (1..=low.min(10))
        .find(|count| span % count == 0 && is_usual(span / count + 1))
        .unwrap_or(1);
    // Brackets keep `d66` and `d88` from being read as a die for each digit.
    let sides = match span / count + 1 {
        sides @ (33 | 44 | 66 | 88 | 333 | 444 | 666 | 888) => format!("({sides})"),
        sides => sides.to_string(),
    };
    match low - count {
        0 => format!("{count}d{sides}"),
        bonus => format!("{count}d{sides}{bonus:+}"),
    }
}

/// The spans that a key names. `otherwise` names none.
pub fn table_key(key: &Origin) -> Result<Vec<Span>> {
    spans_and_length(key).map(|(spans, _)| spans)
}

/// A key's results as they are written, and its label. One that cannot be read is all results.
pub fn results_and_label(key: &str) -> (&str, &str) {
    let length = spans_and_length(&Origin::loose("a row", key)).map_or(key.len(), |it| it.1);
    (key[..length].trim(), key[length..].trim())
}

/// A label that could be taken for more of the results goes in brackets.
pub fn labelled_key(results: &str, label: &str) -> String {
    let read = |key: &str| table_key(&Origin::loose("a row", key)).ok();
    let mut keys = [format!("{results} {label}"), format!("{results} ({label})")].into_iter();
    let key = keys.find(|key| !label.is_empty() && read(key) == read(results));
    key.unwrap_or(results.into())
}

/// Also gives how many bytes they take.
fn spans_and_length(key: &Origin) -> Result<(Vec<Span>, usize)> {
    let mut cursor = Cursor::new(key);
    let malformed = || {
        key.complaint("is not a row of a table").help(
            "a row is like `3`, `3-4`, `7+`, `6 or less`, `11, 12` or `otherwise`, with an optional label after a space",
        )
    };
    let mut spans = Vec::new();
    if cursor.eat_word("otherwise") {
        return Ok((spans, cursor.position));
    }
    loop {
        spans.push(span(&mut cursor).ok_or_else(malformed)?);
        let is_set_off = matches!(cursor.peek(), None | Some(' '));
        cursor.skip_spaces();
        if !(cursor.eat(",") || cursor.eat_word("or") || cursor.eat_word("and")) {
            is_set_off.then_some(()).ok_or_else(malformed)?;
            break;
        }
    }
    if spans.iter().any(|span| span.low > span.high) {
        return Err(key
            .error(format!("the row `{}` runs backwards", key.text()))
            .help("put the lower number first"));
    }
    Ok((spans, cursor.position))
}

fn span(cursor: &mut Cursor) -> Option<Span> {
    let is_noughts = cursor.rest().trim_start().starts_with("00");
    let low = number(cursor);
    let after_low = *cursor;
    // `00` is 100, but for where a range starts from it.
    let from = |low: i32, high: i32| Span {
        low: if is_noughts && low == 100 && high < 100 { 0 } else { low },
        high,
    };
    cursor.skip_spaces();
    if cursor.eat("..") {
        let high = number(cursor);
        return low.or(high).map(|_| from(low.unwrap_or(-LARGEST), high.unwrap_or(LARGEST)));
    }
    let (low, mut words) = (low?, *cursor);
    if cursor.eat("+") {
        return Some(Span { low, high: LARGEST });
    } else if (cursor.eat("-") || cursor.eat_word("to"))
        && let Some(high) = number(cursor)
    {
        return Some(from(low, high));
    }
    *cursor = after_low;
    if cursor.eat("-") {
        return Some(Span { low: -LARGEST, high: low });
    } else if words.eat_word("or") || words.eat_word("and") {
        words.skip_spaces();
        let mut says = |any: &[&str]| any.iter().any(|word| words.eat_word(word));
        let is_downward = says(&DOWNWARD);
        if is_downward || says(&UPWARD) {
            *cursor = words;
            let (low, high) = if is_downward { (-LARGEST, low) } else { (low, LARGEST) };
            return Some(Span { low, high });
        }
    }
    Some(Span { low, high: low })
}

fn number(cursor: &mut Cursor) -> Option<i32> {
    let mut trial = *cursor;
    trial.skip_spaces();
    let sign = if trial.eat("-") { -1 } else { 1 };
    if sign == 1 {
        trial.eat("+");
    }
    let size = match trial.take_while(|c| c.is_ascii_digit()) {
        "00" => 100,
        digits => digits.parse::<i32>().ok()?,
    };
    // In `1,000` the comma does not start a list.
    if super::money::at_thousands(&trial) && trial.ahead(1) == Some('0') {
        return None;
    }
    *cursor = trial;
    Some(sign * size)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(key: &str) -> Option<Vec<(i32, i32)>> {
        let spans = table_key(&Origin::loose("key", key)).ok()?;
        Some(spans.iter().map(|span| (span.low, span.high)).collect())
    }

    #[test]
    fn keys_are_read_as_books_print_them() {
        for (key, spans) in [
            ("07", &[(7, 7)][..]),
            ("99–00 the best", &[(99, 100)]),
            ("00-49", &[(0, 49)]),
            ("-3..-1", &[(-3, -1)]),
            ("3 - 4 uneasy", &[(3, 4)]),
            ("3 - uneasy", &[(3, 3)]),
            ("7.. deep", &[(7, LARGEST)]),
            ("91 or Higher", &[(91, LARGEST)]),
            ("..0", &[(-LARGEST, 0)]),
            ("6- miss", &[(-LARGEST, 6)]),
            ("6 or less", &[(-LARGEST, 6)]),
            ("2, 11-12 odd", &[(2, 2), (11, 12)]),
            ("Otherwise calm", &[]),
        ] {
            assert_eq!(read(key).as_deref(), Some(spans), "{key}");
        }
    }

    #[test]
    fn a_key_that_could_be_misread_is_refused() {
        for key in ["3 or so", "1,", "1,000", "4-3", "..", "1.5", "deep", "2-Mar"] {
            assert_eq!(read(key), None, "{key}");
        }
    }
}
