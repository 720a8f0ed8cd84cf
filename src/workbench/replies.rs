//! The JSON that the page is sent: progress as it is made, and answers with their charts drawn.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::content::Content;
use super::edit::{Preview, Use};
use super::form::Inspection;
use super::gallery::Gallery;
use super::merge::Merged;
use super::problems::{self, Problem, for_the_page};
use super::project::{Contents, Project, Texts};
use crate::answer::page::{Item, Page};
use crate::answer::{Answer, Products};
use crate::language::diagnostic::{Error, Result, Warning};
use crate::report::picture::{Frame, svg};
use crate::report::{csv, html, log};
use crate::study::FrontEnd;
use crate::study::play::{Meter, Progress, crew, each};

/// A longer table is not sent, since it would swamp the browser.
const MOST_ROWS: usize = 200_000;

#[derive(Serialize)]
#[serde(tag = "reply", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Reply<'a> {
    Gallery(Gallery),
    Reading(Box<Inspection>),
    Edited {
        files: Contents,
        news: Option<String>,
    },
    Uses {
        uses: Vec<Use>,
    },
    Echo {
        said: Option<String>,
    },
    Pasted(Preview),
    Merged(Merged),
    Zipped {
        zip: Content,
    },
    Unzipped(Project),
    Progress {
        share: f64,
    },
    Stage {
        text: &'a str,
    },
    Settled {
        #[cfg_attr(test, ts(type = "Page"))]
        answer: Value,
        drawn: IndexMap<&'a str, String>,
    },
    Answer {
        /// As `--json` prints it.
        #[cfg_attr(test, ts(type = "Page & { set?: Record<string, unknown> }"))]
        answer: Value,
        /// Each chart's SVG, by its name, and each log's text, by its title.
        drawn: IndexMap<&'a str, String>,
        is_final: bool,
    },
    /// What the last answer's command would write.
    Files {
        files: Texts,
        too_large: Vec<&'a str>,
    },
    /// Plans that an edit can add as they are.
    Found {
        #[cfg_attr(test, ts(type = "[string, unknown][]"))]
        plans: Vec<(&'a str, Value)>,
    },
    /// Asks the page to have these trajectories played, by `Ask::Share`.
    Wants {
        from: u64,
        to: u64,
    },
    Share {
        tally: String,
    },
    Warnings {
        problems: Vec<Problem>,
    },
    Failed {
        problems: Vec<Problem>,
    },
}

impl Reply<'_> {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a reply's keys are all text")
    }
}

/// Where replies are sent.
pub struct Replies<'a> {
    send: &'a (dyn Fn(String) + Sync),
    frame: Frame,
    meter: Meter,
    /// Whether answers are only a first look, with a better one to come.
    is_rough: bool,
}

impl<'a> Replies<'a> {
    pub fn new(send: &'a (dyn Fn(String) + Sync), width: f64) -> Self {
        Replies { send, frame: Frame::in_page(width), meter: Meter::default(), is_rough: false }
    }

    /// For a first look at the same question, which shows no progress and gives no files.
    pub fn rough(&self) -> Self {
        Replies { meter: Meter::default(), is_rough: true, ..*self }
    }

    pub fn send(&self, reply: &Reply) {
        (self.send)(reply.to_json());
    }

    pub fn note(&self, notes: &[Warning]) {
        if !self.is_rough {
            self.send(&Reply::Warnings { problems: problems::of_notes(notes) });
        }
    }

    /// A page that has no files to go with it.
    pub fn page(&self, page: Page, is_final: bool) -> Result<()> {
        self.show(&Answer::without_sheets(page, ()), is_final)
    }

    /// A final answer, and then its files.
    pub fn answer(&self, answer: &Answer<impl Serialize>) -> Result<()> {
        self.show(answer, true)?;
        if self.is_rough { Ok(()) } else { self.files(answer) }
    }

    fn show(&self, answer: &Answer<impl Serialize>, is_final: bool) -> Result<()> {
        let (answer, drawn) = (as_sent(answer, &answer.page)?, self.draw(&answer.page)?);
        self.send(&Reply::Answer { answer, drawn, is_final: is_final && !self.is_rough });
        Ok(())
    }

