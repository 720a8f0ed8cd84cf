//! A block's text as a row for each statement, such as "hp goes up by d4 if fed", for a form to show.
//!
//! The parser stops at the first mistake. A form must keep its rows while one is half typed, so
//! this goes by brackets and signs alone.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::text::is_name_char;

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Effect {
    /// The value or choice that it changes. Empty for any other statement.
    pub target: String,
    /// `=`, `+=`, `-=` or `*=`.
    pub sign: String,
    /// With no target, the statement itself.
    pub amount: String,
    pub condition: String,
}

impl Effect {
    fn read(statement: &str) -> Self {
        let (action, condition) = match keyword_if(statement) {
            Some(at) => (statement[..at].trim(), statement[at + 2..].trim()),
            None => (statement, ""),
        };
        let (name, rest) = action.split_at(action.find(|c| !is_name_char(c)).unwrap_or(0));
        let assigned = ["+=", "-=", "*=", "="].into_iter().find_map(|sign| {
            let amount = rest.trim_start().strip_prefix(sign)?;
            (!name.is_empty() && !amount.starts_with('=')).then(|| [name, sign, amount.trim()])
        });
        let [target, sign, amount] = assigned.unwrap_or(["", "", action]).map(String::from);
        Effect { target, sign, amount, condition: condition.into() }
    }

    pub fn written(&self) -> String {
        let parts = [&self.target, &self.sign, &self.amount].map(|part| part.trim());
        let action = if parts[0].is_empty() { parts[2].to_owned() } else { parts.join(" ") };
        match self.condition.trim() {
            "" => action,
            condition => format!("{} if {condition}", action.trim_end()),
        }
    }
}

/// None if the text has a comment or a statement of several lines, which no row can hold.
pub fn effects_in(text: &str) -> Option<Vec<Effect>> {
    let all = statements_in(text);
    let is_plain = !text.contains('#') && all.iter().all(|it| !text[it.clone()].contains('\n'));
    is_plain.then(|| all.into_iter().map(|it| Effect::read(&text[it])).collect())
}

/// The text with one statement changed, removed or, past the last, added.
pub fn with_effect(text: &str, place: usize, effect: Option<&Effect>) -> String {
    let all = statements_in(text);
    let (bytes, new) = match (all.get(place), effect.map(Effect::written)) {
        (Some(own), Some(new)) => (own.clone(), new),
        (Some(own), None) if place > 0 => (all[place - 1].end..own.end, String::new()),
        (Some(own), None) => (own.start..all.get(1).map_or(own.end, |it| it.start), String::new()),
        (None, new) => match (all.last(), new) {
            (Some(last), Some(new)) => (last.end..last.end, format!("; {new}")),
            (_, new) => (0..0, new.unwrap_or_default()),
        },
    };
    [&text[..bytes.start], &new, &text[bytes.end..]].concat()
}

fn statements_in(text: &str) -> Vec<Range<usize>> {
    let (mut all, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices().chain([(text.len(), ';')]) {
        depth += i32::from(c == '(') - i32::from(c == ')');
        let so_far = &text[start..at];
        if c == ';' || c == '\n' && depth <= 0 && ends_in_operand(so_far) {
            let first = at - so_far.trim_start().len();
            all.extend((first < at).then(|| first..start + so_far.trim_end().len()));
            (start, depth) = (at + 1, 0);
        }
    }
    all
}

fn ends_in_operand(text: &str) -> bool {
    let text = text.trim_end();
    let word = &text[text.trim_end_matches(is_name_char).len()..];
    text.ends_with(|c: char| !"+-*/=<>,(".contains(c))
        && !["and", "or", "not", "if"].contains(&word)
}

/// Where the `if` that ends a statement is. One that follows a sign is the function.
fn keyword_if(statement: &str) -> Option<usize> {
    statement.match_indices("if").map(|(at, _)| at).find(|&at| {
        let (before, after) = (&statement[..at], &statement[at + 2..]);
        let is_a_word = before.ends_with(' ') && !after.starts_with(is_name_char);
        let is_in_quotes = before.matches('"').count() % 2 == 1;
        is_a_word && !is_in_quotes && (ends_in_operand(before) || after.starts_with(' '))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_come_apart_and_go_back_together() {
        let text = "hp += if(a, 1, 2) if fed; pay(3)\nbed = \"As if\"; x -= (1 if (a or b)";
        let effects = effects_in(text).unwrap();
        let parts = effects.iter().map(|it| [&it.target, &it.sign, &it.amount, &it.condition]);
        assert_eq!(
            parts.collect::<Vec<_>>(),
            [
                ["hp", "+=", "if(a, 1, 2)", "fed"],
                ["", "", "pay(3)", ""],
                ["bed", "=", "\"As if\"", ""],
                ["x", "-=", "(1", "(a or b)"]
            ]
        );
        for (place, effect) in effects.iter().enumerate() {
            assert_eq!(with_effect(text, place, Some(effect)), text);
        }
        assert_eq!(with_effect("a; b; c", 0, None), "b; c");
        assert_eq!(with_effect("a; b; c", 2, None), "a; b");
        assert_eq!(with_effect("a", 1, Some(&effects[1])), "a; pay(3)");
        assert_eq!(effects_in("x += 1 +\n 2"), None);
    }
}
