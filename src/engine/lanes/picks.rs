//! Turns a strategy into steps for the choices that a program leaves open, so that a search can try
//! a new strategy without compiling again. A strategy is a list of *rows*: tests, and an option.

use super::bailout::Bailout;
use super::tape::{self, Chooser, Column, Operand, RangeTest, TapeStep, Test};
use crate::compile::limbs::BASE;
use crate::language::arithmetic::Comparison;
use crate::model::game::ids::ObservableId;
use crate::model::game::strategy::{self, Against, Strategy};

/// For each chooser (a place where a pick is left open), the steps that make the strategy's pick.
/// `largest` is the most that a lane holds.
pub fn picks(
    choosers: &[Chooser],
    strategy: &Strategy,
    largest: i32,
) -> Result<Vec<Vec<TapeStep>>, Bailout> {
    choosers.iter().map(|chooser| pick_steps(chooser, strategy, largest)).collect()
}

/// The steps that pick the first allowed option of: the rows that match, the usual pick, and all
/// the options. They are applied from last to first, so that an earlier one overwrites a later.
fn pick_steps(
    chooser: &Chooser,
    strategy: &Strategy,
    largest: i32,
) -> Result<Vec<TapeStep>, Bailout> {
    let rows = strategy.rows.iter().filter(|row| row.is_for(chooser.member));
    let rows = rows.filter_map(|row| Some((row.option(chooser.choice)?, &row.tests[..])));
    let fallbacks = strategy.fallbacks(chooser.choice, chooser.allowed.len());
    let (mut steps, mut row_tests) = (Vec::new(), Vec::new());
    let mut so_far = Operand::Number(0);
    for (option, tests) in rows.chain(fallbacks.map(|option| (option, &[][..]))).rev() {
        row_tests.clear();
        for &test in tests {
            row_tests.push(prepared(chooser, test, largest)?);
        }
        row_tests.extend(
            chooser.allowed.get(option.0).map(|&may| (Vec::new(), is_not_zero(may, largest))),
        );
        if row_tests.iter().any(|(_, row_test)| matches!(row_test, RowTest::Fixed(false))) {
            continue;
        }
        row_tests.retain(|(_, row_test)| matches!(row_test, RowTest::Varies(..)));
        // A row that always matches overrides all the later rows, so their steps are not needed.
        if row_tests.is_empty() {
            steps.clear();
        }
        let mut picked = Operand::Number(option.0 as i32);
        while let Some((preparation, row_test)) = row_tests.pop() {
            // `so_far` may be in `chooser.to`, so only the row's last test may overwrite it.
            let to = if row_tests.is_empty() { chooser.to } else { chooser.spare };
            steps.extend(preparation.into_iter().chain([row_test.select(to, picked, so_far)]));
            picked = Operand::Column(to);
        }
        so_far = picked;
    }
    // An open param's pick is an index into its values, of which there may be too many for a lane.
    match so_far {
        Operand::Number(number) if number.abs() > largest => Err(Bailout),
        Operand::Number(_) => Ok(vec![TapeStep::Copy { to: chooser.to, from: so_far }]),
        Operand::Column(_) => Ok(steps),
    }
}

/// Gives a test and the steps that must run before it. A value that is split into low and high
/// *limbs* can be compared only with a number, so any other test of one bails out.
fn prepared(
    chooser: &Chooser,
    test: strategy::Test,
    largest: i32,
) -> Result<(Vec<TapeStep>, RowTest), Bailout> {
    let (observed, how) = (&chooser.observed, test.comparison);
    let high_of = |id: ObservableId| {
        let high = *observed.get(observed.len() / 2 + id.0)?;
        (high != Operand::Number(0)).then_some((chooser.flag?, high))
    };
    let low = observed[test.observable.0];
    match (high_of(test.observable), test.against) {
        (None, Against::Number(number)) => {
            Ok((Vec::new(), compared(low, how, Operand::Number(number), largest)))
        }
        (None, Against::Observable(other)) if high_of(other).is_none() => {
            Ok((Vec::new(), compared(low, how, observed[other.0], largest)))
        }
        (Some((flag, high)), Against::Number(number)) => {
            let [number_high, number_low] =
                [number.div_euclid(BASE), number.rem_euclid(BASE)].map(Operand::Number);
            let boolean = |if_so: bool| Operand::Number(if_so.into());
            // The low limbs decide, unless the high ones differ.
            let low_test = compared(low, how, number_low, largest);
            let mut steps = vec![low_test.select(flag, boolean(true), boolean(false))];
            let (if_less, if_greater) = (how.holds(0, 1), how.holds(1, 0));
            for (order, holds) in [(Comparison::Less, if_less), (Comparison::Greater, if_greater)] {
                let high_test = compared(high, order, number_high, largest);
                steps.push(high_test.select(flag, boolean(holds), Operand::Column(flag)));
            }
            Ok((steps, is_not_zero(Operand::Column(flag), largest)))
        }
        (_, Against::Observable(_)) => Err(Bailout),
    }
}

/// One test in a strategy's row, once the program's constants are filled in.
enum RowTest {
    /// The same in every lane.
    Fixed(bool),
    /// Passes in the lanes where the test has this truth.
    Varies(Test, bool),
}

impl RowTest {
    /// The step that sets `to` to `passed` where the test passes, and to `failed` elsewhere.
    fn select(self, to: Column, passed: Operand, failed: Operand) -> TapeStep {
        match self {
            RowTest::Fixed(passes) => {
                TapeStep::Copy { to, from: if passes { passed } else { failed } }
            }
            RowTest::Varies(test, truth) => {
                let (then, otherwise) = if truth { (passed, failed) } else { (failed, passed) };
                TapeStep::Select { to, test, then, otherwise }
            }
        }
    }
}

fn is_not_zero(operand: Operand, largest: i32) -> RowTest {
    compared(operand, Comparison::Unequal, Operand::Number(0), largest)
}

/// Converts a comparison to a tape's test.
fn compared(left: Operand, how: Comparison, right: Operand, largest: i32) -> RowTest {
    let (column, how, right) = match (left, right) {
        (Operand::Number(a), Operand::Number(b)) => return RowTest::Fixed(how.holds(a, b)),
        (Operand::Column(column), right) => (column, how, right),
        (left, Operand::Column(column)) => (column, how.mirrored(), left),
    };
    // Reduce the six comparisons to `==`, `<` and `<=`, negated if `truth` is false.
    let truth = matches!(how, Comparison::Equal | Comparison::Less | Comparison::AtMost);
    let (smallest, how) = (tape::smallest(largest), if truth { how } else { how.opposite() });
    let within = |start, length| Test::Within(RangeTest::new(column, start, length, largest));
    let (test, truth) = match (how, right) {
        (Comparison::Equal, Operand::Column(other)) => (Test::Equal(column, other), truth),
        (Comparison::Less, Operand::Column(other)) => (Test::Less(column, other), truth),
        (_, Operand::Column(other)) => (Test::Less(other, column), !truth),
        // No lane can reach this number, so every lane compares with it as 0 does.
        (_, Operand::Number(number)) if number.unsigned_abs() > largest as u32 => {
            return RowTest::Fixed(how.holds(0, number) == truth);
        }
        (Comparison::Equal, Operand::Number(number)) => (within(number.into(), 1), truth),
        (Comparison::Less, Operand::Number(end)) => {
            (within(smallest, i64::from(end) - smallest), truth)
        }
        (_, Operand::Number(last)) => {
            (within(i64::from(last) + 1, i64::from(largest) - i64::from(last)), !truth)
        }
    };
    RowTest::Varies(test, truth)
}
