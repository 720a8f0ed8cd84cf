//! Refuses dice notation that means something else in some book or dice tool.

use super::evaluate::fixed;
use crate::language::arithmetic::{Comparison, Op};
use crate::language::diagnostic::{Error, Result};
use crate::language::rewrite::Rewrite;
use crate::language::syntax::{Dice, DiceScoring, Explode, Faces};
use crate::model::game::Game;
use crate::model::game::tree::{Expr, Kind};

pub fn check(game: &Game, expr: &Expr) -> Result<()> {
    let error = match &expr.kind {
        Kind::Dice(dice, _) => strict_reroll(game, expr, dice)
            .or_else(|| critical_range(game, expr, dice))
            .or_else(|| digit_die(expr, dice))
            .or_else(|| lone_keep(expr, dice)),
        Kind::Chain(first, rest)
            if let (Kind::Dice(dice, _), [(Op::Compare(test), target)]) =
                (&first.kind, &rest[..]) =>
        {
            let compared = Compared { whole: expr, roll: first, dice, test: *test, target };
            // Brackets round the dice say that their total is meant.
            let is_open = expr.at.text().starts_with(first.at.text())
                && expr.at.around(&first.at).0.is_empty()
                && dice.reading.is_none();
            is_open.then(|| compared.explosion(game).or_else(|| compared.pool(game))).flatten()
        }
        _ => None,
    };
    error.map_or(Ok(()), Err)
}

fn is_digits(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Number(_)) && expr.at.text().bytes().all(|it| it.is_ascii_digit())
}

/// Refuses `2d6ro<2`, where tools disagree on whether a 2 is rerolled.
fn strict_reroll(game: &Game, whole: &Expr, dice: &Dice<Expr>) -> Option<Error> {
    let (test @ (Comparison::Less | Comparison::Greater), number) = dice.reroll.as_ref()? else {
        return None;
    };
    let edge = fixed(game, number).filter(|_| is_digits(number))?;
    let (before, after) = whole.at.around(&number.at);
    let (before, sign) = (before.strip_suffix(test.sign())?, test.sign());
    let inner = match test {
        Comparison::Less if edge == 0 => "(-1)".to_owned(),
        Comparison::Less => (edge - 1).to_string(),
        _ => edge.saturating_add(1).to_string(),
    };
    let message = format!("dice tools disagree on whether `ro{sign}{edge}` rerolls a {edge}");
    Some(
        whole.error(message).offer([
            Rewrite::new(&whole.at, format!("{before}{sign}={edge}{after}"), "to reroll it"),
            Rewrite::new(&whole.at, format!("{before}{sign}={inner}{after}"), "to leave it")
                .keeping_figures(),
        ]),
    )
}

/// Refuses `1d20cs>19`, which in some tools marks a critical range.
fn critical_range(game: &Game, whole: &Expr, dice: &Dice<Expr>) -> Option<Error> {
    use Comparison::{AtLeast, Equal, Greater};
    let (DiceScoring::Count(test @ (AtLeast | Equal | Greater)), target) = dice.reading.as_ref()?
    else {
        return None;
    };
    let is_lone = matches!(dice.count.kind, Kind::Number(1)) && dice.explode.is_none();
    let (sides, edge) = (fixed(game, &dice.sides)?, fixed(game, target)?);
    let near_the_top = sides >= 12 && edge >= sides - sides / 4;
    let before = whole.at.around(&target.at).0;
    let die = &before[..before.to_ascii_lowercase().rfind("cs")?];
    (is_lone && near_the_top).then(|| {
        let tested = format!("({die} {} {})", test.sign(), target.at.text());
        whole.error("`cs` could mark a critical range here, or count a success").offer([
            Rewrite::new(&whole.at, die, "for the roll"),
            Rewrite::new(&whole.at, tested, "for 1 or 0").keeping_figures(),
        ])
    })
}

/// `d88`, which some books read as they do `d66`.
fn digit_die(whole: &Expr, dice: &Dice<Expr>) -> Option<Error> {
    let size = dice.sides.at.text();
    let digit = size.chars().next().filter(|digit| "3468".contains(*digit))?;
    let (before, after) = whole.at.around(&dice.sides.at);
    let repeats = (2..=4).contains(&size.len()) && size.chars().all(|c| c == digit);
    (repeats && dice.faces == Faces::Numbered && before.ends_with(['d', 'D'])).then(|| {
        let place = |power: u32| match power {
            0 => format!("{before}{digit}"),
            _ => format!("{before}{digit} * {}", 10_u32.pow(power)),
        };
        let digits: Vec<String> = (0..size.len() as u32).rev().map(place).collect();
        let each = Rewrite::of_sum(&whole.at, &digits.join(" + "), "for a die for each digit");
        let one = Rewrite::new(
            &whole.at,
            format!("{before}({size}){after}"),
            format!("for {size} sides"),
        );
        let rewrites = dice.is_bare().then_some(each).into_iter().chain([one.keeping_figures()]);
        whole.error(format!("`d{size}` could be one die, or a die for each digit")).offer(rewrites)
    })
}

