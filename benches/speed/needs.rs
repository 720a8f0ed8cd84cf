//! The plans of `scenarios/lifestyles.yaml` under `needs`, hard-coded to be fast.
//!
//! Each plan is compiled on its own, rules that none of them reaches are left out, and it keeps
//! only sums, where the engine also counts distributions and paired differences.

use crate::die::Dice;

pub const PLANS: [&str; 6] =
    ["by the item", "basic", "comfortable", "lavish", "lavish weekly", "triage"];
pub const METRICS: [&str; 9] =
    ["days", "finished", "spent", "healed", "wasted", "injury", "distress", "morbid", "infections"];

const PURSE: i32 = 2_000;
const BY_THE_ITEM: i32 = 0;
const WEEKLY: usize = 4;
const TRIAGE: usize = 5;

#[derive(Default)]
struct Member {
    injury: i32,
    hungry: i32,
    distress: i32,
    comfort: i32,
    lifestyle: i32,
    paid_until: i32,
    is_dead: bool,
}

#[derive(Default)]
struct Party {
    spent: i32,
    healed: i32,
    wasted: i32,
    morbid: i32,
    infections: i32,
}

/// For each plan, the mean of each metric.
pub fn means(runs: u64) -> [[f64; 9]; 6] {
    [plan::<0>, plan::<1>, plan::<2>, plan::<3>, plan::<4>, plan::<5>].map(|plan| plan(runs))
}

fn plan<const PLAN: usize>(runs: u64) -> [f64; 9] {
    crate::means(runs, trajectory::<PLAN>)
}

fn trajectory<const PLAN: usize>(dice: &mut Dice) -> [i32; 9] {
    let mut members = [
        Member { injury: 24, distress: 3, ..Member::default() },
        Member { injury: 12, hungry: 2, ..Member::default() },
    ];
    let (mut party, mut day, mut finished) = (Party::default(), 0, false);
    while day < 28 && !finished {
        day += 1;
        for member in members.iter_mut().filter(|member| !member.is_dead) {
            let meals = member.pay::<PLAN>(&mut party, day);
            member.live(&mut party, meals, dice);
        }
        finished = members
            .iter()
            .all(|member| !member.is_dead && member.injury + member.hungry + member.distress == 0);
    }
    let ([a, b], Party { spent, healed, wasted, morbid, infections }) = (members, party);
    [
        day,
        finished.into(),
        spent,
        healed,
        wasted,
        a.injury + b.injury,
        a.distress + b.distress,
        morbid,
        infections,
    ]
}

impl Member {
    /// Gives the meals bought, and whether there is a bed.
    #[inline(always)]
    fn pay<const PLAN: usize>(&mut self, party: &mut Party, day: i32) -> (i32, bool) {
        self.lifestyle = match PLAN {
            TRIAGE => i32::from(self.injury > 0) + 2 * i32::from(self.injury > 10),
            _ => PLAN.min(3) as i32,
        };
        let purse = PURSE - party.spent;
        if PLAN == WEEKLY && (day <= self.paid_until || purse >= 240) {
            if day > self.paid_until {
                (party.spent, self.paid_until) = (party.spent + 240, day + 6);
            }
            return (2, true);
        }
        if self.lifestyle != BY_THE_ITEM && purse >= 5 << self.lifestyle {
            party.spent += 5 << self.lifestyle;
            return (2, true);
        }
        let wants_bed = self.lifestyle == BY_THE_ITEM;
        let meals = (purse / 3).min(2);
        let has_bed = wants_bed && purse - 3 * meals >= 4;
        party.spent += 3 * meals + 4 * i32::from(has_bed);
        self.lifestyle = BY_THE_ITEM;
        (meals, has_bed)
    }

    #[inline(always)]
    fn live(&mut self, party: &mut Party, (meals, has_bed): (i32, bool), dice: &mut Dice) {
        let stitches = match self.lifestyle {
            BY_THE_ITEM => meals,
            1 => dice.d(6),
            2 => dice.sum(2, 4),
            _ => dice.sum(3, 4),
        };
        self.stitch(party, stitches);
        self.hungry += 2 - meals;
        let sleep = dice.d(6) + (self.comfort + self.lifestyle).min(3)
            - self.distress
            - (self.stress() + 1) / 3;
        let rested = i32::from(sleep >= 3) + i32::from(sleep >= 5);
        (self.comfort, self.distress) = (i32::from(sleep >= 7), (self.distress - rested).max(0));
        party.morbid += i32::from(sleep < 0);
        if self.lifestyle == BY_THE_ITEM {
            self.stitch(party, rested);
        }
        if (dice.d(100) <= if has_bed { 3 } else { 6 }) & (self.injury > 0) {
            (self.injury, self.distress) = (self.injury + dice.d(6), self.distress + 1);
            party.infections += 1;
        }
        self.is_dead = self.stress() >= 12;
    }

    #[inline(always)]
    fn stress(&self) -> i32 {
        self.hungry + ((self.injury + 3) >> 2)
    }

    #[inline(always)]
    fn stitch(&mut self, party: &mut Party, stitches: i32) {
        let feeding = stitches.min(self.hungry);
        let healing = (stitches - feeding).min(self.injury);
        (self.hungry, self.injury) = (self.hungry - feeding, self.injury - healing);
        (party.healed, party.wasted) =
            (party.healed + healing, party.wasted + stitches - feeding - healing);
    }
}
