//! The plans of `scenarios/srd-downtime.yaml`, hard-coded as `needs.rs` is.

use crate::die::Dice;

pub const PLANS: [&str; 5] = ["wretched", "squalid", "poor", "wealthy", "working"];
pub const METRICS: [&str; 4] = ["days", "finished", "spent", "exhaustion"];

const LEVEL: i32 = 5;

struct Member<const HIT_DIE: u64, const CONSTITUTION: i32> {
    hp: i32,
    hit_dice: i32,
    exhaustion: i32,
    days_unfed: i32,
}

impl<const HIT_DIE: u64, const CONSTITUTION: i32> Member<HIT_DIE, CONSTITUTION> {
    const MAX_HP: i32 =
        HIT_DIE as i32 + CONSTITUTION + (LEVEL - 1) * (HIT_DIE as i32 / 2 + 1 + CONSTITUTION);

    fn limit(&self) -> i32 {
        if self.exhaustion >= 4 { Self::MAX_HP / 2 } else { Self::MAX_HP }
    }

    fn is_well(&self) -> bool {
        self.hp == Self::MAX_HP && self.hit_dice == LEVEL && self.exhaustion == 0
    }

    /// Whether they were there to pay.
    #[inline]
    fn live(&mut self, dice: &mut Dice, hunger: i32) -> bool {
        if self.exhaustion >= 6 {
            return false;
        }
        let goes_hungry = hunger > 0 && dice.d(100) <= hunger;
        self.days_unfed = if goes_hungry { self.days_unfed + 1 } else { 0 };
        self.exhaustion += i32::from(self.days_unfed > 3 + CONSTITUTION);
        if self.exhaustion < 6 {
            while self.hit_dice > 0 && self.hp < self.limit() {
                self.hit_dice -= 1;
                self.hp += dice.d(HIT_DIE) + CONSTITUTION;
            }
            self.exhaustion = (self.exhaustion - i32::from(!goes_hungry)).max(0);
            self.hp = self.limit();
            self.hit_dice = (self.hit_dice + LEVEL / 2).min(LEVEL);
        }
        true
    }
}

/// For each plan, the mean of each metric.
pub fn means(runs: u64) -> [[f64; 4]; 5] {
    [plan::<0, 50>, plan::<10, 20>, plan::<20, 0>, plan::<400, 0>, plan::<0, 0>]
        .map(|plan| plan(runs))
}

fn plan<const BILL: i32, const HUNGER: i32>(runs: u64) -> [f64; 4] {
    crate::means(runs, |dice| {
        let mut fighter =
            Member::<10, 2> { hp: dice.sum(2, 6), hit_dice: 0, exhaustion: 3, days_unfed: 0 };
        let mut wizard =
            Member::<6, 0> { hp: dice.d(6), hit_dice: 2, exhaustion: 2, days_unfed: 0 };
        let (mut day, mut spent, mut finished) = (0, 0, false);
        while day < 28 && !finished {
            day += 1;
            spent += BILL
                * (i32::from(fighter.live(dice, HUNGER)) + i32::from(wizard.live(dice, HUNGER)));
            finished = fighter.is_well() && wizard.is_well();
        }
        [day, finished.into(), spent, fighter.exhaustion + wizard.exhaustion]
    })
}
