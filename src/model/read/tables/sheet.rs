//! A grid of cells, each with its position in its file, and how to find the table in it.

use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::text::{fold, plain_sign};

pub type Line = Vec<Origin>;

/// Without its empty rows and columns. Every line is as long as the longest.
#[derive(Clone)]
pub struct Sheet {
    pub lines: Vec<Line>,
    /// Whether its cells are separated by semicolons, as they are where decimals take a comma.
    pub has_decimal_commas: bool,
}

pub fn too_large(name: &str, limit: &str) -> Error {
    Error::new(format!("{name} is past the limit of {limit}"))
        .help("copy the table into a file of its own")
}

pub fn is_filled(cell: &Origin) -> bool {
    !cell.text().is_empty()
}

pub fn filled(line: &Line) -> usize {
    line.iter().filter(|cell| is_filled(cell)).count()
}

/// Without its padding, or the marks with which a spreadsheet is told that it is text.
pub fn unpadded(cell: &str) -> &str {
    let cell = cell.trim_matches(|c| matches!(plain_sign(c), ' ' | '\n'));
    let quoted = cell.trim_start_matches('=').strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    quoted.filter(|it| !it.contains('"')).or(cell.strip_prefix('\'')).unwrap_or(cell).trim()
}

impl Sheet {
    pub fn new(name: &str, mut lines: Vec<Line>) -> Result<Self> {
        lines.retain(|line| filled(line) > 0);
        let width = lines.iter().map(Vec::len).max().unwrap_or(0);
        if width * lines.len() > limits::CELLS {
            return Err(too_large(name, "a million cells"));
        }
        lines.iter_mut().for_each(|line| line.resize(width, line[line.len() - 1].reworded("")));
        let is_used: Vec<bool> =
            (0..width).map(|column| lines.iter().any(|line| is_filled(&line[column]))).collect();
        for line in &mut lines {
            let mut used = is_used.iter();
            line.retain(|_| used.next() == Some(&true));
        }
        Ok(Sheet { lines, has_decimal_commas: false })
    }

    /// The first line that is not just a title: it fills two cells, or leaves its first empty.
    pub fn first_wide_line(&self) -> Option<usize> {
        let least = self.lines.iter().map(filled).max().unwrap_or(0).min(2);
        self.lines.iter().position(|line| filled(line) >= least || !is_filled(&line[0]))
    }

    /// Whether it is one column of mostly sentences, as a workbook's "Read me" is.
    pub fn is_prose(&self) -> bool {
        let is_sentence = |cell: &&Origin| {
            let words: Vec<&str> = cell.text().split_whitespace().collect();
            words.len() > 2
                && words[0].chars().all(char::is_alphabetic)
                && !cell.text().contains(['=', '('])
        };
        self.lines.iter().all(|line| filled(line) <= 1)
            && 2 * self.lines.iter().flatten().filter(is_sentence).count() >= self.lines.len()
    }

    /// The header and the rows under it. What stands above the header is a title, and notes and
    /// totals may stand below the rows.
    pub fn split(
        mut self,
        header: Option<usize>,
        name: &Origin,
        wanted: &str,
    ) -> Result<(Line, Vec<Line>)> {
        let no_table = || {
            name.complaint("holds no table that can be read").help(format!(
                "it needs a row of headings, {wanted}, and at least one row under that"
            ))
        };
        let index = header.ok_or_else(no_table)?;
        let (mut body, header) = (self.lines.split_off(index + 1), self.lines.swap_remove(index));
        let texts = |line: &Line| line.iter().map(|cell| fold(cell.text())).collect::<Vec<_>>();
        let headings = texts(&header);
        body.retain(|line| filled(&header) < 2 || texts(line) != headings);
        while body.pop_if(|last| header.len() > 1 && is_footer(last)).is_some() {}
        for line in &body {
            let mut cells = line.iter().zip(&header).skip(1);
            if let Some((cell, _)) =
                cells.find(|(cell, heading)| is_filled(cell) && !is_filled(heading))
            {
                let error =
                    cell.complaint("stands under no heading").see(&header[0], "the headings");
                let advice =
                    "head its column, or remove it; a cell that holds a comma needs quotes";
                return Err(error.help(advice));
            }
        }
        if body.is_empty() { Err(no_table()) } else { Ok(stacked(header, body, &headings)) }
    }
}

/// A total, or a sentence on its own.
fn is_footer(line: &Line) -> bool {
    const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "average", "mean"];
    let text = line.iter().find(|cell| is_filled(cell)).map_or(String::new(), |it| fold(it.text()));
    let is_a_note = text.ends_with('.')
        || text.contains(':')
        || text.starts_with(['*', '†', '‡', '(', '^', '#', '©', '¹'])
        || text.split(' ').count() > 4;
    TOTALS.contains(&text.trim_end_matches(':')) || filled(line) == 1 && is_a_note
}

/// A book prints a long table as several side by side, under the same headings.
fn stacked(mut header: Line, body: Vec<Line>, headings: &[String]) -> (Line, Vec<Line>) {
    let repeats = |&width: &usize| headings.chunks(width).all(|part| part == &headings[..width]);
    let Some(width) = (2..=headings.len() / 2).find(repeats) else { return (header, body) };
    let parts = (0..header.len()).step_by(width);
    let rows =
        parts.flat_map(|start| body.iter().map(move |line| line[start..start + width].to_vec()));
    let rows = rows.filter(|line| filled(line) > 0).collect();
    header.truncate(width);
    (header, rows)
}

pub fn check_filled(cell: &Origin, line: &Line) -> Result<()> {
    match line.iter().find(|other| is_filled(other)) {
        Some(other) if !is_filled(cell) => Err(other
            .error("this row has no name or number of its own")
            .help("fill it in: cells that are merged are saved as empty")),
        _ => Ok(()),
    }
}
