//! Amounts that a book would print: 25gp, and not 23gp 7sp.

use crate::language::money::Coin;

/// In a range that is too long to try whole, no amount is rougher than this.
const ROUGHEST: i64 = 200;

/// Each coin times 1, 5, 10, 50 and so on.
fn steps(coins: &[Coin]) -> impl Iterator<Item = i64> {
    let worths = coins.iter().map(|coin| i64::from(coin.worth)).chain([1]);
    worths.flat_map(|worth| {
        (0..9).flat_map(move |power| [1, 5].map(|by| worth * by * 10_i64.pow(power)))
    })
}

/// How many of its largest round step an amount is: 5 for 25gp, and 237 for 23gp 7sp.
pub fn roughness(coins: &[Coin], amount: f64) -> f64 {
    // A fraction is read by its digits, so that 0.25 is as round as 25.
    let mut shifted = (0..7).map(|places| amount.abs() * f64::from(10_i32.pow(places)));
    let whole =
        shifted.find(|it| (it - it.round()).abs() < 1e-6).map_or(i64::MAX, |it| it.round() as i64);
    let dividing = steps(coins).filter(|step| whole % step == 0);
    (whole / dividing.max().unwrap_or(1)).max(1) as f64
}

/// The ends, and the round amounts between them, rising.
pub fn round_amounts(coins: &[Coin], low: i64, high: i64) -> Vec<i64> {
    let multiples = steps(coins)
        .flat_map(|step| (-ROUGHEST..=ROUGHEST).filter_map(move |by| step.checked_mul(by)));
    let mut amounts: Vec<i64> =
        multiples.filter(|it| (low..high).contains(it)).chain([low, high]).collect();
    amounts.sort_unstable();
    amounts.dedup();
    amounts
}
