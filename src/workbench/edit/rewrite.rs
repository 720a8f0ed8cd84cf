//! Mends a mistake with the spelling that the user picked from those that it offered.

use crate::language::diagnostic::{Error, Result};
use crate::model::edit::gone;
use crate::model::edit::rewrite::{Changes, file_of};
use crate::workbench::content::Content;
use crate::workbench::problems::OfferedRewrite;
use crate::workbench::project::Project;

pub fn apply(project: &Project, wanted: &OfferedRewrite) -> Result<Project> {
    let mistakes = project.scenario().err();
    let mut offered = mistakes.iter().flat_map(Error::views).flat_map(|view| view.rewrites);
    let rewrite = offered.find(|rewrite| OfferedRewrite::of(rewrite) == *wanted);

    let (rewrite, mut project) = (rewrite.ok_or_else(gone)?, project.clone());
    let file = file_of(rewrite);
    let Content(bytes) = project.files.get_mut(&file).ok_or_else(gone)?;
    *bytes = Changes::of([rewrite]).made_in_file(&file, bytes)?;
    Ok(project)
}
