//! The scenario's parties, each as the ways in which it differs.

use serde::Serialize;

use crate::model::address::Address;
use crate::model::edit::Yaml;
use crate::model::read::document::Document;
use crate::model::read::node::KeyValue;
use crate::model::settings::prose;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PartyForm {
    name: String,
    /// Each knob that it sets, with its value and where that is written.
    differences: Vec<(String, String, Address)>,
    /// Its whole entry, if that has more than these, such as members of its own.
    text: Option<String>,
}

pub fn parties(document: &Document) -> Vec<PartyForm> {
    let root = document.written_root.as_ref().unwrap_or(&document.root);
    let party = |(name, node): &KeyValue| {
        let address = |keys: &[&str]| -> Address {
            ["parties", name.written()].iter().chain(keys).map(|&key| key.into()).collect()
        };
        let (mut differences, mut has_more) = (Vec::new(), false);
        for (key, value) in node.pairs() {
            let (key, is_flat) =
                (key.folded.as_str(), value.pairs().iter().all(|it| it.1.is_text()));
            match key {
                "days" | "cycles" => {
                    differences.push((key.into(), prose(Some(value)), address(&[key])))
                }
                "party" | "set" if is_flat => {
                    let prefix = if key == "party" { "party." } else { "" };
                    for (own, value) in value.pairs() {
                        let knob = format!("{prefix}{}", own.written());
                        differences.push((
                            knob,
                            prose(Some(value)),
                            address(&[key, own.written()]),
                        ));
                    }
                }
                _ => has_more = true,
            }
        }
        let source = root.at.source();
        let text = has_more
            .then(|| Yaml::read(&source.name, &source.text).ok()?.entry_text(&address(&[])));
        PartyForm { name: name.written().into(), differences, text: text.flatten() }
    };
    root.pairs_under("parties").iter().map(party).collect()
}
