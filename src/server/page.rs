//! The files of `web/page/`. A release build holds them. A debug build reads them from the
//! checkout, so that a change to the page compiles nothing.

#[cfg(page_is_embedded)]
pub fn file(name: &str) -> Option<String> {
    const PAGE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
    PAGE.iter().find(|(known, _)| *known == name).map(|(_, text)| text.to_string())
}

#[cfg(not(page_is_embedded))]
pub fn file(name: &str) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "./-_".contains(c);
    let stays_inside = name.chars().all(is_plain) && !name.contains("..");
    let path = format!("{}/web/page/{name}", env!("CARGO_MANIFEST_DIR"));
    stays_inside.then(|| std::fs::read_to_string(path).ok())?
}
