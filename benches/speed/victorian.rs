//! The plans of `scenarios/physician.yaml` under `victorian`, hard-coded as `needs.rs` is.
//!
//! The surgeon is never hurt and the purse never runs out, so only the soldier is played.

use crate::die::Dice;

pub const PLANS: [&str; 5] =
    ["slum alone", "rooms alone", "friend in slum", "friend in rooms", "physician"];
pub const METRICS: [&str; 7] =
    ["days", "finished", "spent", "wounds", "conditions", "infections", "deaths"];

/// Successes, with 256 for a triumph. No test here reads any other symbol.
const TRIUMPH: i32 = 256;
const ABILITY: [i32; 8] = [0, 1, 1, 2, 0, 0, 1, 0];
const PROFICIENCY: [i32; 12] = [0, 1, 1, 2, 2, 0, 1, 1, 1, 0, 0, 1 + TRIUMPH];
const DIFFICULTY: [i32; 8] = [0, -1, -2, 0, 0, 0, 0, -1];
const CHALLENGE: [i32; 12] = [0, -1, -1, -2, -2, 0, 0, -1, -1, 0, 0, -1];
const SETBACK: [i32; 6] = [0, 0, -1, -1, 0, 0];

#[derive(Default)]
struct Soldier {
    wounds: i32,
    conditions: i32,
    infections: i32,
    is_exposed: bool,
    is_dead: bool,
}

fn pool<const FACES: usize>(dice: &mut Dice, count: i32, faces: [i32; FACES]) -> i32 {
    (0..count).map(|_| faces[dice.d(FACES as u64) as usize - 1]).sum()
}

/// Successes and triumphs.
fn test(
    dice: &mut Dice,
    [skilled, able]: [i32; 2],
    level: i32,
    upgrades: i32,
    setbacks: i32,
) -> (i32, i32) {
    let spare = (upgrades - level).max(0);
    let total = pool(dice, skilled, PROFICIENCY)
        + pool(dice, able, ABILITY)
        + pool(dice, (level - upgrades).max(0) + spare % 2, DIFFICULTY)
        + pool(dice, level.min(upgrades) + spare / 2, CHALLENGE)
        + pool(dice, setbacks, SETBACK);
    let triumphs = (total + TRIUMPH / 2) / TRIUMPH;
    (total - triumphs * TRIUMPH, triumphs)
}

impl Soldier {
    fn test(&self, dice: &mut Dice, level: i32) -> (i32, i32) {
        test(
            dice,
            [2, 1],
            level,
            (self.wounds >= 3).into(),
            self.wounds.min(2) + i32::from(self.wounds >= 4),
        )
    }

    fn maladies(&self) -> i32 {
        self.wounds + self.conditions
    }

    fn heal(&mut self) {
        let part = if self.wounds > 0 { &mut self.wounds } else { &mut self.conditions };
        *part = (*part - 1).max(0);
    }

    fn resist(&mut self, dice: &mut Dice) {
        let (successes, triumphs) = self.test(dice, 2);
        if successes < 1 {
            self.infections += 1;
            if self.conditions < 3 {
                self.conditions += 1;
            } else {
                self.is_dead = self.wounds >= 4;
                self.wounds += 1;
            }
        }
        self.is_exposed &= triumphs == 0;
    }
}

/// For each plan, the mean of each metric.
pub fn means(runs: u64) -> [[f64; 7]; 5] {
    let plans =
        [plan::<false, 0>, plan::<true, 0>, plan::<false, 1>, plan::<true, 1>, plan::<true, 2>];
    plans.map(|plan| plan(runs))
}

/// `CARE` is nobody, the friend, or a physician.
fn plan<const IS_CLEAN: bool, const CARE: u8>(runs: u64) -> [f64; 7] {
    crate::means(runs, trajectory::<IS_CLEAN, CARE>)
}

fn trajectory<const IS_CLEAN: bool, const CARE: u8>(dice: &mut Dice) -> [i32; 7] {
    let mut it = Soldier { wounds: 3, is_exposed: true, ..Soldier::default() };
    let (mut day, mut spent, mut clock, mut finished) = (0, 0, 0, false);
    let (is_in_care, price) = (IS_CLEAN && CARE > 0, if IS_CLEAN { 24 } else { 4 });
    while day < 63 && !finished && !it.is_dead {
        day += 1;
        spent += 2 * price + if CARE == 2 { 60 } else { 0 };
        if it.is_exposed && CARE == 0 {
            it.resist(dice);
        } else if IS_CLEAN {
            it.is_exposed = false;
        }
        clock = if it.maladies() > 0 { clock + 1 } else { 0 };
        if matches!(clock, 3 | 7 | 21) && !it.is_dead {
            let (successes, triumphs) = if is_in_care { (1, 0) } else { it.test(dice, it.wounds) };
            if successes >= 1 {
                it.heal();
                it.wounds = (it.wounds - triumphs - (successes - 1) / 3).max(0);
            }
        }
        if is_in_care && day % 21 == 0 {
            for _ in 0..it.maladies() {
                if test(dice, if CARE == 2 { [3, 0] } else { [2, 1] }, it.wounds, 0, 0).0 >= 1 {
                    it.heal();
                }
            }
        }
        finished = !it.is_dead && it.maladies() == 0 && !it.is_exposed;
    }
    // The surgeon stays on alone.
    if it.is_dead {
        (spent, day) = (spent + (63 - day) * price, 63);
    }
    [day, finished.into(), spent, it.wounds, it.conditions, it.infections, it.is_dead.into()]
}
