//! New values as YAML, in the manner of the shipped files.

use serde_json::Value;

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
        Value::Object(_) | Value::Null => "{}".into(),
        plain => plain.to_string(),
    }
}

pub fn flow_entry(key: Option<&str>, value: &Value) -> String {
    let value = inline(value, true);
    key.map_or(value.clone(), |key| format!("{}: {value}", scalar(key, true, None)))
}

/// An entry whose key or dash stands in column `indent`.
pub fn block_entry(key: Option<&str>, value: &Value, indent: usize) -> String {
    match key {
        Some(key) => format!("{}:{}", scalar(key, false, None), after_colon(value, indent)),
        None => format!("- {}", inline(value, false)),
    }
}

/// A section of the file, and a plan of several rows, take a line for each entry.
pub fn after_colon(value: &Value, indent: usize) -> String {
    let line =
        |key, value| format!("\n{:1$}{2}", "", indent + 2, block_entry(key, value, indent + 2));
    match value {
        Value::Object(map) if indent == 0 && !map.is_empty() => {
            map.iter().map(|(key, value)| line(Some(key.as_str()), value)).collect()
        }
        Value::Array(items) if items.len() == 1 && indent > 0 => after_colon(&items[0], indent),
        Value::Array(items) if items.iter().any(|it| indent == 0 || it.is_object()) => {
            items.iter().map(|item| line(None, item)).collect()
        }
        _ => format!(" {}", inline(value, false)),
    }
}
