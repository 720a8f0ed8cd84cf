//! The list of studies that the page can ask for, and the code that runs each.

use std::sync::Arc;

use serde::Deserialize;

use super::project::Project;
use super::replies::Replies;
use crate::answer::Answer;
use crate::answer::page::{Item, Page};
use crate::answer::words::counted;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::build::intents::Subjects;
use crate::model::scenario::{Adjustments, DEFAULT_RUNS, Scenario};
use crate::report::markdown;
use crate::study::{FrontEnd, Study};
use crate::study::{
    balance, book, lint, optimize, roll, rulebook, sensitivity, sweep, trace, tune,
};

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
    Book,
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
    const ROUGH_RUNS: u64 = 20_000;
    let whole = project.whole()?;
    let grows_with_runs = matches!(
        study,
        StudyRequest::Sweep(_)
            | StudyRequest::Tune(_)
            | StudyRequest::Sensitivity(_)
            | StudyRequest::Lint
    );
    if grows_with_runs && whole.runs > DEFAULT_RUNS {
        let few =
            whole.adjusted(Adjustments { runs: Some(ROUGH_RUNS), ..Adjustments::default() })?;
        answer_for(project, few.into(), &study, &replies.rough())?;
    }
    answer_for(project, whole, &study, replies)
}

fn answer_for(
    project: &Project,
    whole: Arc<Scenario>,
    study: &StudyRequest,
    replies: &Replies,
) -> Result<()> {
    let scenario = project.pick(&whole);
    match study {
        StudyRequest::Optimize(question) => ask(question, whole, scenario, replies),
        StudyRequest::Balance(question) => ask(question, whole, scenario, replies),
        StudyRequest::Sweep(question) => ask(question, whole, scenario, replies),
        StudyRequest::Tune(question) => ask(question, whole, scenario, replies),
        StudyRequest::Sensitivity(question) => ask(question, whole, scenario, replies),
        StudyRequest::Trace { plan, question } => {
            let plan = scenario.plan(&Word::new(Origin::loose("the plan", plan)))?;
            let (log, failure) = question.trace(&scenario, plan, replies)?;
            let mut page = Page::default();
            page.add("", [Item::Log(String::new(), log.into())]);
            replies.page(page, true).and(failure.map_or(Ok(()), Err))
        }
        StudyRequest::Roll { rolls } => {
            let mut answer = roll::roll(&scenario, rolls, |all| replies.warn(all))?;
            answer.page.title = rolls.join(", ");
            replies.answer(&answer)
        }
        StudyRequest::Rules => replies.page(rulebook::page("", &scenario.game), true),
        StudyRequest::Book => {
            let page = book::page(&whole);
            let texts = vec![("book.md", markdown::text(&page))];
            replies.answer(&Answer { texts, ..Answer::without_sheets(page, ()) })
        }
        StudyRequest::Lint => {
            let lint::Findings { mistakes, remarks, .. } = lint::play(whole, replies)?;
            let counts = [counted(mistakes.len(), "warning"), counted(remarks.len(), "note")];
            replies.warn(&mistakes);
            replies.note(&remarks);
            replies
                .page(Page { finding: vec![counts.join(" and ") + "."], ..Page::default() }, true)
        }
    }
}
