//! Which fields the rules read. A column of options that none reads is only text.

use rustc_hash::FxHashMap;

use super::lexicon::Lexicon;
use super::sheet::Sheet;
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::text::{fold, is_name_char};
use crate::model::read::node::Node;

/// For each `choice.field`, what each reading of it is multiplied by, in the smallest coin.
#[derive(Default)]
pub struct Mentions(FxHashMap<(String, String), Vec<Option<i32>>>);

impl Mentions {
    pub fn of<'a>(
        roots: impl Iterator<Item = &'a Node>,
        sheets: impl Iterator<Item = &'a Sheet>,
        lexicon: &Lexicon,
    ) -> Self {
        let mut mentions = Mentions::default();
        roots.for_each(|root| mentions.in_node(root, lexicon));
        sheets
            .flat_map(|sheet| &sheet.lines)
            .flatten()
            .for_each(|cell| mentions.in_text(cell.text(), lexicon));
        mentions
    }

    pub fn has(&self, choice: &str, field: &str) -> bool {
        self.0.contains_key(&(choice.into(), field.into()))
    }

    /// Whether the rules turn the field into coins themselves, as in `bed.cost_gp * 1gp`.
    pub fn always_scale(&self, choice: &str, field: &str, worth: i32) -> bool {
        let factors = self.0.get(&(choice.into(), field.into()));
        factors.is_some_and(|all| !all.is_empty() && all.iter().all(|it| *it == Some(worth)))
    }

    fn in_node(&mut self, node: &Node, lexicon: &Lexicon) {
        if node.is_text() {
            self.in_text(node.at.text(), lexicon);
        }
        for (key, _) in node.pairs() {
            // A path under `set`.
            if let [choice, _, .., field] = key.folded.split('.').collect::<Vec<_>>()[..] {
                self.0.entry((choice.into(), field.into())).or_default();
            }
        }
        node.children(&["title", "doc", "assumed"]).for_each(|inner| self.in_node(inner, lexicon));
    }

    fn in_text(&mut self, text: &str, lexicon: &Lexicon) {
        for line in text.lines().filter_map(|line| line.split('#').next()) {
            for (dot, _) in line.match_indices('.') {
                let before = line[..dot].trim_end_matches(is_name_char);
                let after = line[dot + 1..].trim_start_matches(is_name_char);
                let choice = fold(&line[before.len()..dot]);
                let field = fold(&line[dot + 1..line.len() - after.len()]);
                if lexicon.declares_name(&choice) {
                    self.0.entry((choice, field)).or_default().push(factor(before, after, lexicon));
                }
            }
        }
    }
}

/// The number or the coin that stands beside a field as its factor.
fn factor(before: &str, after: &str, lexicon: &Lexicon) -> Option<i32> {
    const TIMES: [char; 3] = ['*', '×', 'x'];
    let is_part = |c: char| !c.is_ascii() || c.is_alphanumeric() || "_$".contains(c);
    let number =
        |text: &str| parser::expression(&Origin::loose("", text), &lexicon.currency).ok()?.whole();
    let words = |text: &str| -> Vec<String> {
        let all = text.split(|c| !is_part(c)).filter(|it| !it.is_empty());
        all.take(2).map(String::from).collect()
    };
    let after = after.trim_start();
    match after.trim_start_matches([')', ' ']).strip_prefix(TIMES) {
        Some(rest) => number(&words(rest).join(" ")).or_else(|| number(words(rest).first()?)),
        None if after.starts_with(')') => number(&format!("1 {}", words(after).first()?)),
        None => number(
            before.trim_end().strip_suffix(TIMES)?.trim_end().rsplit(|c| !is_part(c)).next()?,
        ),
    }
}
