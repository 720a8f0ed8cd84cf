//! A file's text as the parser is given it, and the way back to the file's own bytes.

use std::ops::Range;

pub struct Normalized<'a> {
    /// With no byte-order mark, `\n` for every line's end, and plain spaces for the no-break ones
    /// that pasted text brings, which YAML would take for letters.
    pub text: String,
    original: &'a str,
    /// For each byte that was dropped, the first place in `text` that lies after it.
    dropped: Vec<usize>,
}

impl<'a> Normalized<'a> {
    pub fn of(original: &'a str) -> Self {
        let body = original.trim_start_matches('\u{feff}');
        let (mut text, mut dropped) = (String::new(), vec![0; original.len() - body.len()]);
        let mut chars = body.chars().peekable();
        while let Some(c) = chars.next() {
            let is_pair = c == '\r' && chars.next_if_eq(&'\n').is_some();
            text.push(match c {
                '\r' => '\n',
                '\u{a0}' => ' ',
                c => c,
            });
            dropped.extend((is_pair || c == '\u{a0}').then_some(text.len()));
        }
        Normalized { text, original, dropped }
    }

    /// The file with some stretches of `text` replaced. They rise, and do not overlap.
    pub fn patched(&self, patches: &[(Range<usize>, String)]) -> String {
        let own = |byte: usize| byte + self.dropped.partition_point(|&after| after <= byte);
        let line_end = if self.original.contains("\r\n") { "\r\n" } else { "\n" };
        let mut file = self.original.to_owned();
        for (bytes, new) in patches.iter().rev() {
            file.replace_range(own(bytes.start)..own(bytes.end), &new.replace('\n', line_end));
        }
        file
    }
}
