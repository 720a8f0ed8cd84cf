//! A rule's blocks, as forms inside one another.

use serde::Serialize;

use super::Reader;
use super::rolls::Rolls;
use crate::language::effect::{Effect, effects_in};
use crate::model::address::{Address, below};
use crate::model::edit::PathSegment;
use crate::model::merge::draft::Layer;
use crate::model::read::node::{Content, Node};
use crate::model::settings::prose;
use crate::workbench::project::Texts;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Block {
    path: Address,
    /// Those of its keys that hold one text, such as `if` and `roll`.
    keys: Texts,
    /// What it does, unless it has a table. With `cases`, each is a block.
    steps: Steps,
    has_cases: bool,
    table: Option<Rolls>,
    otherwise: Option<Steps>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Steps {
    /// Of the list. A step that stands alone has the same.
    path: Address,
    all: Vec<Step>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Step {
    /// With no effects, it can only be shown as text.
    Text {
        path: Address,
        text: String,
        effects: Option<Vec<Effect>>,
    },
    Block(Box<Block>),
}

impl Reader<'_> {
    pub(super) fn block(&self, node: &Node, layer: Layer, path: &[PathSegment]) -> Block {
        let steps = |key: &str| self.steps(node.get(key), layer, &below(path, key));
        let texts = node
            .pairs()
            .iter()
            .filter(|(key, it)| it.is_text() && !["do", "else"].contains(&&*key.folded));
        let has_cases = node.get("cases").is_some();
        Block {
            path: path.into(),
            keys: texts.map(|(key, it)| (key.folded.clone(), prose(Some(it)))).collect(),
            steps: match node.is_map() {
                true => steps(if has_cases { "cases" } else { "do" }),
                false => self.steps(Some(node), layer, path),
            },
            has_cases,
            table: node
                .get("table")
                .map(|rows| self.rolls(node, rows, layer, &below(path, "table"))),
            otherwise: node.get("else").map(|_| steps("else")),
        }
    }

    pub(super) fn steps(&self, node: Option<&Node>, layer: Layer, path: &[PathSegment]) -> Steps {
        let is_list = node.is_some_and(|it| matches!(it.content, Content::List(_)));
        let step = |(index, item): (usize, &Node)| {
            let path = if is_list { below(path, PathSegment::Index(index)) } else { path.into() };
            match item.content {
                Content::Map(_) | Content::List(_) => {
                    Step::Block(self.block(item, layer, &path).into())
                }
                Content::Text | Content::Null => {
                    let text = prose(Some(item));
                    Step::Text { path, effects: effects_in(&text), text }
                }
            }
        };
        Steps {
            path: path.into(),
            all: node.into_iter().flat_map(Node::items).enumerate().map(step).collect(),
        }
    }
}
