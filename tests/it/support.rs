use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub type Row = BTreeMap<String, String>;

/// An empty folder to run the command in.
pub struct Desk(TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn yaml_files(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|end| end == "yaml"));
    files.sort();
    assert!(!files.is_empty());
    files
}

pub fn read_csv(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The one row with these values in these columns.
pub fn find<'a>(rows: &'a [Row], wanted: &[(&str, &str)]) -> &'a Row {
    let found: Vec<&Row> = rows
        .iter()
        .filter(|row| wanted.iter().all(|(column, value)| row[*column] == *value))
        .collect();
    assert_eq!(found.len(), 1, "{wanted:?}");
    found[0]
}

impl Desk {
    pub fn new() -> Self {
        Desk(TempDir::new().unwrap())
    }

    /// With `s.yaml` on it.
    pub fn with(scenario: &str) -> Self {
        let desk = Desk::new();
        desk.write("s.yaml", scenario);
        desk
    }

    pub fn with_copy_of(path: impl AsRef<Path>) -> Self {
        Desk::with(&fs::read_to_string(path).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn csv(&self, name: &str) -> Vec<Row> {
        read_csv(&self.path(name))
    }

    /// Every file directly in a folder, with its bytes.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        entries
            .map(|entry| {
                (
                    entry.file_name().into_string().unwrap(),
                    fs::read(entry.path()).unwrap_or_default(),
                )
            })
            .collect()
    }

    /// Splits the line at spaces, but for those inside double quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_respite"));
        for (index, part) in line.split('"').enumerate() {
            if index % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap_or(-1), out, err }
    }

    /// Gives the exit status.
    pub fn answering(&self, line: &str, typed: &str) -> i32 {
        self.write("typed", typed);
        let input = fs::File::open(self.path("typed")).unwrap();
        self.command(line).stdin(input).output().unwrap().status.code().unwrap()
    }

    /// The party's mean of a metric, for each plan of `s.yaml`, worked out exactly.
    pub fn exact_means(&self, metric: &str) -> Vec<f64> {
        self.ok("run s.yaml --exact --no-charts --out o");
        let rows = self.csv("o/summary.csv").into_iter();
        let own = rows.filter(|row| row["metric"] == metric && row["member"].is_empty());
        own.map(|row| number(&row, "mean")).collect()
    }

    pub fn ending(&self, status: i32, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, status, "respite {line}\n{}{}", ran.out, ran.err);
        ran
    }

    pub fn ok(&self, line: &str) -> String {
        self.ending(0, line).out
    }

    pub fn refused(&self, line: &str) -> String {
        self.ending(2, line).err
    }

    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).out).unwrap()
    }
}

/// Text with its line breaks and padding taken out.
pub fn flat(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
