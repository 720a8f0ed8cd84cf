//! Any text as a scenario must load, compile and run, or be refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let shortened = respite::Scenario::from_yaml(text).and_then(|it| it.set("days", "3")?.with_runs(40));
    match shortened.and_then(|scenario| scenario.run()) {
        Ok(run) => assert!(!run.to_string().is_empty()),
        // The books fail alone only where the engines disagree.
        Err(error) => assert!(!error.to_string().contains("cannot keep the books")),
    }
});
