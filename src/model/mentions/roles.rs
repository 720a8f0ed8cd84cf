//! What the key or the text at each place of a file is.

use super::Kind;
use crate::model::merge::draft::Draft;
use crate::model::read::tables::CHOICES;

pub enum Role {
    /// It names nothing.
    Prose,
    /// It is one name, whole.
    Names(Kind),
    /// The name of a formula or a procedure, with its arguments.
    Heading,
    /// Expressions or statements.
    Code,
    Intent,
    /// As an intent, with no plan before its metrics.
    Want,
    /// A path such as `bed.inn.price`, of which this much stands in the keys above.
    Path(String),
}

impl Role {
    pub fn kind(self) -> Option<Kind> {
        match self {
            Role::Names(kind) => Some(kind),
            Role::Heading => Some(Kind::Name),
            _ => None,
        }
    }
}

fn option_of(choice: &str) -> Role {
    Role::Names(Kind::Option { choice: choice.into() })
}

/// `parent` are the keys that lead to the mapping, in lower case.
pub fn role_of_key(parent: &[&str]) -> Role {
    match *parent {
        ["params" | "party" | "member" | "allowed" | "dice" | "decks"] => Role::Names(Kind::Name),
        ["members" | "plans", _] => Role::Names(Kind::Name),
        [section] if CHOICES.contains(&section) => Role::Names(Kind::Name),
        [section, choice] if CHOICES.contains(&section) => option_of(choice),
        [section, choice, _] if CHOICES.contains(&section) => {
            Role::Names(Kind::Field { choice: choice.into() })
        }
        ["formulas" | "procedures"] => Role::Heading,
        ["currency"] => Role::Names(Kind::Coin),
        ["metrics" | "tolerance"] => Role::Names(Kind::Metric),
        [section @ ("setup" | "adventure" | "rules")] => {
            Role::Names(Kind::Rule { section: section.into() })
        }
        ["plans"] => Role::Names(Kind::Plan),
        ["members"] => Role::Names(Kind::Member),
        ["parties"] => Role::Names(Kind::Party),
        ["set", ref above @ ..] | ["plans", _, "set", ref above @ ..] => {
            Role::Path(above.join("."))
        }
        _ => Role::Prose,
    }
}

/// `keys` lead to the text, in lower case.
pub fn role_of_value(keys: &[&str], draft: &Draft) -> Role {
    let start_of = |name: &str| match draft.choices.contains_key(name) {
        true => option_of(name),
        false => Role::Code,
    };
    match *keys {
        ["title" | "doc" | "format" | "day_name" | "runs" | "seed" | "days" | "cycles"]
        | ["params" | "party" | "member", _, "doc" | "assumed" | "unit"]
        | ["metrics", _, "doc" | "unit" | "better" | "party"]
        | ["plans", _, "doc"] => Role::Prose,
        [section, choice] if CHOICES.contains(&section) => option_of(choice),
        [section, _, _, "doc"] if CHOICES.contains(&section) => Role::Prose,
        [section, ..] if CHOICES.contains(&section) => Role::Code,
        [section @ ("setup" | "adventure" | "rules"), _, "before" | "after"] => {
            Role::Names(Kind::Rule { section: section.into() })
        }
        [
            "setup" | "adventure" | "rules" | "procedures" | "formulas" | "decks",
            _,
            ..,
            "doc" | "name" | "label" | "for" | "column" | "table" | "off",
        ] => Role::Prose,
        ["compare", "cost" | "effect"] => Role::Names(Kind::Metric),
        ["search", "maximize" | "minimize" | "want"] => Role::Want,
        ["search", "forbid" | "allow"] => Role::Path(String::new()),
        ["expect"] => Role::Intent,
        ["members", _, name] => start_of(name),
        ["plans", _, "who"] => Role::Names(Kind::Member),
        ["plans", _, "like"] if !draft.choices.contains_key("like") => Role::Names(Kind::Plan),
        ["set", ref path @ ..] | ["plans", _, "set", ref path @ ..] => {
            let path = path.join(".");
            let name = path.rsplit('.').next().filter(|_| path.starts_with("members."));
            name.map_or(Role::Code, start_of)
        }
        ["plans", _, choice] => start_of(choice),
        _ => Role::Code,
    }
}
