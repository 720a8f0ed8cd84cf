//! Tables from CSV files, as spreadsheets save them.

use crate::support::*;

const GAME: &str = "rules:
  currency: { sp: 1, gp: 10 }
  member: { bill: 0, knocks: 0 }
  choices: { lodging: beds.csv }
  rules:
    sleep: bill += lodging.price * 2 + lodging.heals_for
    mishap: { roll: d6, table: mishaps.csv }
  metrics: { bill: bill, knocks: knocks }
days: 1
runs: 200
plans: { inn: { lodging: Fine inn }, barn: {} }";
const BEDS: &str =
    "lodging,price,heals for,doc\nbarn,,d2,\"Damp, but free.\"\nFine inn,1.5gp,2d4,\n";
const MISHAPS: &str = "d6,label,do\n1-3,nothing,\n4-6,a fall,knocks += 4\n";

fn desk(beds: &str, mishaps: &str) -> Desk {
    let desk = Desk::new();
    desk.write("game/s.yaml", GAME);
    desk.write("game/beds.csv", beds);
    desk.write("game/mishaps.csv", mishaps);
    desk
}

fn summary(desk: &Desk, file: &str) -> String {
    desk.ok(&format!("run {file} --no-charts --out out"));
    desk.read("out/summary.csv")
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_gives_the_clean_results() {
    let clean = summary(&desk(BEDS, MISHAPS), "game/s.yaml");
    for beds in [
        "\u{feff}lodging;price;heals for;doc\r\nbarn;;d2;Damp, but free.\r\nFine inn;1.5gp;2d4;\r\n",
        "LODGING\tPrice\tHeals  For\nBarn\t\td2\nFINE INN\t1.5 GP\t2D4",
        "Beds of the realm,,\n,,\nname, price ,heals for\n\n barn ,,d2\n,,\nFine inn,15sp,'2d4\n,,\n",
        "sep=;\n;lodging;price;heals for;\n;barn;0;d2;\n;Fine inn;15;2d4;\n",
        "price,heals for,lodging\n,d2,barn\n15,2d4,Fine inn",
        "Saved,in May\nlodging,price,heals for\rbarn,,d2\rFine inn,15,2d4",
    ] {
        assert!(summary(&desk(beds, MISHAPS), "game/s.yaml") == clean, "{beds}");
    }
}

#[test]
fn a_mistake_is_shown_at_its_row_and_column_with_its_cause() {
    let [beds, mishaps] = [|text: &str| desk(text, MISHAPS), |text: &str| desk(BEDS, text)];
    for (desk, says) in [
        (mishaps("d6,do\n1,\n2-Mar,knocks += 1\n4-6,"), ["mishaps.csv:3:1", "is a date"]),
        (mishaps("d6,do\n1,\n02.03.2026,\n4-6,"), ["mishaps.csv:3:1", "is a date"]),
        (mishaps("d6,do\n1-6,knoks += 1"), ["mishaps.csv:2:5", "did you mean `knocks`?"]),
        (mishaps("weight,do\n1,"), ["mishaps.csv:1:1", "takes no `roll`"]),
        (
            beds("lodging,price,heals for\nbarn,0,1\nfine inn,1,500,2"),
            ["beds.csv:3:16", "no heading"],
        ),
        (
            beds("lodging;price;heals for\nbarn;0;1\nfine inn;1,500;2"),
            ["beds.csv:3:10", "decimal point"],
        ),
        (beds("lodging,price,heals for\nbarn,0,1\nBarn,1,1"), ["beds.csv:3:1", "given twice"]),
    ] {
        let message = desk.refused("run game/s.yaml");
        assert!(says.iter().all(|it| message.contains(it)), "{message}");
    }
}

#[test]
fn a_record_holds_the_tables_and_a_flag_reaches_them() {
    let desk = desk(BEDS, MISHAPS);
    let set = summary(&desk, "game/s.yaml --set lodging.fine_inn.price=3gp");
    assert!(set != summary(&desk, "game/s.yaml"));
    summary(&desk, "game/s.yaml --set lodging.fine_inn.price=3gp");
    let elsewhere = Desk::new();
    elsewhere.write("run.json", desk.read("out/run.json"));
    assert!(summary(&elsewhere, "run.json") == set);
    desk.ok("check game/s.yaml --update");
    desk.write("game/beds.csv", BEDS.replace("1.5gp", "2gp"));
    assert!(desk.ending(1, "check game/s.yaml").out.contains("lodging.fine_inn.price"));
}

#[test]
fn where_two_columns_could_be_the_value_it_asks_and_each_answer_holds() {
    for (answer, mean) in [("1\n", 18.5), ("2\n", 1.0)] {
        let desk = Desk::with(
            "rules:
  currency: { sp: 1, gp: 10 }
  member: { found: 0 }
  formulas:
    hoard: { table: town.md#Hoard }
  rules: { dig: found += hoard }
  metrics: { found: found }
days: 1",
        );
        desk.write("town.md", "# Hoard\n\n| d4 | SP | GP | Gems |\n|-|-|-|-|\n| 1–2 | 2d6 | — | — |\n| 3–4 | 5 | 1d4 | 2 |\n");
        assert!(desk.refused("run s.yaml").contains("`column: coins`"));
        assert_eq!(desk.answering("fix s.yaml", answer), 0);
        assert_eq!(desk.exact_means("found"), [mean]);
    }
}

#[test]
fn what_a_thing_weighs_is_not_how_often_it_comes_up() {
    let desk = Desk::with(
        "rules:\n  formulas: { bag: { table: bags.csv, column: Holds } }\n  party: { x: bag }\n  metrics: { x: x }",
    );
    desk.write("bags.csv", "d4,Weight,Holds\n1-3,15,100\n4,60,500\n");
    assert_eq!(desk.exact_means("x"), [200.0]);
    desk.write("bags.csv", "Bag,Weight,Holds\nSmall,15 lbs.,100\nLarge,60 lbs.,500\n");
    assert!(desk.refused("run s.yaml").contains("what the thing weighs"));
}
