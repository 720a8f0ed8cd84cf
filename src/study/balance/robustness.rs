//! `--robust`: in what share of the worlds each intent must hold, and whether it does.

use std::sync::Arc;

use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Results;
use crate::language::count::{self, Quantity};
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::model::scenario::{Intent, Scenario};
use crate::study::play::Progress;
use crate::study::worlds::{Guess, Guesses, Share, Survey, USUAL_WORLDS};

#[derive(Debug)]
pub struct Robustness {
    pub share: f64,
    /// For each party. Empty if it sets every guess itself.
    pub guesses: Vec<Vec<Guess>>,
}

/// What a verification finds in the worlds, for one party.
#[derive(Clone, Debug, Default)]
pub struct InWorlds {
    /// For each intent. None if it is judged only with the guesses as they are written.
    pub shares: Vec<Option<Share>>,
    pub failed: usize,
}

impl Robustness {
    pub fn read(text: &str, parties: &[Arc<Scenario>]) -> Result<Self> {
        let text = Origin::loose("--robust", text);
        let (Quantity::Amount(share) | Quantity::Percentage(share)) =
            count::quantity(&text, &parties[0].game.currency)?;
        if share <= 0.0 || share > 1.0 {
            return Err(text
                .error("this is not a share of the worlds")
                .help("give one from 1% to 100%, such as `90%`"));
        }
        if parties.iter().flat_map(|it| &it.intents).all(|it| it.claim.takes_a_search()) {
            return Err(Error::new(
                "`--robust` cannot judge an intent about best play, and there is no other",
            )
            .note("each world would need an expert of its own")
            .help(
                "leave out `--robust`, or want something of a typed plan, as in `best(inn, 1gp)`",
            ));
        }
        let guesses: Vec<Result<Guesses>> = parties.iter().map(|it| Guesses::of(it, &[])).collect();
        if let [Err(error), rest @ ..] = &guesses[..]
            && rest.iter().all(Result::is_err)
        {
            return Err(error.clone());
        }
        let ranged = |it: Result<Guesses>| it.map_or(Vec::new(), |it| it.ranged);
        Ok(Robustness { share, guesses: guesses.into_iter().map(ranged).collect() })
    }

    pub fn covers(&self, party: usize, intent: &Intent) -> bool {
        !self.guesses[party].is_empty() && !intent.claim.takes_a_search()
    }

    /// `today` has a party's results with the guesses as they are written.
    pub fn verify(
        &self,
        party: usize,
        today: &Results,
        progress: &dyn Progress,
    ) -> Result<InWorlds> {
        let intents = &today.scenario.intents;
        if !intents.iter().any(|intent| self.covers(party, intent)) {
            return Ok(InWorlds::default());
        }
        let mut typed = today.clone();
        typed.scenario = Arc::new(today.scenario.without_searches());
        let survey =
            Survey::take(&typed, self.guesses[party].clone(), USUAL_WORLDS, Vec::new(), progress)?;
        let mut shares = (0..).map(|index| survey.holds_in(index));
        let shares =
            intents.iter().map(|it| self.covers(party, it).then(|| shares.next()).flatten());
        Ok(InWorlds { shares: shares.collect(), failed: survey.failed.len() })
    }

    pub fn verdict(&self, found: Share) -> Verdict {
        match () {
            () if found.least >= self.share => Verdict::Holds,
            () if found.most < self.share => Verdict::Fails,
            () => Verdict::Unclear,
        }
    }

    /// The share to aim for, so that other worlds and dice also reach the one that is asked.
    pub fn aim(&self) -> f64 {
        (self.share + 0.07 * (self.share * (1.0 - self.share)).sqrt()).min(1.0)
    }
}
