//! Writes values into files that are held in memory.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::*;
use crate::model::prices::{prices, written};
use crate::model::scenario::Adjustments;

struct Folder(BTreeMap<String, Vec<u8>>);

impl Files for Folder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.0.get(&portable(path)).ok_or(io::ErrorKind::NotFound)?.as_slice()))
    }
}

impl Folder {
    fn of(files: &[(&str, &str)]) -> Self {
        Folder(files.iter().map(|&(name, text)| (name.into(), text.into())).collect())
    }

    fn scenario(&self) -> Scenario {
        let document = Document::open(self, Path::new("s.yaml")).unwrap();
        Scenario::new(document, Adjustments::default()).unwrap()
    }

    fn write(&mut self, values: &[(&str, &str)]) -> Vec<String> {
        let values: Vec<_> = values.iter().map(|&(path, it)| (path.into(), it.into())).collect();
        let (edited, sentences) = write_back(self, &self.scenario(), &values).unwrap();
        let changed = edited.changed;
        self.0.extend(changed.into_iter().map(|(name, [_, new])| (name, new)));
        sentences
    }

    fn text(&self, name: &str) -> &str {
        std::str::from_utf8(&self.0[name]).unwrap()
    }
}

const TOWN: &str = "\
currency: { gp: 10, sp: 1 }
params: { toll: 2sp }
member: { spent: 0 }
choices:
  bed:
    barn: { heals: 1 }
    dorm: { price: '5sp', heals: 2 }  # cheap
    inn:
      price: 2gp  # dear
      heals: 3
rules: { rest: spent += bed.price + bed.heals + toll }
";
const SCENARIO: &str = "rules: town.yaml\ndays: 2\n";

fn town(rulebook: &str) -> Folder {
    Folder::of(&[("s.yaml", SCENARIO), ("town.yaml", rulebook)])
}

fn with_table(name: &str, table: &str) -> Folder {
    let rules = format!(
        "rules:\n  currency: {{ gp: 10, sp: 1 }}\n  member: {{ spent: 0 }}\n  \
         choices: {{ bed: {name} }}\n  rules: {{ rest: spent += bed.cost }}\n"
    );
    Folder::of(&[("s.yaml", &rules), (name, table)])
}

#[test]
fn only_the_values_change_in_any_encoding() {
    let after = TOWN.replace("'5sp'", "'7sp'").replace("2gp ", "2gp 5sp ");
    let after = after.replace("{ heals: 1 }", "{ heals: 1, price: 1sp }");
    for (mark, line_end) in
        [(&[][..], "\n"), (&[0xef, 0xbb, 0xbf], "\r\n"), (&[0xff, 0xfe], "\r\n")]
    {
        let encoded = |text: &str| encoded_like(mark, &text.replace('\n', line_end));
        let mut folder = town("");
        folder.0.insert("town.yaml".into(), encoded(TOWN));
        let sentences = folder.write(&[
            ("bed.dorm.price", "7sp"),
            ("Bed.Inn.price", "2gp 5sp"),
            ("bed.barn.price", "1sp"),
            ("toll", "2sp"),
        ]);
        assert_eq!(folder.0["town.yaml"], encoded(&after));
        assert_eq!(folder.text("s.yaml"), SCENARIO);
        assert_eq!(sentences.len(), 3);
        assert_eq!(sentences[0], "town.yaml:7: `bed.dorm.price` is now 7sp.");
    }
}

#[test]
fn a_value_goes_to_the_layer_whose_value_is_in_force() {
    let mut folder = Folder::of(&[
        ("s.yaml", "rules: dear.yaml\nset: { toll: 3sp }\n"),
        ("dear.yaml", "extends: town.yaml\nchoices: { bed: { inn: { price: 9gp } } }\n"),
        ("town.yaml", TOWN),
    ]);
    folder.write(&[("toll", "4sp"), ("bed.inn.price", "8gp"), ("bed.dorm.price", "6sp")]);
    assert!(folder.text("s.yaml").ends_with("set: { toll: 4sp }\n"));
    assert!(folder.text("dear.yaml").contains("{ price: 8gp }"));
    assert_eq!(folder.text("town.yaml"), TOWN.replace("5sp", "6sp"));
}

