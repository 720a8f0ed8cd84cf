//! Writes out the turn from one cycle to the next, the endings, and readings of earlier cycles.

use super::Probe;
use super::lowering::{CYCLE, DAY, EARLIER_DAYS, LOST, Lowering};
use super::typed::{Outcome, Typed};
use super::variables::Variable;
use crate::compile::builder::{EQUAL, LESS};
use crate::compile::key::Key;
use crate::compile::program::{FINISHED, Phase, StateKind, Term};
use crate::compile::range::Range;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::model::game::tree::{CampaignStat, Expr};

impl Lowering<'_> {
    /// Each probe that reads an earlier cycle, with its place and that cycle.
    fn checkpoints<'p>(&self, probes: &'p [Probe]) -> Vec<(usize, &'p Probe, Term)> {
        let cycle_of = |(place, probe): (usize, &'p Probe)| match probe {
            Probe::Column(column) | Probe::Divisor(column) => {
                Some((place, probe, Term::Const(self.game.cycle_of(*column)? as i32)))
            }
            Probe::Formula(..) => None,
        };
        probes.iter().enumerate().filter_map(cycle_of).collect()
    }

    pub(super) fn with_checkpoints(mut self, probes: &[Probe]) -> Self {
        for (place, ..) in self.checkpoints(probes) {
            self.state.push((StateKind::Checkpoint(place), Range::ANY));
            self.variables.add(Term::ZERO, Range::ANY);
        }
        self
    }

    fn checkpoint(&self, place: usize) -> Variable {
        let held = self.state.iter().position(|(holds, _)| *holds == StateKind::Checkpoint(place));
        Variable(held.expect("each checkpoint was given a place in the state"))
    }

    /// A party that was lost before the probe's cycle ended keeps its last values.
    pub(super) fn probe_in_its_cycle(&mut self, probes: &[Probe], place: usize) -> Result<Term> {
        let Some(&(_, probe, cycle)) = self.checkpoints(&probes[place..=place]).first() else {
            return self.probe(&probes[place]);
        };
        let now = self.read(CYCLE);
        let is_past = self.builder.safe(LESS, cycle, now);
        let read = self.fork(is_past, &mut |this, is_past| {
            if is_past { Ok(this.read(this.checkpoint(place))) } else { this.probe(probe) }
                .map(Typed::Number)
        });
        Ok(read?.parts()[0])
    }

    pub(super) fn next_cycle(&mut self, probes: &[Probe]) -> Result<()> {
        let lost = self.course(CampaignStat::Lost);
        let goes_on = self.builder.not(lost);
        self.when(goes_on, true, &mut |this| {
            let ended = this.read(CYCLE);
            for (place, probe, cycle) in this.checkpoints(probes) {
                let is_due = this.builder.safe(EQUAL, ended, cycle);
                this.when(is_due, false, &mut |this| {
                    this.probe(probe).map(|now| this.write(this.checkpoint(place), now))
                })?;
            }
            let next = this.builder.safe(Op::Add, ended, Term::ONE);
            let played = this.course(CampaignStat::DaysPlayed);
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

    /// `until` is not read for a party that is lost.
    pub(super) fn read_endings(&mut self) -> Result<()> {
        let lost = self.ending(self.game.lost.as_ref(), Phase::Lost)?;
        self.write(LOST, lost);
        let mut arms = |this: &mut Self, is_lost| -> Result<Outcome> {
            if is_lost {
                Ok(Term::ONE)
            } else {
                this.ending(this.game.until.as_ref(), Phase::Until)
            }
            .map(Typed::Number)
        };
        let is_over =
            if self.game.lost.is_some() { self.fork(lost, &mut arms) } else { arms(self, false) };
        self.write(Variable(FINISHED), is_over?.parts()[0]);
        Ok(())
    }

    fn ending(&mut self, condition: Option<&Expr>, phase: Phase) -> Result<Term> {
        self.begin(phase, Key::ROOT);
        let holds = condition.map_or(Ok(Term::ZERO), |it| self.condition(it))?;
        Ok(self.builder.truth(holds))
    }

    /// Whether `until` held when it was last read.
    pub(super) fn finished(&mut self) -> Term {
        let (lost, is_over) = (self.course(CampaignStat::Lost), self.read(Variable(FINISHED)));
        self.builder.select(lost, Term::ZERO, is_over)
    }

    pub(super) fn course(&mut self, course: CampaignStat) -> Term {
        match course {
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
