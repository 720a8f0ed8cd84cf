//! After a plan or a member is renamed, updates the intents and plan rows that refer to it.

use serde_json::Value;

use crate::language::diagnostic::Result;
use crate::language::text::{is_name_char, loosely};
use crate::model::edit::{Change, PathSegment, Yaml, child};

pub fn follow(mut yaml: Yaml, path: &[PathSegment], new: &str) -> Result<Yaml> {
    let [PathSegment::Key(section), PathSegment::Key(old)] = path else { return Ok(yaml) };
    let is_member = section == "members";
    let mut changes = Vec::new();
    for (path, intent) in items(&yaml, &["expect".into()]) {
        let renamed = intent.as_str().map(|text| in_intent(text, old, new, is_member));
        changes.extend(renamed.filter(|it| *intent != **it).map(|text| (path, text)));
    }
    let plans = yaml.at(&["plans".into()]).and_then(Value::as_object).filter(|_| is_member);
    for plan in plans.into_iter().flat_map(|plans| plans.keys()) {
        for (row, _) in items(&yaml, &["plans".into(), plan.as_str().into()]) {
            let named = items(&yaml, &[row, vec!["who".into()]].concat()).into_iter();
            let own = named.filter(|(_, who)| who.as_str().map(loosely) == Some(loosely(old)));
            changes.extend(own.map(|(path, _)| (path, new.to_owned())));
        }
    }
    for (path, text) in changes {
        yaml = yaml.changed(&path, Change::Set(&text.into()))?;
    }
    Ok(yaml)
}

/// The items of a list, or a lone item, each with its path.
fn items<'a>(yaml: &'a Yaml, path: &[PathSegment]) -> Vec<(Vec<PathSegment>, &'a Value)> {
    let item = |index| {
        let (list, step) = (yaml.at(path)?, PathSegment::Index(index));
        let item = child(list, &step)?;
        Some((path.iter().cloned().chain(list.is_array().then_some(step)).collect(), item))
    };
    (0..).map_while(item).collect()
}

/// Renames within one intent. A member's name follows `[`; a plan's comes before a dot or after `(`.
fn in_intent(text: &str, old: &str, new: &str, is_member: bool) -> String {
    let bare = new.replace(' ', "_");
    let is_bare = bare.chars().all(is_name_char) && bare.starts_with(char::is_alphabetic);
    let spelt = if is_bare { bare } else { format!("\"{new}\"") };
    let (mut done, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(1, |end| end + 2),
            _ => rest.find(|c| !is_name_char(c)).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        let (word, after) = rest.split_at(length);
        let is_its_place = match (done.trim_end().chars().last(), after.trim_start().chars().next())
        {
            (before, _) if is_member => before == Some('['),
            (Some('.'), _) => false,
            (before, next) => next == Some('.') || before == Some('('),
        };
        let is_an_option =
            ["needed(", "dominant(", "real_choice("].iter().any(|call| done.ends_with(call));
        let is_it = loosely(word.trim_matches(['"', '\''])) == loosely(old);
        done.push_str(if is_it && is_its_place && !is_an_option { &spelt } else { word });
        rest = after;
    }
    done
}
