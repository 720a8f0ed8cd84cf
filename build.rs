//! Embeds the shipped games and the workbench's page, so that `src/` names no game, and
//! measures the charts' fonts, so that only a PNG needs the fonts themselves.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ab_glyph::{Font, FontRef};

/// Every file under a folder.
fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| {
        let path = entry?.path();
        if path.is_dir() { files_under(&path) } else { Ok(vec![path]) }
    });
    Ok(paths.collect::<io::Result<Vec<_>>>()?.concat())
}

/// Writes a list of names and texts. `name` is given a path from the folder, and may leave it out.
fn embed(list: &str, folder: &str, name: fn(&str) -> Option<&str>) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let (root, mut entries) = (env::current_dir()?.join(folder), Vec::new());
    for path in files_under(&root)? {
        let inside = path.strip_prefix(&root).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        let name = name(&inside).filter(|name| !name.starts_with('.') && !name.contains("/."));
        entries.extend(name.map(|name| format!("({name:?}, include_str!({path:?}))")));
    }
    entries.sort();
    write(list, format!("&[{}]", entries.join(", ")))
}

fn write(name: &str, code: String) -> io::Result<()> {
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join(format!("{name}.rs")), code)
}

fn widths(font: &[u8]) -> io::Result<String> {
    let font = FontRef::try_from_slice(font).map_err(io::Error::other)?;
    let advance = |glyph| font.h_advance_unscaled(glyph) as u16;
    let mut known: Vec<_> =
        font.codepoint_ids().map(|(glyph, c)| (c as u32, advance(glyph))).collect();
    known.sort_unstable();
    let runs = known.chunk_by(|a, b| a.0 + 1 == b.0).map(|run| {
        format!("({}, &{:?}),", run[0].0, run.iter().map(|it| it.1).collect::<Vec<_>>())
    });
    let (height, other) = (font.height_unscaled(), advance(font.glyph_id(char::MAX)));
    let runs: String = runs.collect();
    Ok(format!("Widths {{ height: {height:?}, other: {other}, runs: &[{runs}] }}"))
}

fn main() -> io::Result<()> {
    let [regular, bold] = [dejavu::sans::regular(), dejavu::sans::bold()].map(widths);
    write("widths", format!("[{}, {}]", regular?, bold?))?;
    embed("rulebooks", "scenarios/rulebooks", |path| path.strip_suffix(".yaml"))?;
    embed("starters", "scenarios/starters", |path| path.strip_suffix(".yaml"))?;
    embed("examples", "scenarios", |path| {
        let is_apart = path.starts_with("rulebooks/") || path.starts_with("starters/");
        path.strip_suffix(".yaml").filter(|_| !is_apart)
    })?;
    println!("cargo::rustc-check-cfg=cfg(page_is_embedded)");
    if env::var("PROFILE").is_ok_and(|it| it == "release") && env::var("CARGO_FEATURE_CLI").is_ok()
    {
        println!("cargo::rustc-cfg=page_is_embedded");
        embed("page", "web/page", |path| Some(path))?;
    }
    Ok(())
}
