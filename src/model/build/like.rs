//! Writes out each `{ like: other }` in a plan as the rows that it stands for.

use rustc_hash::FxHashSet;

use super::names::{Names, find_loosely};
use crate::model::game::ids::MemberId;

use super::scope::Scope;
use crate::language::diagnostic::{Result, map_all};
use crate::language::limits;
use crate::language::syntax::Word;
use crate::model::game::tree::{Expr, Kind};
use crate::model::merge::draft::{ChoiceKind, Draft};
use crate::model::read::keys;
use crate::model::read::node::{KeyValue, Node};

/// A plan with no `like` left in it.
pub struct WrittenOut {
    pub rows: Vec<PlacedRow>,
    /// The `if` of each `like` that stands for several rows of one choice.
    pub repeated: Vec<Expr>,
}

pub struct PlacedRow {
    /// The row of the plan itself that it is, or that stands for it.
    pub place: usize,
    /// Its row in each plan that it came through, the outermost first: "row 2, gut row 1".
    pub name: String,
    pub node: Node,
}

/// `plans` are those that `like` may name.
pub fn written_out(
    plan: &Node,
    plans: &[KeyValue],
    draft: &Draft,
    names: &Names,
) -> Result<WrittenOut> {
    let mut writer =
        Writer { plans, draft, names, entered: Vec::new(), copied: 0, repeated: Vec::new() };
    let rows = writer.rows(plan)?;
    Ok(WrittenOut { rows, repeated: writer.repeated })
}

/// A row's `like`, unless that is the name of a choice.
pub fn like_in<'n>(row: &'n Node, draft: &Draft) -> Option<&'n KeyValue> {
    row.entry("like").filter(|_| !draft.choices.contains_key("like"))
}

struct Writer<'a> {
    plans: &'a [KeyValue],
    draft: &'a Draft,
    names: &'a Names,
    /// The plans that are being written out, one inside another.
    entered: Vec<usize>,
    copied: usize,
    repeated: Vec<Expr>,
}

