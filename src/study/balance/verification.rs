//! Judges every intent at one list, as `respite check` would: on all the runs, and by experts who
//! learn the game at those prices from nothing.

use std::sync::Arc;

use super::knob::List;
use super::problem::{Demand, Problem};
use super::robustness::InWorlds;
use crate::analysis::judging::appraisal::Appraisal;
use crate::analysis::judging::judge::{Evidence, Judge, Judgement};
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Results;
use crate::language::diagnostic::Result;
use crate::model::scenario::Intent;
use crate::study::play::{Progress, Wanted, each, play_one, with_ledgers};
use crate::study::search::{Explorer, Question, Scout};

/// An intent that an expert cannot settle is verified again, with the effort multiplied by each of these.
const RETRY_EFFORTS: [f64; 2] = [3.0, 6.0];

#[derive(Clone, Debug)]
pub struct Verification {
    pub parties: Vec<VerifiedParty>,
    /// The most that any intent was verified with.
    pub effort: f64,
}

#[derive(Clone, Debug)]
pub struct VerifiedParty {
    pub results: Results,
    /// One for each of the party's intents.
    pub judgements: Vec<Judgement>,
    pub in_worlds: InWorlds,
}

impl Verification {
    /// Also gives each party's scouts, one for each goal that its options were judged at.
    pub fn of(
        problem: &Problem,
        list: &List,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<Vec<Scout>>)> {
        let verify = |party: usize| {
            let scenario = Arc::new(problem.scenario_at(party, list)?);
            progress.expect(scenario.runs * scenario.plans.len() as u64);
            let wanted = Wanted::advised(scenario.clone(), &scenario.intents, &[]);
            let results = with_ledgers(play_one(wanted, scenario.runs, progress)?)?;
            let (mut judgements, scouts) =
                judge(&results, &scenario.intents, problem.effort, progress)?;
            let mut in_worlds = InWorlds::default();
            if let Some(robustness) = &problem.robustness {
                in_worlds = robustness.verify(party, &results, progress)?;
                for (judgement, share) in judgements.iter_mut().zip(&in_worlds.shares) {
                    let verdicts = share.map(|share| robustness.verdict(share));
                    judgement.verdict = verdicts.into_iter().fold(judgement.verdict, Verdict::min);
                }
            }
            Ok((VerifiedParty { results, judgements, in_worlds }, scouts))
        };
        let (parties, scouts) = each(0..problem.parties.len(), verify)?.into_iter().unzip();
        Ok((Verification { parties, effort: problem.effort }, scouts))
    }

    /// If all that stands in the way is doubt about options that seem needed, better experts decide.
    pub fn retry_unclear(
        &mut self,
        problem: &Problem,
        demands: &[usize],
        progress: &dyn Progress,
    ) -> Result<()> {
        for times in RETRY_EFFORTS {
            let unmet = demands
                .iter()
                .map(|&it| &problem.demands[it])
                .filter(|it| self.verdict(it) != Verdict::Holds);
            let open: Vec<(usize, usize)> = unmet.map(|demand| self.best_for(demand)).collect();
            if open.is_empty() || !open.iter().all(|&asked| is_likely(self.judgement(asked))) {
                break;
            }
            self.effort = times * problem.effort;
            each(
                self.parties.iter_mut().enumerate(),
                |(party, VerifiedParty { results, judgements, .. })| {
                    let places = || open.iter().filter(|it| it.0 == party).map(|it| it.1);
                    let intents: Vec<Intent> =
                        places().map(|it| results.scenario.intents[it].clone()).collect();
                    let again = judge(results, &intents, times * problem.effort, progress)?.0;
                    places()
                        .zip(again)
                        .for_each(|(place, judgement)| judgements[place] = judgement);
                    Ok(())
                },
            )?;
        }
        Ok(())
    }

    pub fn judgement(&self, (party, place): (usize, usize)) -> &Judgement {
        &self.parties[party].judgements[place]
    }

    /// The party, and its intent, that comes nearest to meeting a demand.
    pub fn best_for(&self, demand: &Demand) -> (usize, usize) {
        let asked = demand.asked_of.iter().copied().rev();
        asked
            .max_by_key(|&it| (self.judgement(it).verdict, is_likely(self.judgement(it))))
            .unwrap_or_default()
    }

    pub fn verdict(&self, demand: &Demand) -> Verdict {
        self.judgement(self.best_for(demand)).verdict
    }

    /// How many demands are not shown to hold.
    pub fn unmet(&self, problem: &Problem) -> usize {
        problem.demands.iter().filter(|demand| self.verdict(demand) != Verdict::Holds).count()
    }
}

/// Whether it is unclear only by the margin of an option whose loss seems well over the tolerance.
fn is_likely(judgement: &Judgement) -> bool {
    let seems_needed =
        |it: &Appraisal| it.uncounted.is_none() && it.banned.amount.value > 1.15 * it.tolerance;
    let of_option = |evidence: &Evidence| matches!(evidence, Evidence::Roles(all) if all.iter().any(seems_needed));
    judgement.verdict == Verdict::Unclear && judgement.evidence.iter().any(of_option)
}

fn judge(
    results: &Results,
    intents: &[Intent],
    effort: f64,
    progress: &dyn Progress,
) -> Result<(Vec<Judgement>, Vec<Scout>)> {
    let (scenario, mut found) = (&results.scenario, Default::default());
    if intents.iter().any(|intent| intent.claim.takes_a_search()) {
        let question = Question { effort, always_forces: false, ..Question::for_intents(scenario) };
        let mut explorer = Explorer::new(scenario.clone(), question, progress)?;
        let goals = explorer.survey(false)?;
        found = explorer.findings_and_scouts(&goals, intents)?;
    }
    let (findings, scouts) = found;
    let judge = Judge::new(results, 1).with_findings(&findings);
    Ok((intents.iter().map(|intent| judge.judge(intent)).collect(), scouts))
}
