//! Reads intents, wants and conditions, and looks up the plans, options and metrics that they name.

use std::sync::Arc;

use super::{Intent, Scenario};
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::build::intents::{self, Subjects};
use crate::model::build::names::find_loosely;
use crate::model::build::scope::Scope;
use crate::model::game::Game;
use crate::model::game::ids::{ColumnId, Offer, PlanId};
use crate::model::search::Asked;

impl Scenario {
    pub fn intent(&self, text: &Origin) -> Result<Intent> {
        self.within_cycles(self.claim(text)?)
    }

    pub(super) fn within_cycles(&self, intent: Intent) -> Result<Intent> {
        let (game, measures) = (&self.game, intent.claim.measures());
        match measures.iter().filter_map(|it| game.cycle_of(it.column)).max() {
            Some(cycle) if cycle > game.cycles => Err(intent
                .at
                .error(format!("this reads cycle {cycle}, and the last is cycle {}", game.cycles))
                .help("raise `cycles`, or read an earlier one")),
            _ => Ok(intent),
        }
    }

    pub(super) fn claim(&self, text: &Origin) -> Result<Intent> {
        let (claim, needs_one_party) = intents::claim(text, self)?;
        if claim.ranks_plans() && self.game.compare.is_none() {
            return Err(text
                .error("`frontier` and `best` need a cost and an effect")
                .help("add `compare: { cost: …, effect: … }`"));
        }
        Ok(Intent { claim, at: text.trimmed(), needs_one_party })
    }

    /// Reads `metric` or `metric[member]`.
    pub fn read_column(&self, text: &Origin) -> Result<ColumnId> {
        let of_member =
            text.split_once("[").and_then(|(metric, rest)| Some((metric, rest.split_once("]")?.0)));
        let (metric, member) = of_member
            .map_or((text.trimmed(), None), |(metric, member)| (metric, Some(Word::new(member))));
        self.column(&Word::new(metric), member.as_ref())
    }

    /// A condition on a plan that is yet to be found. It speaks of the first plan.
    pub fn want(&self, text: &Origin) -> Result<Intent> {
        self.within_cycles(self.want_in_any_cycle(text)?)
    }

    fn want_in_any_cycle(&self, text: &Origin) -> Result<Intent> {
        Ok(Intent { claim: intents::want(text, self)?, at: text.trimmed(), needs_one_party: false })
    }

    /// A test of a single run's metrics.
    pub fn condition(&self, text: &Origin) -> Result<Intent> {
        let claim = intents::condition(text, self)?;
        if claim.measures().is_empty() {
            return Err(text.error("this names no metric").help("test one, as in `days > 14`"));
        }
        self.within_cycles(Intent { claim, at: text.trimmed(), needs_one_party: false })
    }

    /// Goals and wants name metrics and members, so they are read once the rest is built.
    pub(super) fn read_what_is_asked(&mut self) -> Result<()> {
        let mut asked = Asked::read(
            &self.document,
            |it| self.want_in_any_cycle(it),
            |it| self.read_column(it),
        )?;
        for want in std::mem::take(&mut asked.wants) {
            match self.within_cycles(want) {
                Ok(want) => asked.wants.push(want),
                // No error, since a shorter campaign has no way to lift its rulebook's want.
                Err(error) => self.warnings.push(error.note("it is left out").into_warning()),
            }
        }
        Arc::make_mut(&mut self.search).asked = asked;
        Ok(())
    }
}

impl Subjects for Scenario {
    fn game(&self) -> &Game {
        &self.game
    }

    fn scope(&self) -> Scope<'_> {
        Scope::new(&self.names, self.document.layers.len())
    }

    fn plan(&self, name: &Word) -> Result<PlanId> {
        find_loosely(name, self.plans.iter().map(|plan| plan.name.written()), "a plan").map(PlanId)
    }

    fn offer(&self, path: &Word) -> Result<Offer> {
        let offer = self.read_offer(&path.at)?;
        let why = match &self.search.allowed(&self.game, offer.choice)[..] {
            [only] if *only == offer => "is the only option that players may pick",
            allowed if allowed.contains(&offer) => return Ok(offer),
            _ => "is not the players' to pick",
        };
        let error = path.complaint(why);
        Err(error
            .help("change `choices`, `forbid` or `allow` under `search`, or remove the intent"))
    }

    fn column(&self, metric: &Word, member: Option<&Word>) -> Result<ColumnId> {
        let game = &self.game;
        let party = game.column(&metric.folded, None).ok_or_else(|| game.unknown_metric(metric))?;
        let Some(member) = member else { return Ok(party) };
        let index =
            find_loosely(member, game.members.iter().map(|member| member.text()), "a member")?;
        game.column(&metric.folded, Some(&game.members[index].key)).ok_or_else(|| {
            member
                .error(format!("`{}` is measured for the party alone", metric.written()))
                .help("leave out the member")
        })
    }
}
