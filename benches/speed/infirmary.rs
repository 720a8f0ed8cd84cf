//! `benches/infirmary.yaml`, hard-coded.

use crate::die::Dice;

pub const METRICS: [&str; 2] = ["spent", "healed"];

pub fn means(runs: u64) -> [[f64; 2]; 1] {
    [crate::means(runs, trajectory)]
}

fn trajectory(dice: &mut Dice) -> [i32; 2] {
    const PURSE: i32 = 90_000;
    let (mut purse, mut mended) = (PURSE, 0);
    let mut party = [[70, 3, 0], [45, 0, 6], [20, 8, 0], [95, 0, 2]];
    for _ in 0..28 {
        let prices = party.map(|[wounds, poison, _]| {
            let wanted = [(15, 1_200), (3, 450)].into_iter().find(|it| wounds + poison > it.0);
            let price = wanted.map(|it| it.1).filter(|&price| purse >= price).unwrap_or(0);
            purse -= price;
            price
        });
        for ([wounds, poison, fatigue], price) in party.iter_mut().zip(prices) {
            let points = match price {
                1_200 => dice.sum(2, 6),
                450 => dice.d(4) + 1,
                _ => dice.d(2),
            };
            for _ in 0..points {
                if *poison > 0 {
                    *poison -= i32::from(dice.d(6) >= 3);
                } else if *wounds > 0 && purse >= 35 {
                    (*wounds, mended, purse) = (*wounds - 1, mended + 1, purse - 35);
                } else if *fatigue > 0 {
                    *fatigue -= 1;
                } else {
                    break;
                }
            }
            match dice.d(20) {
                1 => *poison += dice.d(4),
                2..=3 => *wounds += dice.sum(2, 6),
                4..=6 => *fatigue += 2,
                _ => {}
            }
        }
    }
    [PURSE - purse, mended]
}
