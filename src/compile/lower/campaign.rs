//! Lowers a campaign: the change from one cycle of adventure and downtime to the next, the
//! conditions that end one, and *checkpoints*: state that keeps a reported number as it stood when
//! an earlier cycle ended.

use super::context::{CYCLE, DAY, EARLIER_DAYS, LOST, Lowering};
use super::probes::Probe;
use super::variables::Variable;
use crate::compile::builder::{EQUAL, LESS};
use crate::compile::key::Key;
use crate::compile::program::{FINISHED, Phase, StateKind, Term};
use crate::compile::range::Range;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::model::game::tree::{CampaignStat, Expr};

impl Lowering<'_> {
    /// Each probe that reads an earlier cycle, with its index and that cycle.
    fn checkpoints<'p>(&self, probes: &'p [Probe]) -> Vec<(usize, &'p Probe, Term)> {
        let cycle_of = |(index, probe): (usize, &'p Probe)| match probe {
            Probe::Column(column) | Probe::Divisor(column) => {
                Some((index, probe, Term::Const(self.game.cycle_of(*column)? as i32)))
            }
            Probe::Formula(..) => None,
        };
        probes.iter().enumerate().filter_map(cycle_of).collect()
    }

    pub(super) fn with_checkpoints(mut self, probes: &[Probe]) -> Self {
        for (index, ..) in self.checkpoints(probes) {
            self.state.insert(StateKind::Checkpoint(index), Range::ANY);
            self.variables.add(Term::ZERO, Range::ANY);
        }
        self
    }

    fn checkpoint(&self, index: usize) -> Variable {
        self.variable(StateKind::Checkpoint(index))
    }

    /// A probe's checkpoint if its cycle is past, and otherwise its value now. So a party that was
    /// lost before that cycle ended reports its last values.
    pub(super) fn probe_in_its_cycle(&mut self, probes: &[Probe], index: usize) -> Result<Term> {
        let Some(&(_, probe, cycle)) = self.checkpoints(&probes[index..=index]).first() else {
            return self.probe(&probes[index]);
        };
        let now = self.read(CYCLE);
        let is_past = self.builder.safe(LESS, cycle, now);
        self.fork_number(is_past, &mut |this, is_past| {
            if is_past { Ok(this.read(this.checkpoint(index))) } else { this.probe(probe) }
        })
    }

    /// Unless the party is lost: saves any checkpoint that is due, and plays the next adventure.
    pub(super) fn next_cycle(&mut self, probes: &[Probe]) -> Result<()> {
        let lost = self.campaign_stat(CampaignStat::Lost);
        let goes_on = self.builder.not(lost);
        self.when(goes_on, true, &mut |this| {
            let ended = this.read(CYCLE);
            for (index, probe, cycle) in this.checkpoints(probes) {
                let is_due = this.builder.safe(EQUAL, ended, cycle);
                this.when(is_due, false, &mut |this| {
                    this.probe(probe).map(|now| this.write(this.checkpoint(index), now))
                })?;
            }
            let next = this.builder.safe(Op::Add, ended, Term::ONE);
            let played = this.campaign_stat(CampaignStat::DaysPlayed);
            for (variable, term) in [(CYCLE, next), (EARLIER_DAYS, played), (DAY, Term::ZERO)] {
                this.write(variable, term);
            }
            this.clamp_before(&this.game.adventure, Phase::Adventure)?;
            this.adventure()
        })
    }

    pub(super) fn adventure(&mut self) -> Result<()> {
        self.run_rules(&self.game.adventure, "adventure", Phase::Adventure)?;
        self.read_endings()
    }

    /// Sets `LOST` from the game's `lost` condition, and `FINISHED` if that or its `until`
    /// condition holds. A lost party's `until` is not evaluated.
    pub(super) fn read_endings(&mut self) -> Result<()> {
        let lost = self.ending(self.game.lost.as_ref(), Phase::Lost)?;
        self.write(LOST, lost);
        let is_over = self.fork_number(lost, &mut |this, is_lost| match is_lost {
            true => Ok(Term::ONE),
            false => this.ending(this.game.until.as_ref(), Phase::Until),
        })?;
        self.write(Variable(FINISHED), is_over);
        Ok(())
    }

    fn ending(&mut self, condition: Option<&Expr>, phase: Phase) -> Result<Term> {
        self.begin(phase, Key::ROOT);
        let holds = condition.map_or(Ok(Term::ZERO), |condition| self.condition(condition))?;
        Ok(self.builder.truth(holds))
    }

    /// Whether `until` held when it was last read. `FINISHED` differs: a lost party also sets it.
    pub(super) fn until_held(&mut self) -> Term {
        let (lost, is_over) =
            (self.campaign_stat(CampaignStat::Lost), self.read(Variable(FINISHED)));
        self.builder.select(lost, Term::ZERO, is_over)
    }

    pub(super) fn campaign_stat(&mut self, stat: CampaignStat) -> Term {
        match stat {
            CampaignStat::Cycle if self.game.is_campaign() => self.read(CYCLE),
            CampaignStat::Cycle => Term::ONE,
            CampaignStat::DaysPlayed if self.game.is_campaign() => {
                let (earlier, today) = (self.read(EARLIER_DAYS), self.read(DAY));
                self.builder.safe(Op::Add, earlier, today)
            }
            CampaignStat::DaysPlayed => self.read(DAY),
            CampaignStat::Lost if self.game.lost.is_some() => self.read(LOST),
            CampaignStat::Lost => Term::ZERO,
        }
    }
}
