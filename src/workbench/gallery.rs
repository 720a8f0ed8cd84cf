//! The examples and starters on the page's first screen, and the help shown beside any scenario.

use serde::Serialize;

use super::project::{Contents, Project};
use crate::answer::key::glossary;
use crate::language::text::harmless;
use crate::model::address::layers;
use crate::model::read::document::is_scenario;
use crate::model::read::keys::{self, Keys};
use crate::model::read::node::Node;
use crate::model::read::shipped::{EXAMPLES, STARTERS};

const PHRASES: Keys = &[
    ("hp += 2d4", "Changes a value. Also `-=` and `=`; put `;` between two"),
    ("… if hp < 5", "Only when this holds. Join with `and`, `or` and `not`"),
    ("4d6kh3", "Keeps the highest three. `d6!` explodes, and `5d6cs>=5` counts successes"),
    ("chance(25%)", "True one time in four"),
    ("bed.price", "A field of the option picked; `bed == inn` asks which it is"),
    ("all(hp > 0)", "Over the members. Also `any`, `sum` and `count`"),
    ("min(a, b)", "Also `max`, `clamp`, `abs` and `if(test, a, b)`"),
    ("let n = d6", "Names a result for the rest of the rule"),
];

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gallery {
    examples: Vec<Template>,
    starters: Vec<Template>,
    glossary: Vec<(&'static str, &'static str)>,
    /// What each part of a file takes.
    keys: [(&'static str, Keys); 7],
}

/// A scenario's entry in a list.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Card {
    pub path: String,
    title: String,
    doc: String,
}

/// A shipped scenario with all its files, ready to open.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Template {
    #[serde(flatten)]
    card: Card,
    game: String,
    has_own_rules: bool,
    project: Project,
}

impl Card {
    /// None for a file that is no scenario. One that cannot be parsed is shown, to be mended.
    pub fn of(path: &str, root: Option<&Node>) -> Option<Self> {
        let prose = |key| root.and_then(|root| root.given(key)?.prose().ok());
        root.is_none_or(is_scenario).then(|| Card {
            path: path.into(),
            title: harmless(&prose("title").unwrap_or(path.into())),
            doc: harmless(&prose("doc").unwrap_or_default()),
        })
    }
}

fn templates(shipped: &[(&str, &str)]) -> Vec<Template> {
    let files: Contents =
        shipped.iter().map(|(name, text)| (format!("{name}.yaml"), (*text).into())).collect();
    let offer = |main: &String| {
        let mut project = Project { main: main.clone(), files: files.clone(), party: None };
        let (document, used) = project.open();
        let document = document.ok()?;
        project.files.retain(|path, _| used.contains(path));
        let game = document.layers.iter().find_map(|layer| layer.given("title")?.prose().ok());
        Some(Template {
            card: Card::of(main, Some(&document.root))?,
            game: game.unwrap_or_default(),
            has_own_rules: layers(&document).iter().all(|layer| !layer.is_built_in()),
            project,
        })
    };
    files.keys().filter_map(offer).collect()
}

pub fn gallery() -> Gallery {
    Gallery {
        examples: templates(EXAMPLES),
        starters: templates(STARTERS),
        glossary: glossary(),
        keys: [
            ("A scenario", keys::SCENARIO),
            ("A rulebook", keys::RULEBOOK),
            ("A rule", keys::BLOCK),
            ("Inside a rule", PHRASES),
            ("A param", keys::PARAM),
            ("A value", keys::VALUE),
            ("A metric", keys::METRIC),
        ],
    }
}
