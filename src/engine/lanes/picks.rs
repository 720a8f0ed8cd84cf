//! Turns a strategy into steps for the choices that a program leaves open, so that a search can try
//! a new strategy without compiling again.

use super::tape::{Chooser, Operand, RangeTest, TapeStep, Test};
use crate::language::arithmetic::Comparison;
use crate::model::game::ids::OptionId;
use crate::model::game::strategy::{self, Against, Strategy};

/// For each chooser (a place where a pick is left open), the steps that make the strategy's pick.
/// `largest` is the most that a lane holds.
pub fn picks(choosers: &[Chooser], strategy: &Strategy, largest: i32) -> Vec<Vec<TapeStep>> {
    choosers.iter().map(|chooser| steps(chooser, strategy, largest)).collect()
}

/// Starts from the last resort and applies the rows from last to first, so that the first row to
/// match wins.
fn steps(chooser: &Chooser, strategy: &Strategy, largest: i32) -> Vec<TapeStep> {
    let rows = strategy.rows.iter().filter(|row| row.is_for(chooser.member));
    let rows = rows.filter_map(|row| Some((row.option(chooser.choice)?, &row.tests[..])));
    let fallbacks = [strategy.usual[chooser.choice.0]]
        .into_iter()
        .chain((0..chooser.allowed.len()).map(OptionId));
    let mut steps = Vec::new();
    let mut so_far = Operand::Number(0);
    for (option, tests) in rows.chain(fallbacks.map(|option| (option, &[][..]))).rev() {
        let row_tests = || {
            let own = tests.iter().map(|&test| row_test(test, &chooser.observed, largest));
            own.chain(chooser.allowed.get(option.0).map(|&may| is_not_zero(may, largest)))
        };
        if row_tests().any(|row_test| matches!(row_test, RowTest::Fixed(false))) {
            continue;
        }
        let mut left =
            row_tests().filter(|row_test| matches!(row_test, RowTest::Varies(..))).count();
        if left == 0 {
            steps.clear();
        }
        let mut picked = Operand::Number(option.0 as i32);
        for row_test in row_tests() {
            let RowTest::Varies(test, truth) = row_test else { continue };
            left -= 1;
            // `so_far` may be in `chooser.to`, so only the row's last test may overwrite it.
            let to = if left == 0 { chooser.to } else { chooser.spare };
            let (then, otherwise) = if truth { (picked, so_far) } else { (so_far, picked) };
            steps.push(TapeStep::Select { to, test, then, otherwise });
            picked = Operand::Column(to);
        }
        so_far = picked;
    }
    if so_far.column().is_none() {
        steps = vec![TapeStep::Copy { to: chooser.to, from: so_far }];
    }
    steps
}

/// One test in a strategy's row, once the program's constants are filled in.
enum RowTest {
    /// The same in every lane.
    Fixed(bool),
    /// Passes in the lanes where the test has this truth.
    Varies(Test, bool),
}

fn is_not_zero(operand: Operand, largest: i32) -> RowTest {
    match operand {
        Operand::Number(number) => RowTest::Fixed(number != 0),
        Operand::Column(column) => {
            RowTest::Varies(Test::Within(RangeTest::new(column, 0, 1, largest)), false)
        }
    }
}

/// Converts a strategy's test to a tape's. `seen` holds the values that a strategy may test.
fn row_test(test: strategy::Test, seen: &[Operand], largest: i32) -> RowTest {
    let right = match test.against {
        Against::Number(number) => Operand::Number(number),
        Against::Observable(observable) => seen[observable.0],
    };
    let (column, how, right) = match (seen[test.observable.0], right) {
        (Operand::Number(a), Operand::Number(b)) => {
            return RowTest::Fixed(test.comparison.holds(a, b));
        }
        (Operand::Column(column), right) => (column, test.comparison, right),
        (left, Operand::Column(column)) => (column, test.comparison.mirrored(), left),
    };
    // Reduce the six comparisons to `==`, `<` and `<=`, negated if `truth` is false.
    let truth = matches!(how, Comparison::Equal | Comparison::Less | Comparison::AtMost);
    let (smallest, how) = (-i64::from(largest) - 1, if truth { how } else { how.opposite() });
    let within = |start, length| Test::Within(RangeTest::new(column, start, length, largest));
    let (test, truth) = match (how, right) {
        (Comparison::Equal, Operand::Column(other)) => (Test::Equal(column, other), truth),
        (Comparison::Less, Operand::Column(other)) => (Test::Less(column, other), truth),
        (_, Operand::Column(other)) => (Test::Less(other, column), !truth),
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
