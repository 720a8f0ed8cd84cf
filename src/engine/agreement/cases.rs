//! The scenarios that are tried, and a count of what each test really compared.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner, contextualize_config};

use super::generator::Generator;
use crate::compile::fixtures;
use crate::model::game::plan::Plan;
use crate::model::read::document::Dialect;

/// A plan, with the text to show if it is played wrongly.
pub struct Case {
    pub text: String,
    pub plan: Plan,
    pub seed: u64,
}

/// How often each thing happened. A test that compared nothing must not pass.
#[derive(Debug, Default)]
pub struct Counts(BTreeMap<String, usize>);

impl Counts {
    pub fn add(&mut self, what: &str, count: impl Into<usize>) {
        *self.0.entry(what.into()).or_default() += count.into();
    }

    pub fn of(&self, what: &str) -> usize {
        self.0.get(what).copied().unwrap_or(0)
    }

    /// The floor is for each hundred cases, so that it holds however many are tried.
    #[track_caller]
    pub fn assert_per_hundred(&self, what: &str, least: usize) {
        assert!(self.of(what) * 100 >= least * self.of("cases"), "too few `{what}` in {self:#?}");
    }
}

/// Tries so many generated scenarios, or `PROPTEST_CASES` of them. None may be refused.
pub fn generated(cases: u32, is_small: bool, test: impl Fn(&Case, &mut Counts)) -> Counts {
    let config = contextualize_config(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    });
    let counts = RefCell::new(Counts::default());
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        let text = Generator::scenario(seed, is_small);
        // What is generated is meant to the letter, so it is read as an old record would be.
        let plans = fixtures::plans_in(Dialect::Stored, &text);
        let plan = plans.unwrap_or_else(|error| panic!("{error:?}\nin\n{text}")).remove(0);
        counts.borrow_mut().add("cases", 1_usize);
        test(&Case { text, plan, seed }, &mut counts.borrow_mut());
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    printed(counts.into_inner())
}

/// Tries every plan of every shipped scenario.
pub fn shipped(test: impl Fn(&Case, &mut Counts)) -> Counts {
    let mut counts = Counts::default();
    for path in std::fs::read_dir("scenarios").unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_file() {
            for plan in fixtures::plans(&std::fs::read_to_string(&path).unwrap()).unwrap() {
                let text = format!("{}, plan {}", path.display(), plan.name.written());
                counts.add("cases", 1_usize);
                test(&Case { text, plan, seed: 5 }, &mut counts);
            }
        }
    }
    assert!(counts.of("cases") >= 30, "{counts:#?}");
    printed(counts)
}

/// For `--nocapture`.
fn printed(counts: Counts) -> Counts {
    println!("{counts:?}");
    counts
}
