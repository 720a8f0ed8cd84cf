//! `benches/convalescence.yaml`, hard-coded.

use crate::die::Dice;

/// The mean of `spent`.
pub fn mean_spent(runs: u64) -> f64 {
    let mut dice = Dice::new(1);
    (0..runs).map(|_| i64::from(std::hint::black_box(trajectory(&mut dice)).0)).sum::<i64>() as f64
        / runs as f64
}

fn trajectory(dice: &mut Dice) -> (i32, i32) {
    let (mut purse, mut mended) = (1_900, 0);
    let mut party = [[60, 3, 0, 0], [40, 1, 0, 0], [25, 5, 0, 0], [80, 0, 0, 0]];
    for _ in 0..28 {
        for [injury, distress, comfort, hungry] in &mut party {
            let wanted = 1 + i32::from(*injury > 6) + i32::from(*injury > 20);
            let lifestyle = if purse >= 5 << wanted { wanted } else { 0 };
            let mut stitches = 0;
            if lifestyle == 0 {
                *hungry += dice.d(3) - 1;
            } else {
                purse -= 5 << lifestyle;
                stitches = if lifestyle == 1 { dice.d(6) } else { dice.sum(lifestyle as u32, 4) };
            }
            let sleep = dice.d(6) + (*comfort + lifestyle).min(3) - *distress;
            let rested = i32::from(sleep >= 3) + i32::from(sleep >= 5);
            (*comfort, *distress) = (i32::from(sleep >= 7), (*distress - rested).max(0));
            let fed = (stitches + rested).min(*hungry);
            let healed = (stitches + rested - fed).min(*injury);
            (*hungry, *injury, mended) = (*hungry - fed, *injury - healed, mended + healed);
            if dice.d(20) <= 2 {
                (*injury, *distress) = (*injury + dice.d(6), *distress + 1);
            }
        }
    }
    (1_900 - purse, mended)
}
