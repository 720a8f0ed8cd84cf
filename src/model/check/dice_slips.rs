//! Warns of dice that mean something else in a book or in another tool.

use super::fractions::fixed;
use super::slips::is_digits;
use crate::language::arithmetic::{Comparison, Op};
use crate::language::diagnostic::Error;
use crate::language::syntax::{Dice, Explode, Faces, Reading};
use crate::model::game::Game;
use crate::model::game::tree::{Expr, Kind};

pub fn slip(game: &Game, expr: &Expr) -> Option<Error> {
    match &expr.kind {
        Kind::Dice(dice, _) => strict_reroll(game, expr, dice)
            .or_else(|| critical_range(game, expr, dice))
            .or_else(|| digit_die(expr, dice))
            .or_else(|| lone_keep(expr, dice)),
        Kind::Chain(first, rest) => match (&first.kind, &rest[..]) {
            (Kind::Dice(dice, _), [(Op::Compare(test), target)]) => {
                let compared = Compared { whole: expr, roll: first, dice, test: *test, target };
                // Brackets round the dice say that their total is meant.
                let is_open = expr.at.around(&first.at).0.is_empty() && dice.reading.is_none();
                is_open.then(|| compared.explosion(game).or_else(|| compared.pool(game)))?
            }
            (Kind::Dice(..), [(Op::Add | Op::Subtract, product)]) => {
                multiplied_bonus(expr, product)
            }
            _ => printed_range(expr),
        },
        _ => None,
    }
}

/// `2d6ro<2`.
fn strict_reroll(game: &Game, whole: &Expr, dice: &Dice<Expr>) -> Option<Error> {
    let (test @ (Comparison::Less | Comparison::Greater), number) = dice.reroll.as_ref()? else {
        return None;
    };
    let edge = fixed(game, number).filter(|_| is_digits(number))?;
    let (before, after) = whole.at.around(&number.at);
    let (before, sign) = (before.strip_suffix(test.sign())?, test.sign());
    let inner = i64::from(edge) + if *test == Comparison::Less { -1 } else { 1 };
    let message =
        format!("`ro{sign}{edge}` does not reroll a {edge}, though in some dice tools it does");
    Some(whole.at.error(message).help(format!(
        "write `{before}{sign}={edge}{after}` to reroll it too, or `{before}{sign}={inner}{after}` to leave it"
    )))
}

/// `1d20cs>19`.
fn critical_range(game: &Game, whole: &Expr, dice: &Dice<Expr>) -> Option<Error> {
    use Comparison::{AtLeast, Equal, Greater};
    let (Reading::Count(test @ (AtLeast | Equal | Greater)), target) = dice.reading.as_ref()?
    else {
        return None;
    };
    let is_lone = matches!(dice.count.kind, Kind::Number(1)) && dice.explode.is_none();
    let (sides, edge) = (fixed(game, &dice.sides)?, fixed(game, target)?);
    let near_the_top = sides >= 12 && edge >= sides - sides / 4;
    let before = whole.at.around(&target.at).0;
    let die = &before[..before.to_ascii_lowercase().rfind("cs")?];
    (is_lone && near_the_top).then(|| {
        let message = format!("`{}` counts successes, so it is 0 or 1", whole.at.text());
        whole.at.error(message).help(format!(
            "if `cs` marks a critical range, leave it out: `{die}`; to test the die, write `({die} {} {edge})`",
            test.sign()
        ))
    })
}

/// `d88`, which some books read as they do `d66`.
fn digit_die(whole: &Expr, dice: &Dice<Expr>) -> Option<Error> {
    let size = dice.sides.at.text();
    let digit = size.chars().next().filter(|digit| "3468".contains(*digit))?;
    let (before, after) = whole.at.around(&dice.sides.at);
    let repeats = (2..=4).contains(&size.len()) && size.chars().all(|c| c == digit);
    (repeats && dice.faces == Faces::Numbered && !before.ends_with('(')).then(|| {
        let place = |power: u32| match power {
            0 => format!("d{digit}"),
            _ => format!("d{digit} * {}", 10_u32.pow(power)),
        };
        let digits: Vec<String> = (0..size.len() as u32).rev().map(place).collect();
        whole.at.error(format!("`d{size}` is one die with {size} sides")).help(format!(
            "write `{}` for a die for each digit, or `{before}({size}){after}` for one die",
            digits.join(" + ")
        ))
    })
}

