//! Who is in the party, and what they start with.

use super::draft::{ChoiceKind, Draft, Facets, MemberGroup, Named, Section, key, public_names};
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::{count, limits};
use crate::model::read::node::{KeyValue, Node, unknown};

pub const DEFAULT_MEMBER: &str = "member";

fn names_in(group: &Named<MemberGroup>) -> Vec<Word> {
    let name = &group.name;
    let numbered = |number| Word::new(name.at.reworded(&format!("{} {number}", name.written())));
    group.body.count.map_or(vec![name.clone()], |count| (1..=count).map(numbered).collect())
}

impl Draft {
    pub(super) fn start_party(&mut self, root: &Node) -> Result<()> {
        map_all(root.entries_under("party")?, |entry| self.set_party_start(entry)).map(drop)
    }

    pub(super) fn start_members(&mut self, root: &Node) -> Result<()> {
        let members = root.entries_under("members")?;
        let default = members
            .is_empty()
            .then(|| Word::new(Origin::loose("the default member", DEFAULT_MEMBER)));
        for name in members.iter().map(|(name, _)| name.clone()).chain(default) {
            if name.folded.is_empty() {
                return Err(name.error("a member has no name").help("give it one"));
            }
            let (key, body) = (name.folded.clone(), MemberGroup::default());
            self.groups.insert(key, Named { name, layer: 0, body });
        }
        self.expand_groups()?;
        let start = |(name, starts): &KeyValue| {
            map_all(starts.entries("a member")?, |entry| self.set_member_start(name, entry))
        };
        map_all(members, start).map(drop)
    }

    /// Makes the members from the groups. Those who are there already keep their starts.
    fn expand_groups(&mut self) -> Result<()> {
        let mut members = Section::new();
        for (group, name) in
            self.groups.values().flat_map(|it| names_in(it).into_iter().map(move |name| (it, name)))
        {
            if members.len() == limits::MEMBERS {
                return Err(name
                    .error("this is past the limit of 64 members")
                    .help("let one member stand for several"));
            }
            let body =
                self.members.get(&name.folded).map_or(&group.body.starts, |it| &it.body).clone();
            let member = Named { name: name.clone(), layer: 0, body };
            if members.insert(name.folded.clone(), member).is_some() {
                let error = name.error(format!("two members are called `{}`", name.written()));
                return Err(error.help("a `count` numbers its members from 1: rename the other"));
            }
        }
        self.members = members;
        Ok(())
    }

    /// The indices of the members that a name stands for: one, or a whole group with a `count`.
    pub fn members_named(&self, name: &Word) -> Result<Vec<usize>> {
        let names = self.groups.get(&name.folded).map_or(vec![name.clone()], names_in);
        let indices = names.iter().map(|it| self.members.get_index_of(&it.folded));
        indices.collect::<Option<_>>().ok_or_else(|| {
            let known = self.groups.values().map(|group| group.name.written());
            name.at.not_found("a member", known)
        })
    }

    pub fn set_party_start(&mut self, entry: &KeyValue) -> Result<()> {
        let elsewhere = (&self.member, "it belongs to each member: set it under `members`");
        let index = self.find_value(&self.party, entry, "the party", elsewhere)?;
        let start = self.scenario_part(entry)?;
        self.party[index].body.insert("start".into(), start);
        Ok(())
    }

    /// `who` may be `*`, for everyone.
    pub fn set_member_start(&mut self, who: &Word, entry: &KeyValue) -> Result<()> {
        if who.folded == "*" && !self.groups.contains_key("*") {
            let everyone: Vec<Word> = self.groups.values().map(|it| it.name.clone()).collect();
            return everyone.iter().try_for_each(|who| self.set_member_start(who, entry));
        }
        let (indices, name) = (self.members_named(who)?, &entry.0.folded);
        let kind = self.kind_of(&key(&entry.0, self.scenario_layer));
        if let Some(group) = self.groups.get_index_of(&who.folded)
            && name == "count"
            && !self.member.contains_key(name)
            && kind.is_none()
        {
            self.groups[group].body.count =
                Some(count::members(entry.1.text("how many members")?)?);
            return self.expand_groups();
        } else if kind != Some(ChoiceKind::Trait) {
            let elsewhere = (&self.party, "it belongs to the party: set it under `party`");
            self.find_value(&self.member, entry, "a member", elsewhere)?;
        }
        let start = self.scenario_part(entry)?;
        if let Some(group) = self.groups.get_mut(&who.folded) {
            group.body.starts.insert(name.clone(), start.clone());
        }
        indices
            .into_iter()
            .for_each(|it| _ = self.members[it].body.insert(name.clone(), start.clone()));
        Ok(())
    }

    fn find_value(
        &self,
        values: &Section<Facets>,
        entry: &KeyValue,
        owner: &str,
        elsewhere: (&Section<Facets>, &str),
    ) -> Result<usize> {
        let name = &entry.0;
        let what = format!("a value of {owner}");

        values.get_index_of(&key(name, self.scenario_layer)).ok_or_else(|| {
            let misplaced = name.complaint(format!("is not {what}"));
            match self.kind_of(&name.folded) {
                _ if elsewhere.0.contains_key(&name.folded) => misplaced.help(elsewhere.1),
                _ if self.params.contains_key(&name.folded) => {
                    misplaced.help("it is a param: change it under `set`")
                }
                Some(ChoiceKind::Trait) => misplaced.help("it is a trait: give it under `members`"),
                Some(_) => {
                    misplaced.help("it is a choice: pick it in a plan, or move it under `traits`")
                }
                None => {
                    let traits = self.traits().map(|it| it.name.written());
                    unknown(entry, &what, public_names(values).chain(traits))
                }
            }
        })
    }
}
