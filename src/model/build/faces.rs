//! Custom dice and decks, whose faces and cards are numbers or symbols.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::names::{Names, check_spelling};
use crate::language::diagnostic::{Result, map_all};
use crate::language::money::Currency;
use crate::language::syntax::Form;
use crate::language::{limits, parser};
use crate::model::game::{CustomDie, Deck, Name, Shows};
use crate::model::merge::draft::Draft;
use crate::model::read::keys;
use crate::model::read::node::{Node, stray};

pub fn symbols(draft: &Draft) -> IndexSet<String> {
    let on_dice = draft.dice.values().flat_map(|die| die.body.node.items());
    let on_cards = draft.decks.values().flat_map(|deck| cards(&deck.body.node)).filter_map(face_of);
    let symbols = on_dice.chain(on_cards).flat_map(|face| face.pairs());
    symbols.map(|(symbol, _)| symbol.folded.clone()).collect()
}

fn cards(deck: &Node) -> &[Node] {
    deck.get("cards").unwrap_or(deck).items()
}

/// None for several blank cards.
fn face_of(card: &Node) -> Option<&Node> {
    if card.get("cards").is_some() { card.get("face") } else { Some(card) }
}

pub fn die(name: &Name, faces: &Node, names: &Names) -> Result<Arc<CustomDie>> {
    let faces: Vec<_> = faces.items().iter().map(Some).collect();
    with_faces(name, &faces, names, "die").map(Arc::new)
}

fn with_faces(
    name: &Name,
    faces: &[Option<&Node>],
    names: &Names,
    noun: &str,
) -> Result<CustomDie> {
    let has_symbols = faces.iter().flatten().any(|face| face.is_map());
    let is_run_together =
        |face: &Option<&Node>| face.is_some_and(|it| it.at.text().contains([',', ' ']));
    if faces.len() < 2 && !has_symbols && faces.iter().all(is_run_together) {
        let error = name.error(format!("the {noun} `{}` needs a list of faces", name.text()));
        return Err(error.help("write them in brackets: `[-1, 0, 1]`"));
    }
    let read = |face: &Option<&Node>| match (face, has_symbols) {
        (Some(face), true) => symbol_face(face, &names.symbols, &names.currency),
        (Some(face), false) => Ok(vec![literal(face, &names.currency)?]),
        (None, _) => Ok(vec![0; if has_symbols { names.symbols.len() } else { 1 }]),
    };
    let shows = if has_symbols { Shows::Symbols } else { Shows::Number };
    Ok(CustomDie { name: name.text().into(), shows, faces: map_all(faces, read)? })
}

pub fn deck(name: Name, deck: &Node, names: &Names) -> Result<Deck> {
    if deck.is_map() {
        deck.only_keys("a deck", &keys::names(keys::DECK))?;
    }
    let whose = deck.given("for").map(Node::member_or_party).transpose()?;
    let cards = if deck.is_map() && deck.get("cards").is_none() { &[] } else { cards(deck) };
    let counts = map_all(cards, |card| {
        let Some(count) = card.get("cards") else { return Ok(1) };
        card.only_keys("several cards", &["cards", "face"])?;
        let error = || count.error("a deck holds 0 to 1,000 of a card").help("correct the number");
        Some(literal(count, &names.currency)?)
            .filter(|it| (0..=limits::CARDS).contains(it))
            .ok_or_else(error)
    })?;
    let mut kinds =
        with_faces(&name, &cards.iter().map(face_of).collect::<Vec<_>>(), names, "deck")?;
    let mut alike: IndexMap<Vec<i32>, i32> = IndexMap::new();
    for (face, count) in kinds.faces.drain(..).zip(counts).filter(|(_, count)| *count > 0) {
        *alike.entry(face).or_default() += count;
    }
    if !(1..=limits::CARDS).contains(&alike.values().sum()) || alike.len() > limits::KINDS_OF_CARD {
        let error = name.error("a deck holds 1 to 1,000 cards, of at most 128 kinds");
        return Err(error.help("give cards that the rules treat alike the same face"));
    }
    let counts;
    (kinds.faces, counts) = alike.into_iter().unzip();
    Ok(Deck { name, per_member: whose == Some("member"), kinds, counts })
}

/// A number or an amount of money, with an optional sign and nothing else.
pub fn literal(node: &Node, currency: &Currency) -> Result<i32> {
    let syntax = parser::expression(node.text("a number")?, currency)?;
    match &syntax.form {
        Form::Number(number) => Ok(*number),
        Form::Negative(inner) if let Form::Number(number) = inner.form => Ok(-number),
        _ => Err(syntax
            .at
            .complaint("is not a plain number")
            .help("write a whole number; a symbol goes in a mapping, as in `{ hit: 1 }`")),
    }
}

fn symbol_face(face: &Node, symbols: &IndexSet<String>, currency: &Currency) -> Result<Vec<i32>> {
    if !face.is_map() && !face.is_null() {
        return Err(face
            .error("this die mixes numbers and symbols")
            .help("write each face as symbols, with `{}` for a blank"));
    }
    let mut amounts = vec![0; symbols.len()];
    for (symbol, amount) in face.entries("a face")? {
        if amount.is_null() {
            return Err(stray(symbol));
        }
        check_spelling(symbol)?;
        if let Some(index) = symbols.get_index_of(&symbol.folded) {
            amounts[index] = literal(amount, currency)?;
        }
    }
    Ok(amounts)
}
