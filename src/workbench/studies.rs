//! The list of studies that the page can ask for, and the code that runs each.

use std::sync::Arc;

use serde::Deserialize;

use super::project::Project;
use super::replies::Replies;
use crate::answer::page::{Item, Page};
use crate::answer::words::counted;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::build::intents::Subjects;
use crate::model::scenario::Scenario;
use crate::study::{FrontEnd, Study};
use crate::study::{balance, lint, optimize, roll, rulebook, sensitivity, sweep, trace, tune};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum StudyRequest {
    Optimize(optimize::Question),
    Balance(balance::Question),
    Sweep(sweep::Question),
    Tune(tune::Question),
    Sensitivity(sensitivity::Question),
    Trace {
        plan: String,
        #[serde(flatten)]
        question: trace::Question,
    },
    Roll {
        rolls: Vec<String>,
    },
    Rules,
    Lint,
}

fn ask<S: Study>(
    study: &S,
    whole: Arc<Scenario>,
    picked: Arc<Scenario>,
    replies: &Replies,
) -> Result<()> {
    study.answer(if S::SPANS_PARTIES { whole } else { picked }, replies)
}

pub fn answer(project: &Project, study: StudyRequest, replies: &Replies) -> Result<()> {
    let whole = project.whole()?;
    let scenario = project.pick(&whole);
    match study {
        StudyRequest::Optimize(question) => ask(&question, whole, scenario, replies),
        StudyRequest::Balance(question) => ask(&question, whole, scenario, replies),
        StudyRequest::Sweep(question) => ask(&question, whole, scenario, replies),
        StudyRequest::Tune(question) => ask(&question, whole, scenario, replies),
        StudyRequest::Sensitivity(question) => ask(&question, whole, scenario, replies),
        StudyRequest::Trace { plan, question } => {
            let plan = scenario.plan(&Word::new(Origin::loose("the plan", &plan)))?;
            let (log, failure) = question.trace(&scenario, plan, replies)?;
            let mut page = Page::default();
            page.add("", [Item::Log(String::new(), log.into())]);
            replies.page(page, true).and(failure.map_or(Ok(()), Err))
        }
        StudyRequest::Roll { rolls } => {
            let mut answer = roll::roll(&scenario, &rolls, |all| replies.warn(all))?;
            answer.page.title = rolls.join(", ");
            replies.answer(&answer)
        }
        StudyRequest::Rules => replies.page(rulebook::page("", &scenario.game), true),
        StudyRequest::Lint => {
            let lint::Findings { mistakes, remarks, .. } = lint::play(whole, replies)?;
            let counts = [counted(mistakes.len(), "warning"), counted(remarks.len(), "note")];
            replies.warn(&[mistakes, remarks].concat());
            replies
                .page(Page { finding: vec![counts.join(" and ") + "."], ..Page::default() }, true)
        }
    }
}
