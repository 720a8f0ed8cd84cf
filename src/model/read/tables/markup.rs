//! Strips the markup of wikis and virtual tabletops from a cell.

/// Without the marks that make a roll clickable, or point to a footnote: `[[2d4]]`, `{@dice 1d6}`.
pub fn without_markup(text: &str) -> String {
    let mut text = text.replace('`', "");
    // The innermost first.
    for (opening, closing) in [("{@", "}"), ("[[", "]]")] {
        while let Some((start, length)) =
            text.rfind(opening).and_then(|start| Some((start, text[start..].find(closing)?)))
        {
            let inside = &text[start + opening.len()..start + length];
            let (tag, inside) = if opening == "{@" {
                inside.split_once(' ').unwrap_or(("", inside))
            } else {
                ("", inside)
            };
            let inside =
                ["/roll ", "/r "].iter().find_map(|it| inside.strip_prefix(it)).unwrap_or(inside);
            let shown = match inside.split('|').collect::<Vec<_>>()[..] {
                [_, _, shown, ..] if tag != "dice" && !shown.is_empty() => shown,
                [_, shown] if tag.is_empty() => shown,
                [first, ..] => first,
                [] => "",
            };
            let (before, after) = (&text[..start], &text[start + length + closing.len()..]);
            // Foundry lets a label follow in braces.
            let after = after
                .strip_prefix('{')
                .and_then(|it| it.split_once('}'))
                .map_or(after, |(_, rest)| rest);
            let is_sum = shown.contains(['+', '-'])
                && shown.starts_with(|c: char| c.is_ascii_digit() || c == 'd')
                && shown.contains(|c: char| c.is_ascii_digit());
            let is_alone = before.trim().is_empty() && after.trim().is_empty();
            text = if is_sum && !is_alone {
                format!("{before}({shown}){after}")
            } else {
                format!("{before}{shown}{after}")
            };
        }
    }
    let text = text.trim().trim_start_matches("dice:").trim_end_matches(['*', '†', '‡']);
    text.trim().to_owned()
}
