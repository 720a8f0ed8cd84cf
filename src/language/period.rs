//! The stretches of time that a price may be "per".

/// Each with its days, where books agree on them.
const PERIODS: [(&str, Option<i32>); 10] = [
    ("day", Some(1)),
    ("night", Some(1)),
    ("week", Some(7)),
    ("workweek", Some(5)),
    ("tenday", Some(10)),
    ("fortnight", Some(14)),
    ("hour", None),
    ("month", None),
    ("season", None),
    ("year", None),
];

/// `word` is in lower case.
pub fn is_period(word: &str) -> bool {
    PERIODS.iter().any(|(known, _)| *known == word)
}

pub fn days_in(period: &str) -> Option<i32> {
    PERIODS.iter().find(|(known, _)| *known == period)?.1
}

/// Whether two words name the same stretch, as `day` and `night` do.
pub fn is_same(a: &str, b: &str) -> bool {
    a == b || days_in(a).is_some_and(|days| days_in(b) == Some(days))
}

/// The period that a word of a note speaks of, such as `weekly` or `wk`.
pub fn meant_by(word: &str) -> Option<&'static str> {
    let plain = match word {
        "daily" => "day",
        "wk" => "week",
        "mo" | "mth" => "month",
        "yr" | "annum" | "annual" | "annually" => "year",
        "hr" => "hour",
        word => word.strip_suffix("ly").unwrap_or(word),
    };
    PERIODS.iter().map(|(known, _)| *known).find(|known| *known == plain)
}
