//! JSON Schemas, built from the same lists of keys that loading checks against.

use serde_json::{Value, json};

use super::keys::{self, Keys};
use super::shipped::BUILT_IN;

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn either(options: &[Value]) -> Value {
    json!({ "anyOf": options })
}

fn map_of(values: Value) -> Value {
    json!({ "type": ["object", "null"], "additionalProperties": values })
}

fn one_or_more(item: Value) -> Value {
    either(&[item.clone(), json!({ "type": "array", "items": item })])
}

fn suggested(words: &[&str]) -> Value {
    json!({ "type": "string", "examples": words })
}

/// A mapping with just these keys. Those that `shape` does not know hold text.
fn object(keys: &[Keys], shape: impl Fn(&str) -> Option<Value>) -> Value {
    let property = |&(key, doc): &(&'static str, &str)| {
        (key, json!({ "description": doc, "allOf": [shape(key).unwrap_or(reference("text"))] }))
    };
    json!({ "type": "object", "additionalProperties": false, "properties": keys.iter().copied().flatten().map(property).collect::<Value>() })
}

fn text_or(keys: Keys) -> Value {
    let range = |key: &str| (key == "range").then(|| one_or_more(reference("text")));
    either(&[reference("text"), object(&[keys], range)])
}

/// The keys that scenarios and rulebooks share.
fn shared(key: &str) -> Option<Value> {
    let built_in: Vec<&str> = BUILT_IN.iter().map(|(name, _)| *name).collect();
    let metric = object(&[keys::METRIC], |key| match key {
        "unit" => Some(suggested(&["money", "chance"])),
        "better" => Some(suggested(&["lower", "higher"])),
        "party" => Some(suggested(&["sum", "mean", "any", "all"])),
        _ => None,
    });
    match key {
        "rules" | "extends" => Some(either(&[suggested(&built_in), reference("rulebook")])),
        "metrics" => Some(map_of(either(&[reference("text"), metric]))),
        "search" => Some(object(&[keys::SEARCH], |key| match key {
            "maximize" | "minimize" | "rows" | "effort" => Some(reference("text")),
            _ => Some(one_or_more(reference("text"))),
        })),
        "adventure" => Some(map_of(reference("block"))),
        "params" => Some(map_of(text_or(keys::PARAM))),
        "compare" => Some(object(&[keys::COMPARE], |_| None)),
        _ => None,
    }
}

fn definitions() -> Value {
    let text = || reference("text");
    let results: Keys = &[("do", "The block to run"), ("value", "In a formula, what it gives")];
    let weighted =
        object(&[keys::WEIGHTED, results], |key| (key == "do").then(|| reference("block")));
    let cards = json!({ "type": "array", "items": either(&[text(), map_of(either(&[text(), map_of(text())]))]) });
    let block = object(&[keys::BLOCK, keys::RULE, keys::FORMULA], |key| match key {
        "for" => Some(suggested(&["member", "party"])),
        "do" | "else" | "cases" => Some(reference("block")),
        "table" => Some(either(&[
            text(),
            map_of(true.into()),
            json!({ "type": "array", "items": weighted }),
        ])),
        _ => None,
    });
    let rulebook = object(&[keys::RULEBOOK], |key| match key {
        "currency" | "allowed" => Some(map_of(text())),
        "decks" => Some(map_of(either(&[
            cards.clone(),
            object(&[keys::DECK], |key| (key == "cards").then(|| cards.clone())),
        ]))),
        "party" | "member" => Some(map_of(text_or(keys::VALUE))),
        "dice" => Some(map_of(one_or_more(either(&[text(), map_of(text())])))),
        "choices" | "party_choices" | "traits" => {
            Some(map_of(either(&[map_of(map_of(text())), one_or_more(text())])))
        }
        "formulas" | "procedures" | "setup" | "rules" => Some(map_of(reference("block"))),
        key => shared(key),
    });
    let mut row = object(&[keys::ROW, keys::LIKE], |key| match key {
        "who" => Some(one_or_more(text())),
        "set" => Some(map_of(true.into())),
        _ => None,
    });
    row["additionalProperties"] = text();
    let of_party = |key: &str| match key {
        "set" => Some(map_of(true.into())),
        "party" | "tolerance" => Some(map_of(text())),
        "members" => Some(map_of(map_of(text()))),
        "expect" => Some(one_or_more(text())),
        key => shared(key),
    };
    let or_nothing = |shape| either(&[json!({ "type": "null" }), shape]);
    let scenario = object(&[keys::SCENARIO], |key| match key {
        "plans" => Some(map_of(or_nothing(one_or_more(row.clone())))),
        "parties" => Some(map_of(or_nothing(object(&[keys::PARTY], of_party)))),
        key => of_party(key),
    });
    json!({
        "text": { "type": ["string", "number", "boolean", "null"] },
        "block": either(&[text(), json!({ "type": "array", "items": reference("block") }), block]),
        "rulebook": rulebook,
        "scenario": scenario,
    })
}

/// `kind` is `scenario` or `rulebook`.
pub fn schema(kind: &str) -> String {
    let definitions = definitions();
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": format!("Respite {kind}") });
    for (key, value) in definitions[kind].as_object().into_iter().flatten() {
        schema[key] = value.clone();
    }
    schema["required"] = if kind == "scenario" { json!(["rules"]) } else { json!([]) };
    schema["definitions"] = definitions;
    format!("{schema:#}\n")
}
