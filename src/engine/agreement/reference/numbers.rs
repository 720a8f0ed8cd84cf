//! The reference's arithmetic and dice, from "Expressions" in `docs/formats.md`.
//!
//! It takes the names of operators and faults from `language`, but none of their working, and
//! writes out the limits as the manual gives them.

use crate::engine::dice::Throw;
use crate::language::arithmetic::{Comparison, Fault, Op};
use crate::language::syntax::{Dice, DiceScoring, Explode, Faces};

pub fn within_limit(number: i64) -> Result<i64, Fault> {
    if number.abs() > 2_147_483_647 { Err(Fault::Overflow) } else { Ok(number) }
}

fn compares(a: i64, comparison: Comparison, b: i64) -> bool {
    match comparison {
        Comparison::Equal => a == b,
        Comparison::Unequal => a != b,
        Comparison::Less => a < b,
        Comparison::AtMost => a <= b,
        Comparison::Greater => a > b,
        Comparison::AtLeast => a >= b,
    }
}

pub fn operate(a: i64, op: Op, b: i64) -> Result<i64, Fault> {
    // A double tells a quotient of 32-bit numbers from the nearest whole or half.
    let quotient = || if b == 0 { Err(Fault::DivisionByZero) } else { Ok(a as f64 / b as f64) };
    within_limit(match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::Divide => quotient()?.floor() as i64,
        Op::DivideUp => quotient()?.ceil() as i64,
        Op::DivideNearest => (quotient()? + 0.5).floor() as i64,
        Op::Remainder => a - b * quotient()?.floor() as i64,
        Op::Power if b < 0 => return Err(Fault::NegativePower),
        Op::Power => a.checked_pow(b as u32).ok_or(Fault::Overflow)?.max(-i64::MAX),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Compare(comparison) => compares(a, comparison, b).into(),
        Op::SaturatingSub => unreachable!("only the compiler writes it"),
    })
}

pub fn dice_count(count: i64) -> Result<i32, Fault> {
    if (0..=1_000).contains(&count) { Ok(count as i32) } else { Err(Fault::DiceCount) }
}

/// `throw` gives the face of one throw of one die.
pub fn roll(dice: &Dice<i64>, mut throw: impl FnMut(i32, Throw) -> i64) -> Result<i64, Fault> {
    let count = dice_count(dice.count)?;
    if !(1..=1_000_000).contains(&dice.sides) {
        return Err(Fault::DieSize);
    }
    if dice.min.iter().chain(&dice.max).any(|bound| !(0..=1_000_000).contains(bound)) {
        return Err(Fault::DieBound);
    }
    let show = |place: i64| match dice.faces {
        Faces::Numbered => place,
        Faces::Fudge => [-1, 0, 1][place as usize - 1],
        Faces::Digits(digits) => (10_i64.pow(digits - 1)..)
            .filter(|number| number.to_string().bytes().all(|digit| (b'1'..=b'6').contains(&digit)))
            .nth(place as usize - 1)
            .unwrap(),
    };
    let top = show(dice.sides);
    let explodes = |face| match dice.explode {
        Some(Explode::On(test, number)) => compares(face, test, number),
        Some(_) => face == top,
        None => false,
    };
    let stand_alone = dice.explode != Some(Explode::Compounding)
        && matches!(dice.reading, Some((DiceScoring::Count(test), number))
            if number + i64::from(test == Comparison::Greater) <= top);
    let one_die = |die| {
        let mut face = show(throw(die, Throw::First));
        if dice.reroll.is_some_and(|(test, number)| compares(face, test, number)) {
            face = show(throw(die, Throw::Reroll));
        }
        face = dice.max.map_or(face, |max| face.min(max));
        face = dice.min.map_or(face, |min| face.max(min));
        let mut throws = vec![face];
        while explodes(face) && throws.len() <= 32 {
            face = show(throw(die, Throw::Explosion(throws.len() as u32 - 1)));
            throws.push(face);
        }
        if stand_alone { throws } else { vec![throws.iter().sum()] }
    };
    let mut rising: Vec<i64> = (0..count).flat_map(one_die).collect();
    rising.sort_unstable();
    let faces = rising.into_iter();
    let how_many = |number| usize::try_from(number).map_err(|_| Fault::KeptCount);
    within_limit(match dice.reading {
        None => faces.sum(),
        Some((DiceScoring::KeepHighest, number)) => faces.rev().take(how_many(number)?).sum(),
        Some((DiceScoring::KeepLowest, number)) => faces.take(how_many(number)?).sum(),
        Some((DiceScoring::DropHighest, number)) => faces.rev().skip(how_many(number)?).sum(),
        Some((DiceScoring::DropLowest, number)) => faces.skip(how_many(number)?).sum(),
        Some((DiceScoring::Count(test), number)) => {
            faces.filter(|&face| compares(face, test, number)).count() as i64
        }
    })
}
