//! Generates `web/page/protocol.d.ts`, the TypeScript types of the JSON that the page exchanges.

use std::collections::BTreeSet;
use std::fs;

use ts_rs::{Config, TS, TypeVisitor};

use super::folder::{Listing, Save};
use crate::answer::page::Page;
use crate::workbench::{Ask, Reply, Request};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/page/protocol.d.ts");
const HEADER: &str =
    "// Generated from the Rust types. To refresh it: cargo test --lib typescript\n";

/// Gathers the name and text of each type and of the types in it. ts-rs would write a file for each.
#[derive(Default)]
struct Declarations(BTreeSet<(String, String)>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a derived type has an output path, and only it needs declaring.
        if T::output_path().is_some() {
            let config = Config::new().with_large_int("number").with_array_tuple_limit(3);
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            if self.0.insert((T::ident(&config), text)) {
                T::visit_dependencies(self);
            }
        }
    }
}

#[test]
fn the_types_of_the_page_are_current() {
    let mut declarations = Declarations::default();
    <(Ask, Request, Reply, Page, Listing, Save)>::visit_generics(&mut declarations);
    let texts = declarations.0.into_iter().map(|(_, text)| text.replace(" \n", "\n"));
    let text = HEADER.to_owned() + &texts.collect::<String>();
    if fs::read_to_string(FILE).unwrap_or_default().replace("\r\n", "\n") != text {
        fs::write(FILE, text).unwrap();
        panic!("web/page/protocol.d.ts was stale, and is now refreshed: commit it");
    }
}
