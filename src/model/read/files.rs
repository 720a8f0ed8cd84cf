//! The one way in for files, and reading them as text.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::node::Node;
use super::{json, yaml};
use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::stack::with_big_stack;
use crate::language::text::{closest, fold};

/// Where scenarios and rulebooks are read from, for a program that keeps them elsewhere than on
/// a disk.
pub trait Files {
    /// Opens a file. A rulebook's path starts from the folder of the file that names it.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The names of the files in a folder, from which a misspelt one gets a hint.
    fn names_in(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// For text that must stand alone, or name only built-in rulebooks.
pub struct NoFiles;

impl Files for NoFiles {
    fn open(&self, _: &Path) -> io::Result<Box<dyn Read + '_>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

pub fn read_yaml(files: &dyn Files, path: &Path, most_bytes: usize) -> Result<Node> {
    let (name, text) = (path.display().to_string(), read_text(files, path, most_bytes)?);
    let record = || json::parse(&name, &text).ok().filter(|root| root.get("respite").is_some());
    with_big_stack(|| match text.trim_start().starts_with('{').then(record).flatten() {
        Some(record) => record.with_merges(),
        None => yaml::parse(&name, &text),
    })
}

pub fn cannot_read(files: &dyn Files, path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot read {}: {cause}", path.display()))
        .help(similar_file(files, path).unwrap_or("check the path".into()))
}

/// How the names of tables' files end.
pub const TABLE_EXTENSIONS: [&str; 6] = ["csv", "tsv", "md", "xlsx", "ods", "json"];

pub fn is_table(path: &Path) -> bool {
    TABLE_EXTENSIONS.contains(&extension(path).as_str())
}

pub fn is_yaml(path: &Path) -> bool {
    ["yaml", "yml"].contains(&extension(path).as_str())
}

/// The limit on a file's size. Workbooks are allowed more, for their styles and pictures.
pub fn most_bytes(path: &Path) -> usize {
    match extension(path).as_str() {
        "zip" => limits::ARCHIVE_BYTES,
        "xlsx" | "ods" => limits::WORKBOOK_BYTES,
        _ => limits::FILE_BYTES,
    }
}

/// In lower case, with no dot.
pub fn extension(path: &Path) -> String {
    fold(&path.extension().unwrap_or_default().to_string_lossy())
}

pub fn read_bytes(files: &dyn Files, path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    files
        .open(path)
        .and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| cannot_read(files, path, &cause))?;
    if bytes.len() > most_bytes {
        let (name, limit) = (path.display(), most_bytes >> 20);
        let error = Error::new(format!("{name} is past the limit of {limit} MiB for a file"));
        return Err(error.help(if is_table(path) {
            "copy the table into a file of its own"
        } else {
            "split a large rulebook in two with `extends`"
        }));
    }
    Ok(bytes)
}

pub fn read_text(files: &dyn Files, path: &Path, most_bytes: usize) -> Result<String> {
    decode(&path.display().to_string(), &read_bytes(files, path, most_bytes)?)
}

pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(byte) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) {
        let error = Origin::at_byte(name, &text, byte).error("this is not UTF-8 text");
        return Err(error.help(if ["csv", "tsv"].contains(&extension(Path::new(name)).as_str()) {
            "in the spreadsheet, save it as \"CSV UTF-8\""
        } else {
            "save it as UTF-8: in Notepad, choose File, Save As, Encoding"
        }));
    }
    Ok(text.into_owned())
}

/// `text` in the encoding that `old` has, with the same byte-order mark.
pub fn encoded_like(old: &[u8], text: &str) -> Vec<u8> {
    let marked = || ['\u{feff}'].into_iter().chain(text.chars()).collect::<String>();
    match old {
        [0xff, 0xfe, ..] => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => marked().into(),
        _ => text.into(),
    }
}

pub fn is_missing(files: &dyn Files, path: &Path) -> bool {
    use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    files.open(path).is_err_and(|cause| {
        matches!(cause.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
    })
}

pub fn similar_file(files: &dyn Files, path: &Path) -> Option<String> {
    let mut names = files.names_in(folder_of(path));
    let typed = path.file_name()?.to_string_lossy();
    let is_same_kind = if is_table(path) { is_table } else { is_yaml };
    names.retain(|name| *name != typed && is_same_kind(Path::new(name)));
    names.sort();
    let extended = names.iter().map(String::as_str).find(|name| stem(Path::new(name)) == typed);
    let found = extended.or_else(|| closest(&typed, names.iter().map(String::as_str)))?;
    Some(format!("did you mean `{found}`?"))
}

/// The same path, with no step that a later `..` undoes.
pub fn without_detours(path: &Path) -> PathBuf {
    let mut steps = Vec::new();
    for step in path.components() {
        match (steps.last(), step) {
            (_, Component::CurDir) => {}
            (Some(Component::Normal(_)), Component::ParentDir) => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.into_iter().collect()
}

/// A path as it is written on any system, with `/` and no detours.
pub fn portable(path: impl AsRef<Path>) -> String {
    without_detours(path.as_ref()).to_string_lossy().replace('\\', "/")
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

impl Origin {
    /// The portable path of the file that it is in.
    pub fn file(&self) -> String {
        portable(&self.source().name)
    }

    /// Whether it is in a table's file, or in a sheet of one.
    pub fn is_in_table(&self) -> bool {
        is_table(Path::new(self.source().name.split('#').next().unwrap_or_default()))
    }
}
