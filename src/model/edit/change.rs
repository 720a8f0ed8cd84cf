//! The kinds of change, and what each does to a file's parsed data.

use serde_json::{Map, Value};

use crate::language::diagnostic::{Error, Result};
use crate::language::text::fold;
use crate::model::read::yaml::layout::PathSegment;

#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// Also makes whatever is missing on the way.
    Set(&'a Value),
    /// Puts an item into a list, before the one that is there.
    Insert(&'a Value),
    Remove,
    Rename(&'a str),
    /// Swaps an item or an entry with the next.
    Lower,
    /// Turns `x` into `{ key: x }`.
    Nest(&'a str),
    /// Turns `{ key: x }` into `x`.
    Unnest,
    /// Replaces a whole entry, key and all, with this text, whose value is this.
    Write(&'a str, &'a Value),
}

pub fn gone() -> Error {
    Error::new("what was to be changed is no longer in the text")
}

pub fn taken(name: &str) -> Error {
    Error::new(format!("`{name}` is taken")).help("give another name")
}

fn key_in(map: &Map<String, Value>, key: &str) -> Option<String> {
    map.keys().find(|known| fold(known) == fold(key)).cloned()
}

pub fn child<'a>(value: &'a Value, segment: &PathSegment) -> Option<&'a Value> {
    match (value, segment) {
        (Value::Object(map), PathSegment::Key(key)) => map.get(&key_in(map, key)?),
        (Value::Array(items), PathSegment::Index(index)) => items.get(*index),
        (Value::Null, _) => None,
        (lone, segment) => (*segment == PathSegment::Index(0)).then_some(lone),
    }
}

pub fn apply_to_data(value: &mut Value, path: &[PathSegment], change: Change) -> Result<()> {
    let Some((segment, rest)) = path.split_first() else {
        *value = match change {
            Change::Set(new) | Change::Write(_, new) => new.clone(),
            Change::Nest(key) => Value::from_iter([(key, value.take())]),
            Change::Unnest => {
                let only = value.as_object().filter(|map| map.len() == 1);
                only.and_then(|map| map.values().next()).ok_or_else(gone)?.clone()
            }
            _ => return Err(gone()),
        };
        return Ok(());
    };
    match segment {
        PathSegment::Key(key) => {
            if value.is_null() {
                *value = Map::new().into();
            }
            let map = value.as_object_mut().ok_or_else(gone)?;
            let key = key_in(map, key).unwrap_or(key.clone());
            match (rest, change) {
                ([], Change::Remove) => _ = map.shift_remove(&key),
                ([], Change::Rename(name)) if key_in(map, name).is_some_and(|it| it != key) => {
                    return Err(taken(name));
                }
                ([], Change::Rename(name)) => {
                    let own = map.shift_remove(&key).ok_or_else(gone)?;
                    map.insert(name.into(), own);
                }
                // The order of entries is not compared, so only the text shows this.
                ([], Change::Lower) if map.keys().next_back() != Some(&key) => {}
                _ => apply_to_data(map.entry(key).or_insert(Value::Null), rest, change)?,
            }
        }
        &PathSegment::Index(index) => {
            let mut items = match value.take() {
                Value::Array(items) => items,
                Value::Null => Vec::new(),
                lone => vec![lone],
            };
            if let ([], Change::Insert(new)) = (rest, change) {
                items.insert(index.min(items.len()), new.clone());
                *value = items.into();
                return Ok(());
            }
            items.extend((index == items.len()).then_some(Value::Null));
            match (rest, change) {
                _ if index >= items.len() => return Err(gone()),
                ([], Change::Remove) => _ = items.remove(index),
                ([], Change::Lower) if index + 1 < items.len() => items.swap(index, index + 1),
                _ => apply_to_data(&mut items[index], rest, change)?,
            }
            *value = items.into();
        }
    }
    Ok(())
}
