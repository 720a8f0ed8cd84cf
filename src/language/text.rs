//! Helpers for text: comparing names, suggesting spellings, and making text safe to print.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The form in which two spellings of one name are equal.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        return name.trim().to_ascii_lowercase();
    }
    let visible: String = name.nfkc().filter(|&c| !is_invisible(c)).collect();
    visible.trim().to_lowercase()
}

/// As [`fold`], with `_` for spaces and hyphens.
pub fn loosely(name: &str) -> String {
    fold(name).replace([' ', '-'], "_")
}

/// A printed name as an expression can hold it: `Sea-coal (sack)` is `sea_coal_sack`.
pub fn slug(printed: &str) -> String {
    words_in(&fold(printed)).join("_")
}

/// A declared name as a sentence says it: `max_hp` is "max hp".
pub fn spoken(name: &str) -> String {
    name.replace('_', " ").trim().into()
}

/// `pay(amount)` is `pay`.
pub fn without_arguments(heading: &str) -> &str {
    heading.split('(').next().unwrap_or_default()
}

/// The runs of characters that could be names.
pub fn words_in(text: &str) -> Vec<&str> {
    text.split(|c| !is_name_char(c)).filter(|word| !word.is_empty()).collect()
}

/// Each mark that opens a quoted name, with the one that closes it.
pub const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// A printed name as an expression must write it.
pub fn spelt(printed: &str) -> String {
    match QUOTES.iter().find(|(_, closing)| !printed.contains(*closing)) {
        Some((opening, closing)) if !printed.chars().all(is_name_char) => {
            format!("{opening}{printed}{closing}")
        }
        _ => printed.to_owned(),
    }
}

/// A plan's or a member's name as an intent writes it, with `_` for a space.
pub fn spelt_loosely(printed: &str) -> String {
    let bare = printed.replace(' ', "_");
    if bare.chars().all(is_name_char) { bare } else { spelt(printed) }
}

/// Characters of no width, which come along with text copied from a page.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// The keyboard character that a pasted sign stands for.
pub fn plain_sign(c: char) -> char {
    match c {
        '−' | '–' | '—' | '‐' | '‑' | '‒' | '―' | '﹣' | '－' => '-',
        '×' | '✕' | '✖' | '⨯' | '∗' | '⋅' | '·' | '＊' => '*',
        '÷' | '∕' | '⁄' | '／' => '/',
        '＋' => '+',
        '（' => '(',
        '）' => ')',
        '＜' => '<',
        '＞' => '>',
        '＝' => '=',
        '⩽' | '≦' => '≤',
        '⩾' | '≧' => '≥',
        '\n' => '\n',
        _ if c.is_whitespace() || is_invisible(c) => ' ',
        _ => c,
    }
}

/// Replaces whatever a terminal would obey, rather than show. Line breaks stay.
pub fn harmless(text: &str) -> String {
    let show = |c: char| match c {
        '\n' => c,
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(show).collect()
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let (as_typed, typed) = (typed, fold(typed));
    let length = typed.chars().count();
    if length > LONGEST_COMPARED {
        return None;
    }
    // Two slips in four letters make another word, as `half` and `all` are.
    let allowed = ((length + 1) / 3).clamp(1, 3).min(length.saturating_sub(1));
    candidates
        .into_iter()
        .filter(|name| *name != as_typed && name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&typed, &fold(name)), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// A spelling hint or, failing that, what there is to choose from.
pub fn hint<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 20;
    // A name may be declared, and still be refused where it stands.
    let candidates: Vec<&str> =
        candidates.into_iter().filter(|it| fold(it) != fold(typed)).collect();
    if let Some(name) = closest(typed, candidates.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    let listed = candidates.iter().take(MOST_LISTED);
    let mut names: Vec<String> = listed.map(|name| format!("`{name}`")).collect();
    if candidates.len() > MOST_LISTED {
        names.push(format!("{} more", candidates.len() - MOST_LISTED));
    }
    match names.len() {
        0 => "none is declared: declare it first".to_owned(),
        1 => format!("the only one is {}", names[0]),
        _ => format!("choose from {}", listing(&names)),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listing(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((last, [])) => (*last).to_owned(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let text = number.to_string();
    let digits = text.trim_start_matches('-');
    let mut out = text[..text.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_ligatures_fold_together() {
        assert_eq!(fold("ZOE\u{308}"), fold("Zoë"));
        assert_eq!(fold("ﬁne"), "fine");
    }

    #[test]
    fn a_hint_is_a_near_miss_or_the_whole_list() {
        assert_eq!(hint("lavsh", ["basic", "lavish"]), "did you mean `lavish`?");
        assert_eq!(hint("x", ["a", "b"]), "choose from `a` and `b`");
        assert_eq!(hint("Inn", ["inn", "barn"]), "the only one is `barn`");
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(grouped(-1_234_567), "-1,234,567");
        assert_eq!(grouped(999), "999");
    }
}
