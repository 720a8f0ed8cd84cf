//! Getting started: `respite serve` and `respite new`.

use std::path::PathBuf;

use serde_json::json;

use super::args;
use super::console::{Console, Outcome};
use super::inputs::quoted;
use crate::disk::save::create_files;
use crate::language::diagnostic::{Error, Result};
use crate::model::read::files::stem;
use crate::model::read::schema;
use crate::model::read::shipped::{BUILT_IN, STARTERS, built_in};
use crate::server::Server;

fn starter(name: &str) -> &'static str {
    STARTERS.iter().find(|(known, _)| *known == name).map_or("", |(_, text)| text)
}

fn schema_file(kind: &str) -> String {
    format!(".respite/{kind}.schema.json")
}

pub fn serve(args: &args::Serve, console: &Console) -> Result<Outcome> {
    let server = Server::bind(&args.path, args.port)?;
    let address = server.address();
    console.print(&match console.json {
        true => format!("{}\n", json!({ "address": address })),
        false => format!("The workbench, until you press Ctrl-C: {address}\n"),
    })?;
    if !args.no_open {
        console.open(&address);
    }
    server.serve().map(|()| Outcome::Done)
}

pub fn new(args: &args::New, console: &Console) -> Result<Outcome> {
    let named = built_in(&args.file.to_string_lossy()).ok().map(|(game, _)| game);
    let file = if args.file.extension().is_none() {
        args.file.with_extension("yaml")
    } else {
        args.file.clone()
    };
    let mut files: Vec<(PathBuf, &str, String)> = Vec::new();
    if args.rulebook {
        let rules = format!("{}-rules.yaml", stem(&file));
        let [scenario, rulebook] = ["own", "own-rules"].map(starter);
        let scenario = scenario.replace("own-rules.yaml", &json!(rules).to_string());
        files.push((file.clone(), "scenario", scenario));
        files.push((file.with_file_name(rules), "rulebook", rulebook.into()));
    } else {
        let (game, _) = built_in(args.rules.as_deref().or(named).unwrap_or(BUILT_IN[0].0))?;
        files.push((file.clone(), "scenario", starter(game).into()));
    }
    if let Some((taken, ..)) = files.iter().find(|(path, ..)| path.symlink_metadata().is_ok()) {
        return Err(Error::new(format!("{} is already there", taken.display()))
            .help("give another name, as in `respite new second.yaml`"));
    }
    let mut texts = Vec::new();
    for (path, kind, text) in &files {
        let schema = path.with_file_name(schema_file(kind));
        texts.extend((!schema.exists()).then(|| (schema, schema::schema(kind))));
        let heading = format!("# yaml-language-server: $schema={}", schema_file(kind));
        texts.push((path.clone(), format!("{heading}\n{text}")));
    }
    create_files(&texts)?;
    for (path, kind, _) in &files {
        console.say(&format!("Wrote the {kind} {}\n", path.display()))?;
    }
    console.say(&format!("Next: respite run {} --open\n", quoted(&file.to_string_lossy())))?;
    let paths: Vec<_> = files.iter().map(|(path, ..)| path.to_string_lossy()).collect();
    console.say_json(&json!({ "files": paths })).map(|()| Outcome::Done)
}
