//! Measures and fits text, in the font that pictures are set in.

use crate::answer::chart::Ink;
use crate::language::text::harmless;

/// In the font's own units.
struct Widths {
    height: f32,
    other: u16,
    /// A letter, and the widths from it on, in order.
    runs: &'static [(u32, &'static [u16])],
}

/// Regular, and bold.
static WIDTHS: [Widths; 2] = include!(concat!(env!("OUT_DIR"), "/widths.rs"));

/// A style of text.
#[derive(Clone, Copy)]
pub struct Face {
    pub size: f64,
    pub is_bold: bool,
    pub ink: Ink,
}

impl Face {
    pub fn advance(self, letter: char) -> f64 {
        let (Widths { height, other, runs }, letter) =
            (&WIDTHS[usize::from(self.is_bold)], u32::from(letter));
        let run = runs[..runs.partition_point(|(first, _)| *first <= letter)].last();
        let width = run.and_then(|(first, widths)| widths.get((letter - first) as usize));
        (self.size as f32 / height * f32::from(*width.unwrap_or(other))).into()
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().fold(0.0, |width, letter| width + self.advance(letter))
    }

    /// One line, shortened in the middle if it is too wide, since names often differ at the end.
    pub fn fitted(self, text: &str, width: f64) -> String {
        let chars: Vec<char> = harmless(text).replace('\n', " ").chars().collect();
        let keeping = |kept: usize| -> String {
            let (start, end) = (&chars[..kept - kept / 3], &chars[chars.len() - kept / 3..]);
            start.iter().chain((kept < chars.len()).then_some(&'…')).chain(end).collect()
        };
        let mut longest_first = (0..=chars.len().min(300)).rev().map(keeping);
        longest_first.find(|line| self.width(line) <= width).unwrap_or_default()
    }

    pub fn wrapped(self, text: &str, width: f64, most_lines: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in unbroken_words(text).iter().take(500) {
            let is_last = lines.len() == most_lines;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= width => {
                    *line = format!("{line} {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fitted(line, width)).collect()
    }
}

/// Words, with neighbouring figures kept together, so that no line ends inside "£1 19p".
fn unbroken_words(text: &str) -> Vec<String> {
    let is_figure = |word: &str| word.contains(|letter: char| letter.is_ascii_digit());
    let words = Vec::from_iter(text.split_whitespace());
    let belong_together = |a: &&str, b: &&str| is_figure(a) && is_figure(b) && !a.ends_with(',');
    words.chunk_by(belong_together).map(|run| run.join(" ")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_amount_in_several_coins_is_one_word() {
        assert_eq!(
            super::unbroken_words("costs £1 19p, 2 more"),
            ["costs", "£1 19p,", "2", "more"]
        );
    }
}
