//! The library's public types, which wrap the internal ones.

mod best_play;
mod price_list;
mod run;
mod sampling;
mod scenario;

pub use best_play::{BestPlay, Search};
pub use price_list::{Balance, PriceList};
pub use run::{Run, Summary};
pub use sampling::Sampling;
pub use scenario::Scenario;

#[cfg(feature = "cli")]
fn write_report<Facts>(
    answer: &crate::answer::Answer<Facts>,
    products: &crate::answer::Products,
    folder: &std::path::Path,
) -> Result<(), crate::Error> {
    use crate::disk::folder::Folder;
    use crate::disk::report::{Pictures, write};

    let folder = Folder::prepare(folder, None, false, &Pictures::Png.files(products))?;
    write(answer, folder, Pictures::Png).map(drop)
}