#[test]
fn a_shared_value_is_set_apart() {
    let rulebook = TOWN.replace("'5sp'", "&usual 5sp").replace("price: 2gp", "price: *usual");
    let mut folder = town(&rulebook);
    folder.write(&[("bed.dorm.price", "6sp")]);
    assert_eq!(folder.text("town.yaml"), rulebook);
    assert_eq!(folder.text("s.yaml"), format!("{SCENARIO}set:\n  bed.dorm.price: 6sp\n"));

    folder.0.insert("s.yaml".into(), "rules: town.yaml\nset: { bed.*.price: 1sp }\n".into());
    folder.write(&[("bed.inn.price", "3sp")]);
    assert!(folder.text("s.yaml").ends_with("{ bed.*.price: 1sp, bed.inn.price: 3sp }\n"));
}

#[test]
fn a_built_in_price_is_set_in_the_scenario() {
    let mut folder = Folder::of(&[("s.yaml", "rules: needs\n")]);
    let path = prices(&folder.scenario()).remove(0);
    let sentences = folder.write(&[(path.written(), "77")]);
    assert!(sentences[0].starts_with("s.yaml:3: ") && sentences[0].ends_with("is built in."));
    assert_eq!(written(&folder.scenario(), &path).unwrap(), "77");
}

#[test]
fn a_cell_keeps_its_unit_and_its_note() {
    for (name, before, after) in [
        ("t.csv", "bed,cost_gp\r\ndorm,1\r\ninn,2\r\n", "bed,cost_gp\r\ndorm,0.5\r\ninn,3\r\n"),
        ("t.tsv", "bed\tcost\ndorm\t2sp\ninn\t2gp\n", "bed\tcost\ndorm\t5sp\ninn\t3gp\n"),
        (
            "t.md",
            "| Bed | Cost |\n|---|---|\n| Dorm | Free |\n| Inn | **2 gp** (with a bath) |\n",
            "| Bed | Cost |\n|---|---|\n| Dorm | 5sp |\n| Inn | **3gp** (with a bath) |\n",
        ),
    ] {
        let mut folder = with_table(name, before);
        let sentences = folder.write(&[("bed.dorm.cost", "5sp"), ("bed.inn.cost", "3gp")]);
        assert_eq!(folder.text(name), after);
        assert!(sentences.iter().all(|it| it.starts_with(name)));
    }
}

#[test]
fn a_cell_that_cannot_be_changed_safely_is_left_and_the_sentence_says_so() {
    let table = "bed,cost\ndorm,1sp\ninn,\"2 gp, 3 sp\"\n";
    let mut folder = with_table("t.csv", table);
    let sentences = folder.write(&[("bed.inn.cost", "3gp")]);
    assert_eq!(folder.text("t.csv"), table);
    assert!(sentences[0].ends_with("t.csv keeps the old value."));
}

#[test]
fn a_changed_file_a_flag_or_a_party_with_its_own_value_is_refused() {
    let values = [("toll".to_owned(), "3sp".to_owned())];
    let refusal = |folder: &Folder, scenario: &Scenario| {
        write_back(folder, scenario, &values).err().unwrap().to_string()
    };
    let (mut folder, scenario) = (town(TOWN), town(TOWN).scenario());
    assert!(refusal(&town(&TOWN.replace("cheap", "low")), &scenario).contains("have changed"));
    let flagged = scenario.with(&[Override::new("--set", "days", "3")]).unwrap();
    assert!(refusal(&folder, &flagged).contains("with `--set`"));
    let parties = format!("{SCENARIO}parties: {{ rich: {{ set: {{ toll: 1gp }} }} }}\n");
    folder.0.insert("s.yaml".into(), parties.into());
    assert!(refusal(&folder, &folder.scenario()).contains("cannot safely"));
}

#[test]
fn prices_are_the_plain_amounts_of_money_that_players_may_meet() {
    let listed = |folder: Folder| {
        prices(&folder.scenario()).iter().map(|it| it.written()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(listed(town(TOWN)), "toll bed.dorm.price bed.inn.price");
    let others = TOWN.replace("2sp", "{ value: 2sp, assumed: a guess }").replace("'5sp'", "d4 sp");
    assert_eq!(listed(town(&others)), "bed.inn.price");
    assert_eq!(
        listed(town(&format!("{TOWN}search: {{ forbid: bed.inn }}\n"))),
        "toll bed.dorm.price"
    );
    let coinless = TOWN
        .split_once('\n')
        .unwrap()
        .1
        .replace("5sp", "5")
        .replace("2sp", "2")
        .replace("2gp", "20");
    assert_eq!(listed(town(&coinless)), "bed.dorm.price bed.inn.price");
    assert_eq!(listed(with_table("t.csv", "bed,cost_gp\ndorm,0\ninn,2\n")), "bed.inn.cost");
}