/// `d20kh`.
fn lone_keep(whole: &Expr, dice: &Dice<Expr>) -> Option<Error> {
    let keeps = matches!(dice.reading, Some((Reading::KeepHighest | Reading::KeepLowest, _)));
    let written = whole.at.text();
    (keeps && matches!(dice.count.kind, Kind::Number(1)) && !written.starts_with('(')).then(|| {
        let two = written.trim_start_matches('1');
        whole
            .at
            .error(format!("`{written}` rolls one die, and keeps it"))
            .help(format!("write `2{two}` to choose between two, or leave the suffix out"))
    })
}

/// Dice, a comparison and a target.
struct Compared<'a> {
    whole: &'a Expr,
    roll: &'a Expr,
    dice: &'a Dice<Expr>,
    test: Comparison,
    target: &'a Expr,
}

impl Compared<'_> {
    /// Whether the comparison is written like a suffix.
    fn is_joined(&self) -> bool {
        !self.whole.at.around(&self.roll.at).1.starts_with(char::is_whitespace)
    }

    /// The target, if one throw can show it.
    fn face(&self, game: &Game) -> Option<i32> {
        let top = self.dice.faces.show(fixed(game, &self.dice.sides)?);
        fixed(game, self.target).filter(|target| (1..=top).contains(target))
    }

    /// The test as `suffix`, and also with its edge taken in, as some tools read `<` and `>`.
    fn as_suffix(&self, dice: &str, suffix: &str, face: i32) -> String {
        let sign = self.test.sign();
        let number = if is_digits(self.target) {
            face.to_string()
        } else {
            format!("({})", self.target.at.text())
        };
        match self.test {
            Comparison::Less | Comparison::Greater => {
                format!(
                    "`{dice}{suffix}{sign}{number}` (`{dice}{suffix}{sign}={number}` with the {face} itself)"
                )
            }
            _ => format!("`{dice}{suffix}{sign}{number}`"),
        }
    }

    /// `d10!>=9`, or `d6!=6`.
    fn explosion(&self, game: &Game) -> Option<Error> {
        let (roll, sign, target) = (self.roll.at.text(), self.test.sign(), self.target.at.text());
        let face = self.face(game).filter(|_| self.is_joined())?;
        let dice = roll.trim_end_matches('!');
        let mut advice = match self.dice.explode {
            Some(Explode::Top | Explode::Compounding) if dice != roll => {
                self.as_suffix(dice, "x", face)
            }
            None if self.whole.at.around(&self.roll.at).1.starts_with("!=") => {
                format!("`{dice}x={face}`")
            }
            _ => return None,
        } + " to explode on those faces, ";
        let mut total = format!("{roll} {sign} {target}");
        if fixed(game, &self.dice.count) != Some(1) {
            advice += &format!("`{roll}cs{sign}{face}` to count dice, ");
            total = format!("({roll}) {sign} {target}");
        }
        let message =
            format!("`{}` compares the total with {target}, so it is 0 or 1", self.whole.at.text());
        Some(self.whole.at.error(message).help(format!("write {advice}or `{total}` to compare")))
    }

    /// `10d6>4`: a target that suits one die, and is far too low for the sum.
    fn pool(&self, game: &Game) -> Option<Error> {
        let face = self.face(game).filter(|_| self.dice.faces == Faces::Numbered)?;
        let sides = fixed(game, &self.dice.sides)?;
        let is_pool = match (fixed(game, &self.dice.count), self.test) {
            (None, _) => self.is_joined(),
            (Some(..=1), _) => false,
            (Some(count), _) if face < count => true,
            (Some(2), Comparison::AtLeast) if face == 2 => true,
            (Some(2), _) => sides >= 20 && self.is_joined(),
            (Some(3), test) => matches!(test, Comparison::AtLeast | Comparison::Greater),
            (Some(_), _) => true,
        };
        let (roll, sign, target) = (self.roll.at.text(), self.test.sign(), self.target.at.text());
        is_pool.then(|| {
            let message =
                format!("`{}` compares the sum of the dice, so it is 0 or 1", self.whole.at.text());
            self.whole.at.error(message).help(format!(
                "write {} to count the dice that match, or `({roll}) {sign} {target}` for the sum",
                self.as_suffix(roll, "cs", face)
            ))
        })
    }
}

