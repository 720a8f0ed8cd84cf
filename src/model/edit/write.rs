//! New values as YAML, in the manner of the shipped files.

use serde_json::Value;

use super::style::Place;
use crate::model::read::yaml::layout::PathSegment;

/// Text with quotes only if it needs them, or had them.
pub fn scalar(text: &str, in_flow: bool, quote: Option<char>) -> String {
    let starts_well = text.starts_with(|c: char| !"-?:,[]{}#&*!|>'\"%@`~".contains(c))
        || text
            .strip_prefix('-')
            .is_some_and(|rest| rest.starts_with(|c: char| c != ' ' && c != '-'));
    let is_plain = starts_well
        && text == text.trim()
        && !(text.contains(": ") || text.contains(" #") || text.ends_with(':'))
        && !(in_flow && text.contains([',', '[', ']', '{', '}', '?']))
        && !["null", "Null", "NULL", "<<"].contains(&text);
    match quote {
        _ if text.contains(char::is_control) => Value::from(text).to_string(),
        None if is_plain => text.into(),
        Some('\'') => format!("'{}'", text.replace('\'', "''")),
        _ => Value::from(text).to_string(),
    }
}

/// On one line.
pub fn inline(value: &Value, in_flow: bool) -> String {
    match value {
        Value::String(text) => scalar(text, in_flow, None),
        Value::Object(map) if !map.is_empty() => {
            let entries = map.iter().map(|(key, value)| flow_entry(Some(key), value));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|it| inline(it, true)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => "{}".into(),
        plain => plain.to_string(),
    }
}

pub fn flow_entry(key: Option<&str>, value: &Value) -> String {
    let value = inline(value, true);
    key.map_or(value.clone(), |key| format!("{}: {value}", scalar(key, true, None)))
}

/// An entry of the group at `parent`, whose key or dash stands in column `indent`.
pub fn block_entry(parent: &Place, segment: &PathSegment, value: &Value, indent: usize) -> String {
    let lead = match segment {
        PathSegment::Key(key) => format!("{}:", scalar(key, false, None)),
        PathSegment::Index(_) => "-".into(),
    };
    lead + &after_lead(&parent.child(segment), segment, value, indent)
}

/// What follows the colon or the dash of the entry at `place`.
pub fn after_lead(place: &Place, segment: &PathSegment, value: &Value, indent: usize) -> String {
    let is_an_item = matches!(segment, PathSegment::Index(_));
    let line = |(segment, value): (PathSegment, &Value)| {
        format!("\n{:1$}{2}", "", indent + 2, block_entry(place, &segment, value, indent + 2))
    };
    let lines: String = match value {
        Value::Null if place.is_in_section() => return " null".into(),
        Value::Null if !is_an_item => return String::new(),
        Value::Array(items) if items.len() == 1 && !place.is_section() => {
            return after_lead(place, segment, &items[0], indent);
        }
        Value::Object(map) if place.takes_lines(value) => {
            map.iter().map(|(key, value)| (key.as_str().into(), value)).map(line).collect()
        }
        Value::Array(items) if place.takes_lines(value) => {
            (0..).map(PathSegment::Index).zip(items).map(line).collect()
        }
        _ => return format!(" {}", inline(value, false)),
    };
    if is_an_item { format!(" {}", lines.trim_start()) } else { lines }
}
