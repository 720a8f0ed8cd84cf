//! Reads the rows of a plan.

use super::blocks::label;
use super::like::{PlacedRow, WrittenOut, members, written_out};
use super::names::{ChoiceNames, Names};
use super::scope::Scope;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::syntax::Word;
use crate::model::game::ChoiceKind;
use crate::model::game::plan::{Pick, RANDOM, Rows, Selection};
use crate::model::game::tree::LabelKind;
use crate::model::merge::draft::Draft;
use crate::model::merge::overrides::Override;
use crate::model::read::keys;
use crate::model::read::node::{KeyValue, Node, unknown};

impl Rows {
    /// `plans` are those that `like` may name.
    pub(in crate::model) fn read(
        plan: &Node,
        plans: &[KeyValue],
        draft: &Draft,
        names: &Names,
    ) -> Result<Self> {
        let WrittenOut { rows: written, repeated } = written_out(plan, plans, draft, names)?;
        let by_choice = vec![Vec::new(); names.choices.len()];
        let mut rows = Rows { by_choice, repeated, ..Rows::default() };
        // Dice are keyed by the choice being planned, so each choice counts its own.
        let mut scopes: Vec<Scope> =
            names.choices.iter().map(|_| Scope::new(names, draft.scenario_layer)).collect();
        map_all(&written, |row| rows.read_row(row, draft, &mut scopes, names))?;
        Ok(rows)
    }

    fn read_row(
        &mut self,
        PlacedRow { place, name, node: row }: &PlacedRow,
        draft: &Draft,
        scopes: &mut [Scope],
        names: &Names,
    ) -> Result<()> {
        let entries = row.entries("a plan's row")?;
        let who = row.get("who").map(|who| members(who, draft)).transpose()?;
        if let Some((key, set)) = row.entry("set") {
            if who.is_some() || row.get("if").is_some() {
                return Err(key
                    .error("`set` holds for the whole plan, so its row takes no `if` or `who`")
                    .help("give `set` a row of its own"));
            }
            let more = Override::all_in(set)?;
            let is_repeated =
                |new: &&Override| self.set.iter().any(|old| old.path.folded == new.path.folded);
            if let Some(again) = more.iter().find(is_repeated) {
                let error =
                    again.path.error(format!("this plan sets `{}` twice", again.path.written()));
                return Err(error.help("`set` holds for the whole plan: keep one of the two"));
            }
            self.set.extend(more);
            if let Some(days) = self.set.iter().find(|set| set.sets_length(draft)) {
                return Err(days
                    .path
                    .error(format!("a plan cannot set `{}`", days.path.folded))
                    .help("plans are compared over one horizon: set it for the scenario"));
            }
        }
        let counts_members =
            |set: &&Override| set.sets_count() && !draft.member.contains_key("count");
        if let Some(count) = self.set.iter().find(counts_members) {
            let error = count.path.error("a plan cannot change the size of the party");
            return Err(error.help(
                "plans are compared for one party: use `respite sweep --vary` with this path",
            ));
        }
        let row_label = label(LabelKind::PlanRow, &row.at.reworded(name));
        let reserved = keys::names(keys::ROW);
        let picks = entries.iter().filter(|(key, _)| !reserved.contains(&key.folded.as_str()));
        let mut words = map_all(picks, |entry| {
            let choice = Scope::new(names, draft.scenario_layer).choice(&entry.0);
            let choice = choice.ok_or_else(|| unknown_choice(entry, &names.choices, draft))?;
            check_kind(names.choices[choice.0].kind, &entry.0, row)?;
            let scope = &mut scopes[choice.0];
            let (declared, word) = (&names.choices[choice.0], entry.1.word("an option")?);
            let (selection, selected) = match scope.option(choice, &word) {
                Ok(option) => (Selection::Named(option), declared.options[option.0].written()),
                Err(_) if word.folded == RANDOM => {
                    (Selection::Random(declared.public_options()), RANDOM)
                }
                Err(error) => return Err(error),
            };
            let condition = row.get("if").map(|condition| scope.expr_in(condition)).transpose()?;
            self.by_choice[choice.0].push(Pick {
                who: who.clone(),
                condition,
                selection,
                label: row_label.clone(),
            });
            Ok(format!("{} {selected}", declared.name.text()))
        })?;
        if let Some((key, _)) = row.entry("if").or(row.entry("who")).filter(|_| words.is_empty()) {
            return Err(key
                .error("this row picks nothing")
                .help("name a choice and an option in the same row, with no `-` before them"));
        }
        if !words.is_empty() {
            self.labels.push(row_label);
            self.places.push(*place);
        }
        let sets = Override::under(row)?;
        words.extend(
            sets.iter().map(|set| format!("{} = {}", set.path.written(), set.value.at.text())),
        );
        let whom = who.iter().flatten().map(|member| &draft.members[member.0].name);
        let mut lead: Vec<String> = whom.map(|name| name.written().into()).collect();
        lead.extend(row.get("if").map(|condition| format!("if {}", condition.at.text().trim())));
        let (lead, words) = (lead.join(", "), words.join(", "));
        self.described.push(if lead.is_empty() { words } else { format!("{lead}: {words}") });
        Ok(())
    }
}

fn unknown_choice(entry: &KeyValue, choices: &[ChoiceNames], draft: &Draft) -> Error {
    let picked = choices.iter().filter(|it| it.kind != ChoiceKind::Trait).map(|it| it.name.text());
    let known = picked.chain(keys::names(keys::ROW)).chain(keys::names(keys::LIKE));
    let error = unknown(entry, "a choice", known);
    let is_a_param = draft.params.contains_key(&entry.0.folded);
    if is_a_param { error.note("it is a param: put it under `set`") } else { error }
}

fn check_kind(kind: ChoiceKind, name: &Word, row: &Node) -> Result<()> {
    let (fault, advice) = match kind {
        ChoiceKind::Trait => (
            "is a trait, which no plan picks",
            "give it under `members`, or under `set` as `members.NAME.TRAIT`",
        ),
        ChoiceKind::Party if row.get("who").is_some() => {
            ("is picked for the whole party, so its row takes no `who`", "give it a row of its own")
        }
        ChoiceKind::Party | ChoiceKind::Member => return Ok(()),
    };
    Err(name.complaint(fault).help(advice))
}
