//! Large purses, large dice and long tables stay on a tailored 16-bit tape, and agree with `single`.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::compile::Detail;
use crate::compile::fixtures::{first_plan, program};
use crate::engine::lanes::{Batch, FIRST_TAILORED, Level, Notes, Playable, Scratch, levels};
use crate::engine::readout::Readout;
use crate::engine::single;

const RULES: [&str; 18] = [
    "purse += d1000 * 9",
    "purse -= 3d10000",
    "purse -= 45000 if d6 == 1 and purse >= 45000",
    "let part = min(purse, d20 * 1000); purse -= part; debt += part",
    "debt = max(debt - d100 * 300, -70000)",
    "n += (purse > debt) + 2 * (debt == 0) + 4 * (purse != 100000)",
    "{ if: debt, do: n += 1, else: purse += 8191 }",
    "{ repeat: d4, while: purse > 90000, do: purse -= d6 * 999; n += 1 }",
    "{ if: d4 == 1, do: 'purse += 8d6; debt -= 8d6; n += 4d6kh2' }",
    "{ roll: d6, table: { 1: purse += 60000, 2: purse -= 3, 3: debt += 9000, 4: n += 1, 5+: purse = 99999 } }",
    "let old = purse; purse = if(d2 == 1, debt, purse); debt = old",
    "n += clamp(purse - debt, -3, 3)",
    "n += (d100 - 50) / (d5 * 2 - 5) + ceil(d20 / d4) + round((d20 - 9) / (d4 - 5)) + d20 % d7",
    "n += (d4 - 1)d6kl2 + (d4)d(d8)kh + 5d6dl2 + (d6)d10cs>=7 + (d3)d6",
    "n += long(d200) + d30000 % 16",
    "{ repeat: 2d4, while: n < 9, do: { if: d6 > 2 and purse >= 35, do: 'purse -= 35; debt += 2d6 * 400; n += d2', else: n -= 3d2 - 4 } }",
    "debt = purse / 7 + debt / d4; n += min(purse / 150, 900)",
    "purse += 1",
];

#[test]
fn wide_values_are_held_in_limbs_and_give_what_single_gives() {
    let (mut bits, mut tailored) = (Xoshiro256PlusPlus::seed_from_u64(5), 0);
    let long: Vec<String> =
        (1..=200).map(|row| format!("{row}: {}", row * 37 % 700 - 350)).collect();
    for seed in 0..64 {
        let mut pick = |count: usize| bits.next_u64() as usize % count;
        let rules =
            [seed as usize % RULES.len(), pick(RULES.len()), pick(RULES.len())].map(|it| RULES[it]);
        let text = format!(
            "rules:
  party: {{ purse: {{ start: 100000, {} }}, debt: {}, n: 0 }}
  formulas: {{ long(m): {{ roll: m, table: {{ {} }} }} }}
  rules:\n    a: {}\n    b: {}\n    c: {}
  until: {}
  metrics: {{ purse: purse, debt: debt, n: n, worth: purse - debt }}
days: 6",
            ["min: 0", "max: 140000", "doc: free"][pick(3)],
            ["0", "-40000", "32760"][pick(3)],
            long.join(", "),
            rules[0],
            rules[1],
            rules[2],
            ["never", "purse < 70000"][pick(2)],
        );
        let playable = Playable::new(program(&first_plan(&text), Detail::Results));
        let batch = Batch::new(seed, FIRST_TAILORED, 600);
        let rows = (0..600).map(|run| {
            single::play(&playable.program, seed, FIRST_TAILORED + run, &mut ()).unwrap()
        });
        let rows: Vec<Vec<i32>> = rows.collect();
        // The first play is as compiled, and the others are tailored.
        for level in [Level::new()].into_iter().chain(levels()) {
            let mut results = vec![Readout::default(); rows[0].len()];
            playable.play(&batch, &mut Scratch::translating(level, true), &mut results).unwrap();
            for (reading, column) in results.iter().enumerate() {
                let expected = rows.iter().map(|row| row[reading]);
                assert!(column.to_vec().into_iter().eq(expected), "{text}");
            }
        }
        let ledger = Playable::new(program(&first_plan(&text), Detail::Ledger));
        let (mut notes, mut endings) =
            (Notes::new(ledger.program.events.len()), vec![Readout::default(); rows[0].len()]);
        for run in 0..600 {
            single::play(&ledger.program, seed, FIRST_TAILORED + run, &mut notes).unwrap();
        }
        let mut scratch = Scratch::translating(Level::new(), true);
        let watched = ledger.watch(&batch, &mut scratch, &mut |_, _, _| {}, &mut endings);
        assert!(watched.unwrap().flows == notes.flows, "{text}");
        for (reading, column) in endings.iter().enumerate() {
            let expected: i128 = rows.iter().map(|row| i128::from(row[reading])).sum();
            assert_eq!(column.sum(Level::new()), expected);
        }
        tailored += usize::from(playable.is_tailored_for(&batch));
    }
    assert!(tailored >= 48, "{tailored}");
}