    fn draw<'p>(&self, page: &'p Page) -> Result<IndexMap<&'p str, String>> {
        let charts = each(page.charts(), |chart| Ok((chart.name, svg(chart, self.frame)?)))?;
        let mut drawn: IndexMap<&str, String> = charts.into_iter().collect();
        for item in page.sections.iter().flat_map(|section| &section.items) {
            if let Item::Log(title, log) = item {
                let text = if title.is_empty() {
                    log::text(log)
                } else {
                    for_the_page(&log::opening(log))
                };
                drawn.insert(title, text);
            }
        }
        Ok(drawn)
    }

    fn files<Facts>(&self, answer: &Answer<Facts>) -> Result<()> {
        let charts =
            each(answer.page.charts(), |chart| Ok((chart.name, svg(chart, Frame::PICTURE)?)))?;
        let charts: BTreeMap<&str, String> = charts.into_iter().collect();
        let mut files = Texts::new();
        files.insert("report.html".into(), html::render(&answer.page, &charts, &[], &[])?);
        files.extend(charts.into_iter().map(|(name, svg)| (format!("{name}.svg"), svg)));
        let (long, short): (Vec<_>, Vec<_>) =
            answer.sheets.iter().partition(|sheet| sheet.rows().nth(MOST_ROWS).is_some());
        for sheet in short {
            let bytes = csv::bytes(sheet, true)?;
            files.insert(sheet.file.into(), String::from_utf8_lossy(&bytes).into());
        }
        files.extend(answer.texts.iter().map(|(name, text)| (name.to_string(), text.clone())));
        self.send(&Reply::Files { files, too_large: long.iter().map(|it| it.file).collect() });
        Ok(())
    }
}

/// `answer` as JSON, with the sentences of its `page` naming controls, and not flags.
fn as_sent(answer: &impl Serialize, page: &Page) -> Result<Value> {
    let mut answer = serde_json::to_value(answer)
        .map_err(|cause| Error::new(format!("cannot send the answer: {cause}")))?;
    let reworded = |lines: &[String]| Value::from_iter(lines.iter().map(|it| for_the_page(it)));
    answer["basis"] = for_the_page(&page.basis).into();
    (answer["finding"], answer["notes"]) = (reworded(&page.finding), reworded(&page.notes));
    for (place, section) in page.sections.iter().enumerate() {
        for (nth, item) in section.items.iter().enumerate() {
            if let Item::List(lines) = item {
                answer["sections"][place]["items"][nth]["it"] = reworded(lines);
            }
        }
    }
    Ok(answer)
}

impl FrontEnd for Replies<'_> {
    fn warn(&self, warnings: &[Warning]) {
        if !warnings.is_empty() && !self.is_rough {
            self.send(&Reply::Warnings { problems: problems::of_warnings(warnings) });
        }
    }

    fn deliver<Facts: Serialize>(
        &self,
        _: &Products,
        work: impl FnOnce(&dyn Progress) -> Result<Answer<Facts>>,
    ) -> Result<()> {
        self.answer(&work(self)?)
    }

    fn offer_plans(&self, plans: Vec<(&str, Value)>) {
        self.send(&Reply::Found { plans });
    }
}

impl Progress for Replies<'_> {
    fn expect(&self, trajectories: u64) {
        self.meter.expect(trajectories.saturating_mul(crew::multiplier()));
    }

    fn advance(&self, trajectories: u64) {
        const STEPS: f64 = 50.0;
        let [was, is] = self
            .meter
            .advance(trajectories * crew::multiplier())
            .map(|share| (STEPS * share).floor());
        if is > was && !self.is_rough {
            self.send(&Reply::Progress { share: is / STEPS });
        }
    }

    fn stage(&self, text: &str) {
        self.send(&Reply::Stage { text });
    }

    fn settled(&self, page: &Page) {
        // One that cannot be drawn is no reason to stop the work.
        if let (Ok(answer), Ok(drawn)) = (as_sent(page, page), self.draw(page)) {
            self.send(&Reply::Settled { answer, drawn });
        }
    }
}
