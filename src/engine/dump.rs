//! Prints a compiled program and the SIMD engine's version of it, for `respite trace --program`.

use super::lanes::TapeListing;
use crate::compile::listing::Listing;
use crate::compile::{Detail, compile};
use crate::language::diagnostic::Result;
use crate::model::game::plan::Plan;

/// The plan's optimised program, then its tape (the SIMD engine's list of steps), for 16-bit lanes
/// or else for 32-bit ones.
pub fn dump(plan: &Plan) -> Result<String> {
    let game = &*plan.game;
    let program = compile(plan, &game.all_columns(), Detail::Results)?;
    let tape = match TapeListing::new(&program, game) {
        Some(tape) => format!("TAPE, {}-bit\n{tape}", tape.bits()),
        None => "NO TAPE: trajectories are played one by one\n".into(),
    };
    Ok(format!("PROGRAM\n{}\n{tape}", Listing::new(&program, game)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::fixtures::{first_plan, program};

    const VARIED: &str = "rules:
  dice: { boost: [{}, { hit: 1 }, { hit: 1, edge: 2 }] }
  party: { purse: { start: 2d6, min: 0 } }
  member: { hp: { start: 3, min: 0, max: 9 } }
  choices: { bed: { barn: { price: 0 }, inn: { price: 2 }, spa: { price: 7 } } }
  rules:
    pay: purse -= bed.price
    brawl: { if: d20 == 1, do: hp -= (purse - 1)d6!kh2 / 3 }
    rest: { repeat: 2, do: 'hp += roll(2, boost).hit' }
  metrics: { purse: purse }
days: 5
members: { ann: {} }
plans: { p: [{ if: hp < 2, bed: spa }, { if: hp < purse, bed: inn }] }";

    #[test]
    fn a_dump_shows_the_program_and_its_tape() {
        insta::assert_snapshot!(dump(&first_plan(VARIED)).unwrap());
    }

    #[test]
    fn a_constant_too_large_for_16_bits_gives_the_wide_tape() {
        let text =
            "rules: { party: { x: 0 }, rules: { r: x += 50000 if d6 > 2 }, metrics: { x: x } }";
        let dumped = dump(&first_plan(text)).unwrap();
        assert!(dumped.contains("TAPE, 32-bit") && dumped.contains(">= 3, 50000"), "{dumped}");
    }

    #[test]
    fn a_listing_shows_the_events_of_a_ledger() {
        let plan = first_plan(VARIED);
        let shown = Listing::new(&program(&plan, Detail::Ledger), &plan.game).to_string();
        assert!(shown.contains("hp[ann]: 0..9") && shown.contains("note event"), "{shown}");
    }

    #[test]
    fn the_worked_example_in_the_manual_is_current() {
        let manual = include_str!("../../docs/architecture.md");
        let (_, section) = manual.split_once("## From rules to tape").unwrap();
        let fenced = |opening| section.split_once(opening).unwrap().1.split_once("```").unwrap().0;
        let dumped = dump(&first_plan(fenced("```yaml\n"))).unwrap();
        assert!(fenced("```text\n") == dumped, "the example now gives\n{dumped}");
    }
}
