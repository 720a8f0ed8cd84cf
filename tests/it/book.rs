//! `rules --book`, and rules that are turned off.

use crate::support::*;

const GAME: &str = "rules:
  currency: { cp: 1, sp: 10 }
  party: { purse: { start: 9sp, unit: money } }
  choices:
    bed: { ditch: {}, 'The <b>*Pony*': { price: 1sp 5cp } }
  rules:
    pay: purse -= bed.price
    tax: { off: true, do: purse -= 1sp }
    luck: { roll: d6, table: { 1 thief: purse -= 2cp, 2-6 quiet: } }
  metrics: { purse: purse }
days: 3
";

#[test]
fn the_book_has_each_price_list_and_table_and_keeps_names_as_text() {
    let desk = Desk::with(GAME);
    let book = desk.ok("rules s.yaml --book");
    for line in [
        "1sp is 10cp.",
        "| Ditch | — |",
        r"| The \<b\>\*Pony\* | 1sp 5cp |",
        "| 1 | Thief. Take 2cp from purse. |",
    ] {
        assert!(book.contains(line), "{line}\n{book}");
    }
    assert!(!book.contains("Tax"), "{book}");
    assert!(desk.ok("rules s.yaml --book --html").contains("The &lt;b&gt;*Pony*"));
}

#[test]
fn a_rule_that_is_off_is_not_played() {
    assert_eq!(Desk::with(GAME).exact_means("purse"), [89.0]);
    assert_eq!(Desk::with(&GAME.replace("off: true", "off: false")).exact_means("purse"), [59.0]);
}
