//! Any bytes as a table's file, in each format, must be read or be refused, as a price list and as a roll table.

#![no_main]

use std::io::{self, Read};
use std::path::Path;

const FORMATS: [&str; 6] = ["csv", "tsv", "md", "json", "xlsx", "ods"];
const USES: [&str; 3] = [
    "choices: { bed: FILE }\n  rules: { pay: purse -= bed.price }",
    "formulas: { loot: { table: FILE } }\n  rules: { find: purse += loot }",
    "rules: { mishap: { roll: d6, table: FILE } }",
];

struct Project<'a> {
    scenario: String,
    table: &'a [u8],
}

impl respite::Files for Project<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(if path.ends_with("s.yaml") { self.scenario.as_bytes() } else { self.table }))
    }
}

libfuzzer_sys::fuzz_target!(|table: &[u8]| {
    for (format, used) in FORMATS.iter().flat_map(|format| USES.map(|used| (format, used))) {
        let used = used.replace("FILE", &format!("t.{format}"));
        let scenario = format!(
            "rules:\n  currency: {{ cp: 1, sp: 10, gp: 100 }}\n  member: {{ purse: 0, hp: 0 }}\n  metrics: {{ purse: purse }}\n  {used}"
        );
        if let Err(error) = respite::Scenario::load_from(&Project { scenario, table }, "s.yaml") {
            assert!(error.to_string().starts_with("error"));
        }
    }
});
