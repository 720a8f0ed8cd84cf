//! Embeds each file of `scenarios/rulebooks/` and `scenarios/starters/`, so that `src/` names no game.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    for folder in ["rulebooks", "starters"] {
        println!("cargo::rerun-if-changed=scenarios/{folder}");
        let mut entries = Vec::new();
        for entry in fs::read_dir(env::current_dir()?.join("scenarios").join(folder))? {
            let path = entry?.path();
            if let Some(name) =
                path.file_name().and_then(|name| name.to_str()?.strip_suffix(".yaml"))
            {
                entries.push(format!("({name:?}, include_str!({path:?}))"));
            }
        }
        entries.sort();
        fs::write(
            Path::new(&out).join(format!("{folder}.rs")),
            format!("&[{}]", entries.join(", ")),
        )?;
    }
    Ok(())
}
