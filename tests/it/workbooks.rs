//! Tables in xlsx and ods files.

use std::io::{Cursor, Write};

use crate::support::*;

type Sheet<'a> = (&'a str, &'a [&'a [&'a str]]);

const BEDS: Sheet = (
    "Lodging",
    &[
        &["Beds of the realm"],
        &["Name", "Price (gp)", "Source"],
        &["Barn", "—", "p. 3"],
        &["Cooper's loft (large)", "1.5", "p. 4"],
    ],
);
const NOTES: Sheet = ("Notes", &[&["Author", "Edition"], &["Unknown", "2"]]);

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

fn xlsx_of(sheets: &[(&str, String)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let each = |line: &dyn Fn(usize, &str) -> String| -> String {
        sheets.iter().enumerate().map(|(place, (name, _))| line(place + 1, name)).collect()
    };
    let listed = each(&|id, name| format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#));
    let linked = each(&|id, _| {
        format!(
            r#"<Relationship Id="r{id}" Type="{RELATIONS}/worksheet" Target="worksheets/{id}.xml"/>"#
        )
    });
    let mut parts = vec![
        (
            "_rels/.rels".into(),
            format!(
                r#"<Relationships><Relationship Id="w" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
            ),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{linked}</Relationships>")),
    ];
    parts.extend(sheets.iter().zip(1..).map(|((_, rows), id)| {
        (
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        )
    }));
    zipped(&parts)
}

fn xlsx(sheets: &[Sheet]) -> Vec<u8> {
    let cell = |it: &&str| match is_number(it) {
        true => format!("<c><v>{it}</v></c>"),
        false => format!(r#"<c t="inlineStr"><is><t>{it}</t></is></c>"#),
    };
    let row =
        |cells: &&[&str]| format!("<row>{}</row>", cells.iter().map(cell).collect::<String>());
    xlsx_of(
        &sheets
            .iter()
            .map(|(name, rows)| (*name, rows.iter().map(row).collect()))
            .collect::<Vec<_>>(),
    )
}

fn ods_of(tables: &str) -> Vec<u8> {
    zipped(&[(
        "content.xml".into(),
        format!(
            "<office:document-content><office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"
        ),
    )])
}

fn ods(sheets: &[Sheet]) -> Vec<u8> {
    let cell = |it: &&str| {
        let value = if is_number(it) {
            format!(r#" office:value-type="float" office:value="{it}""#)
        } else {
            String::new()
        };
        format!("<table:table-cell{value}><text:p>{it}</text:p></table:table-cell>")
    };
    let row = |cells: &&[&str]| {
        format!("<table:table-row>{}</table:table-row>", cells.iter().map(cell).collect::<String>())
    };
    let table = |(name, rows): &Sheet| {
        format!(
            r#"<table:table table:name="{name}">{}</table:table>"#,
            rows.iter().map(row).collect::<String>()
        )
    };
    ods_of(&sheets.iter().map(table).collect::<String>())
}

fn desk(named: &str, bytes: &[u8]) -> Desk {
    let desk = Desk::with(&format!(
        "rules:
  currency: {{ cp: 1, gp: 100 }}
  member: {{ bill: 0 }}
  choices: {{ bed: '{named}' }}
  rules: {{ sleep: bill += bed.price }}
  metrics: {{ bill: bill }}
days: 1
plans: {{ a: {{ bed: barn }}, b: {{ bed: Cooper's loft (large) }} }}"
    ));
    desk.write(named.split('#').next().unwrap(), bytes);
    desk
}

#[test]
fn a_sheet_is_picked_by_its_name_unless_it_is_the_only_one() {
    for (file, saved) in [("p.xlsx", xlsx as fn(&[Sheet]) -> Vec<u8>), ("p.ods", ods)] {
        assert_eq!(desk(file, &saved(&[BEDS])).exact_means("bill"), [0.0, 150.0]);
        let read_me: Sheet = ("Read me", &[&["Prices are for one night."]]);
        assert_eq!(desk(file, &saved(&[read_me, BEDS])).exact_means("bill"), [0.0, 150.0]);
        let both = saved(&[NOTES, BEDS]);
        assert_eq!(desk(&format!("{file}#lodging"), &both).exact_means("bill"), [0.0, 150.0]);
        let message = desk(file, &both).refused("run s.yaml");
        assert!(message.contains("Notes") && message.contains("Lodging"), "{message}");
    }
}

#[test]
fn a_damaged_workbook_is_refused_or_read_and_never_misread() {
    for (file, whole) in [("p.xlsx", xlsx(&[BEDS])), ("p.ods", ods(&[BEDS]))] {
        assert!(desk(file, &whole[..whole.len() / 2]).refused("run s.yaml").contains(file));
        for place in (0..whole.len()).step_by(37) {
            let mut damaged = whole.clone();
            damaged[place] ^= 0x55;
            let desk = desk(file, &damaged);
            if desk.run("rules s.yaml").status != 2 {
                assert_eq!(desk.exact_means("bill"), [0.0, 150.0]);
            }
        }
    }
}

#[test]
fn a_small_file_that_stands_for_a_huge_sheet_is_refused() {
    let repeated = r#"<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="16000"><text:p>1</text:p></table:table-cell></table:table-row></table:table>"#;
    let padded = xlsx_of(&[("a", " ".repeat(33 << 20))]);
    for (file, bytes) in [("p.ods", ods_of(repeated)), ("p.xlsx", padded)] {
        assert!(desk(file, &bytes).refused("run s.yaml").contains("past the limit"), "{file}");
    }
}
