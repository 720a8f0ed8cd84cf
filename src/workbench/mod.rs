//! The back end of the web page: takes one request as JSON text, and sends its replies as JSON text.
//!
//! Each question carries its files, so nothing is kept between two, and neither a network nor a
//! disk is known here. `server/` and `wasm.rs` carry the text.

mod content;
#[cfg(test)]
mod crew_tests;
mod edit;
mod form;
mod gallery;
mod merge;
mod outline;
mod problems;
mod progressive;
mod project;
mod replies;
mod request;
mod studies;

use crate::language::diagnostic::{Error, Result};
use crate::language::stack::with_big_stack;
use crate::model::settings::draft_of;
use crate::study::roll::Opening;
use project::Project;
use replies::Replies;

pub use content::Content;
pub use gallery::Card;
pub use replies::Reply;
pub use request::{Ask, Request};

/// Calls `send` with each reply, and returns when there are no more.
pub fn ask(request: &str, send: &(dyn Fn(String) + Sync)) {
    let request = serde_json::from_str::<Request>(request).map_err(|cause| {
        Error::new(format!("the page's question cannot be read: {cause}")).help("reload the page")
    });
    let replies = Replies::new(send, request.as_ref().map_or(0.0, |request| request.width));
    if let Err(error) = request.and_then(|request| with_big_stack(|| dispatch(request, &replies))) {
        replies.send(&Reply::Failed { problems: problems::of_error(&error) });
    }
}

/// The reply for work that panicked.
pub fn panic_reply(cause: &str) -> String {
    let error = Error::new(format!("Respite broke down on this question: {cause}"))
        .note("your work is kept, and the fault is in Respite");
    Reply::Failed { problems: problems::of_error(&error) }.to_json()
}

fn dispatch(Request { project, saved, party, ask, .. }: Request, replies: &Replies) -> Result<()> {
    let saved = saved.map(|saved| Project { party: party.clone(), ..saved });
    let project = Project { party, ..project };
    let saved = saved.as_ref().unwrap_or(&project);
    match ask {
        Ask::Gallery => replies.send(&Reply::Gallery(gallery::gallery())),
        Ask::Read { wants_outline } => {
            replies.send(&Reply::Reading(Box::new(form::inspect(&project, saved, wants_outline))))
        }
        Ask::Edit { edit } => {
            let (Project { files, .. }, news) = edit::apply(&project, saved, &edit)?;
            replies.send(&Reply::Edited { files, news })
        }
        Ask::Uses { path } => replies.send(&Reply::Uses { uses: edit::uses(&project, &path)? }),
        Ask::Echo { text, is_money } => {
            let draft = draft_of(&project.document()?);
            let said = Opening::of(&draft).echo(&text, draft.scenario_layer - 1, is_money);
            replies.send(&Reply::Echo { said })
        }
        Ask::Paste { source } => replies.send(&Reply::Pasted(source.preview(&project)?)),
        Ask::Merge(versions) => replies.send(&Reply::Merged(merge::merge(versions))),
        Ask::Zip => replies.send(&Reply::Zipped { zip: project.zipped()? }),
        Ask::Unzip { name, zip } => replies.send(&Reply::Unzipped(Project::unzipped(&name, &zip)?)),
        Ask::Compare { is_rough } => {
            progressive::compare(&*saved.whole()?, project.scenario()?, is_rough, replies)?
        }
        Ask::Glimpse(terms) => progressive::glimpse(project.scenario()?, &terms, replies)?,
        Ask::Run { terms, shares } => {
            progressive::run(project.scenario()?, &terms, shares, replies)?
        }
        Ask::Share { from, to } => progressive::share(project.scenario()?, from..to, replies)?,
        Ask::Study { study } => studies::answer(&project, study, replies)?,
    }
    Ok(())
}