/// Refuses `d20kh`, which has only one die to keep.
fn lone_keep(whole: &Expr, dice: &Dice<Expr>) -> Option<Error> {
    let (DiceScoring::KeepHighest | DiceScoring::KeepLowest, kept) = dice.reading.as_ref()? else {
        return None;
    };
    let written = whole.at.text();
    (matches!(dice.count.kind, Kind::Number(1)) && !written.starts_with('(')).then(|| {
        let rest = written.trim_start_matches(|c: char| c.is_ascii_digit());
        let one = match (&kept.kind, written.to_ascii_lowercase().rfind('k')) {
            (Kind::Number(1), Some(suffix)) => written[..suffix].to_owned(),
            _ => format!("(1){rest}"),
        };
        whole.error(format!("`{written}` rolls only one die to choose from")).offer([
            Rewrite::new(&whole.at, format!("2{rest}"), "to choose between two"),
            Rewrite::new(&whole.at, one, "for one").keeping_figures(),
        ])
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
    /// The comparison and the target, as written.
    fn after_the_dice(&self) -> &str {
        self.whole.at.around(&self.roll.at).1
    }

    /// Whether the comparison is written like a suffix.
    fn is_joined(&self) -> bool {
        !self.after_the_dice().starts_with(char::is_whitespace)
    }

    /// The target, if one throw can show it.
    fn face(&self, game: &Game) -> Option<i32> {
        let top = self.dice.faces.show(fixed(game, &self.dice.sides)?);
        fixed(game, self.target).filter(|target| (1..=top).contains(target))
    }

    /// The test as `suffix`, and also with its edge taken in, as some tools read `<` and `>`.
    fn as_suffix(&self, dice: &str, suffix: &str, test: Comparison, purpose: &str) -> Vec<Rewrite> {
        let (sign, target) =
            (if test == Comparison::Equal { "=" } else { test.sign() }, self.target.at.text());
        let number = if is_digits(self.target) { target.to_owned() } else { format!("({target})") };
        let rewrite = |edge: &str, purpose: String| {
            Rewrite::new(&self.whole.at, format!("{dice}{suffix}{sign}{edge}{number}"), purpose)
        };
        let is_strict = matches!(test, Comparison::Less | Comparison::Greater);
        let with_edge = is_strict.then(|| rewrite("=", format!("to take in a {target} too")));
        [rewrite("", purpose.into())].into_iter().chain(with_edge).collect()
    }

    fn as_total(&self, roll: &str) -> Rewrite {
        let spelling = format!(
            "{roll} {} {}",
            self.test.sign(),
            self.whole.at.text()[self.target_start()..].trim()
        );
        Rewrite::new(&self.whole.at, spelling, "to compare the total").keeping_figures()
    }

    /// With any brackets round it.
    fn target_start(&self) -> usize {
        self.whole.at.around(&self.target.at).0.trim_end_matches(['(', ' ', '+']).len()
    }

    /// `d10!>=9`, or `d6!=6`.
    fn explosion(&self, game: &Game) -> Option<Error> {
        self.face(game).filter(|_| self.is_joined())?;
        let roll = self.roll.at.text();
        let (dice, purpose) = (roll.trim_end_matches('!'), "to explode on those faces");
        let mut rewrites = match self.dice.explode {
            Some(Explode::Top | Explode::Compounding) if dice != roll => {
                self.as_suffix(dice, "x", self.test, purpose)
            }
            None if self.after_the_dice().starts_with("!=") => {
                self.as_suffix(dice, "x", Comparison::Equal, purpose)
            }
            _ => return None,
        };
        if fixed(game, &self.dice.count) == Some(1) {
            rewrites.push(self.as_total(roll));
        } else {
            rewrites.push(self.as_suffix(roll, "cs", self.test, "to count dice").swap_remove(0));
            rewrites.push(self.as_total(&format!("({roll})")));
        }
        Some(
            self.whole
                .error("this could say which faces explode, or compare the total")
                .offer(rewrites),
        )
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
        let roll = self.roll.at.text();
        is_pool.then(|| {
            let counts = self.as_suffix(roll, "cs", self.test, "to count the dice that match");
            let rewrites = counts.into_iter().chain([self.as_total(&format!("({roll})"))]);
            self.whole
                .error("this could count the dice that match, or compare their total")
                .offer(rewrites)
        })
    }
}
