//! The other questions, each put to the study that its command uses.

use std::sync::Arc;

use super::protocol::{Reply, Study};
use super::replies::Replies;
use crate::answer::page::{Item, Page};
use crate::answer::words::counted;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::build::intents::Subjects;
use crate::model::scenario::Scenario;
use crate::study::grid::Grid;
use crate::study::search::Request;
use crate::study::{lint, optimize, roll, rulebook, sensitivity, sweep, trace, tune};

pub fn answer(scenario: Arc<Scenario>, study: Study, replies: &Replies) -> Result<()> {
    let grid = |vary: &[String]| {
        let grid = Grid::new(scenario.clone(), vary)?;
        grid.warnings().map(|warnings| replies.warn(&warnings)).map(|()| grid)
    };
    match study {
        Study::Optimize { aim, wants, forbidden, effort } => {
            let request =
                Request { aim, wants, forbidden, effort: Some(effort), ..Request::default() };
            let question = request.read(&scenario)?;
            let best = optimize::optimize(scenario, question, replies)?;
            replies.send(&Reply::Found { plans: optimize::as_typed(&best) });
            replies.answer(&optimize::answer(&best)?)
        }
        Study::Sweep { vary, worth } => {
            let worth = worth.map(|it| scenario.read_worth(&Origin::loose("the worth", &it)));
            replies.answer(&sweep::sweep(grid(&vary)?, &[], worth.transpose()?, replies)?)
        }
        Study::Tune { vary, wants } => {
            let intents = tune::intents(&scenario, &wants)?;
            replies.answer(&tune::tune(grid(&vary)?, intents, replies)?)
        }
        Study::Sensitivity => replies.answer(&sensitivity::sensitivity(scenario, &[], replies)?),
        Study::Trace { plan, run, pick } => {
            let plan = scenario.plan(&Word::new(Origin::loose("the plan", &plan)))?;
            let trajectory = match pick {
                Some(pick) => {
                    trace::find(&scenario, plan, &Origin::loose("the pick", &pick), replies)?
                }
                None => crate::language::count::runs(&Origin::loose("the run", &run))? - 1,
            };
            let (log, failure) = trace::trace(&scenario.plans[plan], scenario.seed, trajectory)?;
            let mut page = Page::default();
            page.add("", [Item::Log(String::new(), log.into())]);
            replies.page(page, true).and(failure.map_or(Ok(()), Err))
        }
        Study::Roll { rolls } => {
            let typed: Vec<Origin> = rolls.iter().map(|it| Origin::loose("the roll", it)).collect();
            replies.warn(&roll::warnings(&scenario, &typed));
            let mut answer = roll::roll(&scenario, &typed)?;
            answer.page.title = rolls.join(", ");
            replies.answer(&answer)
        }
        Study::Rules => replies.page(rulebook::page("", &scenario.game), true),
        Study::Lint => {
            let lint::Findings { mistakes, remarks } = lint::play(scenario, replies)?;
            let counts = [counted(mistakes.len(), "warning"), counted(remarks.len(), "note")];
            replies.warn(&[mistakes, remarks].concat());
            replies
                .page(Page { finding: vec![counts.join(" and ") + "."], ..Page::default() }, true)
        }
    }
}