/// `1d4+1 x 10`, where a book multiplies the whole roll.
fn multiplied_bonus(whole: &Expr, product: &Expr) -> Option<Error> {
    let Kind::Chain(bonus, rest) = &product.kind else { return None };
    let [(Op::Multiply, factor)] = &rest[..] else { return None };
    let (roll, after) = whole.at.around(&product.at);
    let sign = product.at.around(&bonus.at).1.trim_start();
    let (bonus_text, factor) = (bonus.at.text(), factor.at.text());
    (is_digits(bonus) && after.is_empty() && !sign.starts_with('*')).then(|| {
        whole.at.error(format!("only `{bonus_text}` is multiplied by `{factor}`")).help(format!(
            "write `({roll}{bonus_text}) * {factor}` to multiply the whole roll, or `{roll}({bonus_text} * {factor})`"
        ))
    })
}

/// `2-12` or `2-12 gp`, as older books print a roll.
pub fn printed_range(whole: &Expr) -> Option<Error> {
    let Kind::Chain(first, rest) = &whole.kind else { return None };
    let (Kind::Number(_), [(Op::Subtract, last @ Expr { kind: Kind::Number(_), .. })]) =
        (&first.kind, &rest[..])
    else {
        return None;
    };
    let ((low, low_coin), (high, coin)) =
        (leading_number(first.at.text())?, leading_number(last.at.text())?);
    let dash = whole.at.around(&first.at).1;
    let is_range = !dash.is_empty() && !dash.starts_with(" -") && !dash.starts_with(" −");
    (is_range && low < high && (low_coin.is_empty() || low_coin.trim() == coin.trim())).then(|| {
        let dice = dice_from(low, high);
        let dice = if coin.is_empty() || !dice.contains('+') && !dice.contains('-') {
            dice
        } else {
            format!("({dice})")
        };
        whole.at.error(format!("`{}` is a subtraction, not a range", whole.at.text())).help(
            format!(
                "write `{dice}{coin}` to roll from {low} to {high}, or `{} - {}` to subtract",
                first.at.text(),
                last.at.text()
            ),
        )
    })
}

fn leading_number(text: &str) -> Option<(i64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let number = text[..text.len() - rest.len()].replace(',', "").parse().ok()?;
    (!rest.contains(|c: char| c.is_ascii_digit())).then_some((number, rest))
}

/// The likeliest dice that run from `low` to `high`.
fn dice_from(low: i64, high: i64) -> String {
    let is_usual = |sides: i64| [3, 4, 6, 8, 10, 12, 20, 100].contains(&sides);
    if low > 0 && high % low == 0 && is_usual(high / low) {
        return match low % 10 {
            0 => format!("1d{} * {low}", high / low),
            _ => format!("{low}d{}", high / low),
        };
    }
    let span = high - low;
    let count = (1..=low.min(10))
        .find(|count| span % count == 0 && is_usual(span / count + 1))
        .unwrap_or(1);
    match low - count {
        0 => format!("{count}d{}", span / count + 1),
        bonus => format!("{count}d{}{bonus:+}", span / count + 1),
    }
}