impl Writer<'_> {
    fn rows(&mut self, plan: &Node) -> Result<Vec<PlacedRow>> {
        let mut rows = Vec::new();
        for (place, row) in plan.items().iter().enumerate() {
            let name = format!("row {}", place + 1);
            let Some((_, other)) = like_in(row, self.draft) else {
                rows.push(PlacedRow { place, name, node: row.clone() });
                continue;
            };
            let other = other.word("a plan's name")?;
            rows.extend(self.rows_like(row, &other)?.into_iter().map(|copy| PlacedRow {
                place,
                name: format!("{name}, {} {}", other.written(), copy.name),
                node: Node { at: row.at.clone(), ..copy.node },
            }));
        }
        Ok(rows)
    }

    fn rows_like(&mut self, row: &Node, other: &Word) -> Result<Vec<PlacedRow>> {
        let is_its_own = |key: &Word| ["like", "who", "if", "doc"].contains(&&*key.folded);
        if let Some((key, _)) = row.pairs().iter().find(|(key, _)| !is_its_own(key)) {
            let error = key.complaint("cannot share a row with `like`");
            return Err(error.help("give it a row of its own: above `like`, it is tried first"));
        }
        let theirs = self.rows_of(other)?;
        row.get("who").map(|who| members(who, self.draft)).transpose()?;
        let condition = row.get("if").map(|it| self.condition(it)).transpose()?;
        let mut rows = Vec::new();
        for copy in theirs {
            let node = self.narrowed(&copy.node, row, other)?;
            rows.extend(node.map(|node| PlacedRow { node, ..copy }));
        }
        let (reserved, mut seen) = (keys::names(keys::ROW), FxHashSet::default());
        let named = rows.iter().flat_map(|it| it.node.pairs()).map(|(key, _)| key.folded.as_str());
        if named.filter(|key| !reserved.contains(key)).any(|choice| !seen.insert(choice)) {
            self.repeated.extend(condition);
        }
        Ok(rows)
    }

    fn rows_of(&mut self, name: &Word) -> Result<Vec<PlacedRow>> {
        let plans = self.plans;
        let index = find_loosely(name, plans.iter().map(|(name, _)| name.written()), "a plan")?;
        if self.entered.contains(&index) {
            let error = name.complaint("is like itself, in a circle");
            return Err(error.help("remove one `like` from the circle"));
        }
        self.copied += plans[index].1.items().len();
        if self.copied > limits::LIKE_ROWS || self.entered.len() == limits::NESTING {
            let error =
                name.error("`like` is past the limit of 1,000 rows, or of 64 levels of nesting");
            return Err(error.help("write some of the rows in place"));
        }
        self.entered.push(index);
        let rows = self.rows(&plans[index].1);
        self.entered.pop();
        rows
    }

    /// `row` under the `who` and `if` of `like`. None if that leaves it nobody.
    fn narrowed(&self, row: &Node, like: &Node, other: &Word) -> Result<Option<Node>> {
        let mut entries = row.entries("a plan's row")?.to_vec();
        for (key, outer) in ["who", "if"].into_iter().filter_map(|key| like.entry(key)) {
            if let Some((set, _)) = row.entry("set") {
                let message = format!(
                    "`{}` has a `set`, which holds for a whole plan, so this row takes no `{}`",
                    other.written(),
                    key.written()
                );
                let error = key.error(message).see(&set.at, "set here");
                return Err(error.help("move the rows that pick to a plan with no `set`"));
            }
            if let Some(shared) = self.party_choice_in(row).filter(|_| key.folded == "who") {
                let message = format!(
                    "`{}` picks `{}` for the whole party, so this row takes no `who`",
                    other.written(),
                    shared.written()
                );
                let error = key.error(message).see(&shared.at, "picked here");
                return Err(error.help("move the members' rows to a plan of their own"));
            }
            let Some((_, inner)) = entries.iter_mut().find(|(own, _)| own.folded == key.folded)
            else {
                entries.insert(0, (key.clone(), outer.clone()));
                continue;
            };
            let both = match key.folded.as_str() {
                "who" => self.in_both(outer, inner)?,
                _ => Some(self.conjunction(outer, inner)?),
            };
            let Some(both) = both else { return Ok(None) };
            *inner = both;
        }
        Ok(Some(Node::of_entries(entries, &row.at)))
    }

    fn party_choice_in<'n>(&self, row: &'n Node) -> Option<&'n Word> {
        let scope = Scope::new(self.names, self.draft.scenario_layer);
        let kind = |key: &Word| scope.choice(key).map(|id| self.names.choices[id.0].kind);
        row.pairs().iter().map(|(key, _)| key).find(|key| kind(key) == Some(ChoiceKind::Party))
    }

    /// The members whom two `who`s both name, if there are any.
    fn in_both(&self, outer: &Node, inner: &Node) -> Result<Option<Node>> {
        let (wanted, mut named) = (members(outer, self.draft)?, members(inner, self.draft)?);
        named.retain(|member| wanted.contains(member));
        let names = named.iter().map(|member| self.draft.members[member.0].name.written());
        let items = names.map(|name| Node::of_text(outer.at.reworded(name)));
        Ok((!named.is_empty()).then(|| Node::of_items(items.collect(), &outer.at)))
    }

    fn conjunction(&self, outer: &Node, inner: &Node) -> Result<Node> {
        let parts = map_all([outer, inner], |part| {
            let Expr { kind, at } = self.condition(part)?;
            let text = at.text().trim();
            Ok(if matches!(kind, Kind::Or(_)) { format!("({text})") } else { text.to_owned() })
        })?;
        Ok(Node::of_text(outer.at.reworded(&parts.join(" and "))))
    }

    fn condition(&self, node: &Node) -> Result<Expr> {
        Scope::new(self.names, self.draft.scenario_layer).expr_in(node)
    }
}

pub(super) fn members(who: &Node, draft: &Draft) -> Result<Vec<MemberId>> {
    if who.items().is_empty() {
        return Err(who
            .error("`who` names nobody")
            .help("name a member, or remove `who` to mean everyone"));
    }
    let named = map_all(who.items(), |item| {
        let name = item.word("a member's name")?;
        draft.members_named(&name).map_err(|error| match name.written().contains(',') {
            true => error.note("several names go in brackets: `[a, b]`"),
            false => error,
        })
    })?;
    Ok(named.concat().into_iter().map(MemberId).collect())
}
