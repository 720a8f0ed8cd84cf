//! A table's keys: a span of results, as books print it, and an optional label.

use super::arithmetic::LARGEST;
use super::cursor::Cursor;
use super::diagnostic::Result;
use super::origin::Origin;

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
}

pub fn table_key(key: &Origin) -> Result<Span> {
    let mut cursor = Cursor::new(key);
    let malformed = || {
        key.error(format!("`{}` is not a row of a table", key.text()))
            .help("a row is like `3`, `3-4`, `7+` or `..0`, with an optional label after a space")
    };
    let low = number(&mut cursor);
    let after_low = cursor;
    cursor.skip_spaces();
    let span = if cursor.eat("..") {
        let high = number(&mut cursor);
        (low.or(high)).map(|_| Span { low: low.unwrap_or(-LARGEST), high: high.unwrap_or(LARGEST) })
    } else if cursor.eat("+") {
        low.map(|low| Span { low, high: LARGEST })
    } else if (cursor.eat("-") || cursor.eat_word("to"))
        && let Some(high) = number(&mut cursor)
    {
        low.map(|low| Span { low, high })
    } else {
        cursor = after_low;
        low.map(|low| Span { low, high: low })
    };
    let span = span.filter(|_| matches!(cursor.peek(), None | Some(' '))).ok_or_else(malformed)?;
    cursor.skip_spaces();
    // `3 or less` and `1, 2` would otherwise be read as one number and a label.
    if cursor.eat_word("or") || cursor.eat_word("and") || cursor.peek() == Some(',') {
        return Err(malformed());
    }
    if span.low > span.high {
        return Err(key
            .error(format!("the row `{}` runs backwards", key.text()))
            .help("put the lower number first"));
    }
    Ok(span)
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
    *cursor = trial;
    Some(sign * size)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(key: &str) -> Option<(i32, i32)> {
        table_key(&Origin::loose("key", key)).ok().map(|span| (span.low, span.high))
    }

    #[test]
    fn keys_are_read_as_books_print_them() {
        assert_eq!(read("07"), Some((7, 7)));
        assert_eq!(read("99–00 the best"), Some((99, 100)));
        assert_eq!(read("-3..-1"), Some((-3, -1)));
        assert_eq!(read("3 - 4 uneasy"), Some((3, 4)));
        assert_eq!(read("3 - uneasy"), Some((3, 3)));
        assert_eq!(read("7.. deep"), Some((7, LARGEST)));
        assert_eq!(read("..0"), Some((-LARGEST, 0)));
    }

    #[test]
    fn a_key_that_could_be_misread_is_refused() {
        for key in ["3 or less", "1, 2", "4-3", "..", "3-", "1.5", "deep"] {
            assert_eq!(read(key), None, "{key}");
        }
    }
}
