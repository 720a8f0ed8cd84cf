//! Spreads one study over workers that share no memory, as a browser's are.
//!
//! Every member of a *crew* runs the whole study, and so holds the same state. Where the work comes in
//! pieces, each piece is done by one member and sent to the rest. A piece must therefore change
//! nothing but through its result.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::work::each;
use crate::language::diagnostic::Result;

pub trait Crew {
    fn size(&self) -> usize;
    /// This member's own, from 0.
    fn place(&self) -> usize;
    /// How many claims any member has made since the last exchange.
    fn claim(&self) -> usize;
    /// Waits for all the others, and gives what they sent, joined.
    fn exchange(&self, own: &[u8]) -> Vec<u8>;
}

thread_local! {
    static CREW: RefCell<Option<Rc<dyn Crew>>> = const { RefCell::new(None) };
    static IS_IN_PIECE: Cell<bool> = const { Cell::new(false) };
    static HAD_SIDE_EFFECT: Cell<bool> = const { Cell::new(false) };
}

/// Does `work` as one of a crew. It must all be done on this thread.
#[cfg(any(test, target_arch = "wasm32"))]
pub fn as_member_of<T>(crew: Rc<dyn Crew>, work: impl FnOnce() -> T) -> T {
    CREW.set(Some(crew));
    let result = work();
    CREW.set(None);
    result
}

/// The crew, unless this is already one member's own piece.
fn at_hand() -> Option<Rc<dyn Crew>> {
    CREW.with_borrow(Option::clone).filter(|_| !IS_IN_PIECE.get())
}

/// How many members could take a piece now. 1 without a crew.
pub fn hands() -> usize {
    at_hand().map_or(1, |crew| crew.size())
}

/// About how many times the work that this member does now is being done in all, for a progress bar.
pub fn multiplier() -> u64 {
    CREW.with_borrow(|crew| {
        crew.as_ref().filter(|_| IS_IN_PIECE.get()).map_or(1, |it| it.size() as u64)
    })
}

/// Has every member do the current piece, since it has changed more than its result.
pub fn note_side_effect() {
    HAD_SIDE_EFFECT.set(true);
}

/// As [`each`], and over the crew if there is one.
pub fn spread<I: Send + Clone, T: Send + Serialize + DeserializeOwned>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let items = Vec::from_iter(items);
    let Some(crew) = at_hand().filter(|_| items.len() > 1) else { return each(items, work) };
    let mut results = Vec::from_iter(items.iter().map(|_| None));
    IS_IN_PIECE.set(true);
    let mut received = &trade(&*crew, items.len(), &mut |place| {
        HAD_SIDE_EFFECT.set(false);
        // An error points into this member's own memory, so the others must meet it for themselves.
        let own = results[place].insert(work(items[place].clone())).as_ref().ok();
        let sent =
            own.filter(|_| !HAD_SIDE_EFFECT.get()).map(|own| postcard::to_allocvec(&(place, own)));
        sent.map_or(Vec::new(), |bytes| bytes.expect("a piece's result is plain data"))
    })[..];
    while let Ok(((place, result), rest)) = postcard::take_from_bytes::<(usize, T)>(received) {
        (results[place], received) = (Some(Ok(result)), rest);
    }
    let all = results
        .into_iter()
        .zip(items)
        .map(|(known, item)| known.unwrap_or_else(|| work(item)))
        .collect();
    IS_IN_PIECE.set(false);
    all
}

/// As [`spread`], for work that cannot fail.
pub fn spread_surely<I: Send + Clone, T: Send + Serialize + DeserializeOwned>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    spread(items, |item| Ok(work(item))).unwrap_or_default()
}

/// Does pieces until none is left, and gives the others' results.
fn trade(crew: &dyn Crew, pieces: usize, work: &mut dyn FnMut(usize) -> Vec<u8>) -> Vec<u8> {
    let (mut next, mut own) = (crew.place(), Vec::new());
    while next < pieces {
        own.extend(work(next));
        next = if pieces > crew.size() { crew.size() + crew.claim() } else { pieces };
    }
    crew.exchange(&own)
}
