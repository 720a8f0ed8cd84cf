//! Writes a scenario as one file, with its rulebooks and flags in place.

use indexmap::IndexMap;
use serde_json::Value;

use super::Scenario;

use crate::language::text::fold;
use crate::model::build::like::{like_in, written_out};
use crate::model::merge::draft::Draft;
use crate::model::merge::overrides::Override;
use crate::model::read::node::Node;

impl Scenario {
    /// The scenario's `set` and the flags, less those that a later one beats.
    pub fn overrides(&self) -> Vec<Override> {
        unbeaten(&self.document.root, &self.adjustments.set)
    }

    /// A scenario file that needs no other file and no flag to give the same results.
    pub fn standalone(&self) -> Value {
        let document = self.document.clone();
        let document = if self.party.is_some() { document } else { document.without_party() };
        let mut file = document.standalone();
        let draft = Draft::lenient(&self.document, &[]);
        let set = written_set(unbeaten(&document.root, &self.adjustments.set), &draft);
        if !self.parties.is_empty() {
            let parties = self.parties.iter().filter_map(|party| party.entry_in(self, &draft));
            file.insert("parties".into(), parties.collect());
        }
        if self.game.is_campaign() || file.contains_key("cycles") {
            file.insert("cycles".into(), self.game.cycles.into());
        }
        if let Some(Value::Object(plans)) = file.get_mut("plans") {
            plans.retain(|name, _| self.plans.iter().any(|plan| plan.name.folded == fold(name)));
            // A `like` may name a plan that is left out.
            let written = self.document.root.pairs_under("plans");
            if plans.len() < written.len() {
                for (name, node) in written {
                    if let Some(plan) = plans.get_mut(name.written())
                        && node.items().iter().any(|row| like_in(row, &draft).is_some())
                        && let Ok(whole) = written_out(node, written, &draft, &self.names)
                    {
                        *plan = whole.rows.iter().map(|row| row.node.to_json()).collect();
                    }
                }
            }
        }
        let expect: Vec<&str> = self.intents.iter().map(|intent| intent.at.text()).collect();
        let rules = file.shift_remove("rules");
        let settled = [
            ("title", Value::from(self.title.as_str())),
            ("days", self.game.days.into()),
            ("runs", self.runs.into()),
            ("seed", self.seed.into()),
            ("set", set),
            ("expect", expect.into()),
            ("rules", rules.unwrap_or_default()),
        ];
        file.extend(settled.map(|(key, value)| (key.to_owned(), value)));
        file.into()
    }

    /// The picked party, as it stands under `parties` in the standalone file of the `whole`.
    fn entry_in(&self, whole: &Scenario, draft: &Draft) -> Option<(&str, Value)> {
        let party = self.party.as_ref()?;
        let mut entry = serde_json::Map::new();
        for key in ["doc", "party", "members"] {
            entry.extend(party.node.given(key).map(|node| (key.to_owned(), node.to_json())));
        }
        let (own, usual) = (&self.game, &whole.game);
        for (key, own, usual) in
            [("days", own.days, usual.days), ("cycles", own.cycles, usual.cycles)]
        {
            if own != usual || party.sets(key) {
                entry.insert(key.into(), own.into());
            }
        }
        // In the file a party beats the scenario's `set`, so it needs the flags that beat it.
        let mut flags = self.adjustments.set.clone();
        flags.retain(|it| party.sets(&it.path.folded) || it.path.folded.starts_with("members."));
        entry.insert("set".into(), written_set(unbeaten(&party.node, &flags), draft));
        let expect = self.intents.iter().filter(|intent| self.is_partys_own(intent));
        entry.insert("expect".into(), expect.map(|intent| intent.at.text()).collect());
        Some((party.name.written(), entry.into()))
    }
}

/// The `set` of a scenario or a party, and then the flags, less those that a later one beats.
fn unbeaten(owner: &Node, flags: &[Override]) -> Vec<Override> {
    let mut last = IndexMap::new();
    for set in Override::under(owner).unwrap_or_default().into_iter().chain(flags.iter().cloned()) {
        // Paths such as `members.*.hp` overlap others, so their order counts.
        if set.path.folded.matches('.').count() > 1 && !set.sets_count() {
            last.shift_remove(&set.path.folded);
        }
        last.insert(set.path.folded.clone(), set);
    }
    last.into_values().collect()
}

/// Leaves out `days` and `cycles`, which have keys of their own.
fn written_set(all: Vec<Override>, draft: &Draft) -> Value {
    let kept = all.into_iter().filter(|set| !set.sets_length(draft));
    kept.map(|set| (set.path.folded, set.value.to_json())).collect()
}
