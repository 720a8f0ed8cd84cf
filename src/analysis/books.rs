//! What the rules did: how often each ran, and what each gained and lost of every value.

use std::sync::Arc;

use indexmap::IndexMap;
use polars::prelude::{DataFrame, PolarsResult, df};
use rustc_hash::FxHashMap;

use super::distribution::mean;
use crate::compile::program::{Doing, Happening, Program, Site};
use crate::engine::lanes::Notes;
use crate::language::diagnostic::Result;
use crate::model::game::{Game, Routine};
use crate::model::plan::Plan;
use crate::model::tree::{Block, Label, LabelKind, MemberId, ValueId};

/// One plan's books. Every figure is an average for one trajectory.
#[derive(Clone, Debug)]
pub struct Books {
    pub counts: Vec<Count>,
    pub ledger: Vec<Entry>,
    /// The rolls in which a die exploded as often as it may.
    pub capped: Vec<Site>,
}

#[derive(Clone, Debug)]
pub struct Count {
    /// None for a row of the plan.
    pub rule: Option<String>,
    pub label: Arc<Label>,
    pub times: f64,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub rule: String,
    pub value: ValueId,
    pub member: Option<MemberId>,
    pub gained: f64,
    pub lost: f64,
}

/// The setup rules and then the daily ones.
fn rules(game: &Game) -> impl Iterator<Item = (Doing, &Routine<Block>)> {
    let setup = game.setup.iter().enumerate().map(|(index, rule)| (Doing::Setup(index), rule));
    setup.chain(game.rules.iter().enumerate().map(|(index, rule)| (Doing::Rule(index), rule)))
}

impl Books {
    pub fn new(plan: &Plan, program: &Program, notes: &Notes, runs: u64) -> Result<Self> {
        let game = &plan.game;
        let mut times: FxHashMap<(Option<Doing>, *const Label), i128> = FxHashMap::default();
        for (event, [rises, _]) in program.events.iter().zip(&notes.flows) {
            if let Happening::Ran(label) = &event.what {
                let rule = Some(event.doing).filter(|_| label.kind != LabelKind::PlanRow);
                *times.entry((rule, Arc::as_ptr(label))).or_default() += rises;
            }
        }
        let count = |rule: Option<(Doing, &Routine<Block>)>, label: &Arc<Label>| Count {
            rule: rule.map(|(_, rule)| rule.name.text().to_owned()),
            label: label.clone(),
            times: mean(
                times
                    .get(&(rule.map(|(doing, _)| doing), Arc::as_ptr(label)))
                    .copied()
                    .unwrap_or(0),
                runs,
            ),
        };
        let in_rules = rules(game).flat_map(|rule| {
            game.labels_of(rule.1).into_iter().map(move |label| (Some(rule), label))
        });
        let in_plan = plan.rows.labels.iter().map(|label| (None, label));
        Ok(Books {
            counts: in_rules.chain(in_plan).map(|(rule, label)| count(rule, label)).collect(),
            ledger: ledger(game, program, notes, runs).map_err(super::frames::failed)?,
            capped: notes.capped.iter().map(|&site| program.site(site).clone()).collect(),
        })
    }

    /// What each rule gained and lost of a value, over all members.
    pub fn flows_of(&self, value: ValueId) -> IndexMap<&str, [f64; 2]> {
        let mut flows: IndexMap<&str, [f64; 2]> = IndexMap::new();
        for entry in self.ledger.iter().filter(|entry| entry.value == value) {
            let total = flows.entry(&entry.rule).or_default();
            *total = [total[0] + entry.gained, total[1] + entry.lost];
        }
        flows
    }
}

/// Sums the changes of every assignment by rule, value and member.
fn ledger(game: &Game, program: &Program, notes: &Notes, runs: u64) -> PolarsResult<Vec<Entry>> {
    let rules: Vec<_> = rules(game).collect();
    let (mut accounts, mut gained, mut lost) = (Vec::new(), Vec::new(), Vec::new());
    for (event, &[rises, falls]) in
        program.events.iter().zip(&notes.flows).filter(|(_, flows)| **flows != [0, 0])
    {
        let rule = match event.doing {
            Doing::Setup(index) => index,
            Doing::Rule(index) => game.setup.len() + index,
            _ => continue,
        };
        if let Happening::Changed(value) = event.what {
            let member = event
                .member
                .filter(|_| game.value(value).per_member)
                .map_or(0, |member| member.0 + 1);
            accounts.push((rule as i64) << 40 | (value.0 as i64) << 8 | member as i64);
            gained.push(rises as f64);
            lost.push(falls as f64);
        }
    }
    if accounts.is_empty() {
        return Ok(Vec::new());
    }
    let changes: DataFrame = df!("account" => accounts, "gained" => gained, "lost" => lost)?;
    #[expect(
        deprecated,
        reason = "its successor needs polars' `lazy` feature, which doubles the build"
    )]
    let totals = changes.group_by_stable(["account"])?.select(["gained", "lost"]).sum()?;
    let flows = totals["gained_sum"]
        .f64()?
        .into_no_null_iter()
        .zip(totals["lost_sum"].f64()?.into_no_null_iter());
    let mut totals: Vec<(i64, (f64, f64))> =
        totals["account"].i64()?.into_no_null_iter().zip(flows).collect();
    totals.sort_by_key(|(account, _)| *account);
    let entry = |(account, (gained, lost)): (i64, (f64, f64))| Entry {
        rule: rules[(account >> 40) as usize].1.name.text().to_owned(),
        value: ValueId((account >> 8) as u32 as usize),
        member: (account as u8 as usize).checked_sub(1).map(MemberId),
        gained: gained / runs as f64,
        lost: lost / runs as f64,
    };
    Ok(totals.into_iter().map(entry).collect())
}
