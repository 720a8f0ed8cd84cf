//! Prints the balance table of every shipped scenario.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir("scenarios")? {
        files.extend(Some(entry?.path()).filter(|path| path.is_file()));
    }
    files.sort();
    for file in files {
        println!("{}\n{}", file.display(), respite::Scenario::load(&file)?.run()?);
    }
    Ok(())
}
