//! Any text as a rule's statements, as an expression and as an intent must load or be refused.

#![no_main]

const GAME: &str = "
rules:
  currency: { d: 1, s: 12, £: 240 }
  dice: { fate: [-1, 0, 1], boost: [{}, { hit: 1 }] }
  member: { x: 3, y: 0 }
  choices: { bed: { barn: {}, inn: { price: 2s } } }
  formulas: { twice(a): a + a }
  metrics: { x: x, y: y + bed.price }
";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let quoted = format!("'{}'", text.replace('\'', "''").replace('\n', "\n\n      "));
    for ending in [format!("  rules: {{ r: {quoted} }}"), format!("members: {{ a: {{ y: {quoted} }} }}"), format!("expect: {quoted}")] {
        if let Err(error) = respite::Scenario::from_yaml(&format!("{GAME}{ending}")) {
            assert!(error.to_string().starts_with("error"));
        }
    }
});
