//! Which numbers each network reads, and as which features.
//!
//! Members share their weights: "my wounds" is one feature, whoever is picking. So what one member
//! learns, they all do, and a label for the member lets them differ.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::feature::{Features, Samples};
use crate::compile::program::{Code, StateKind};
use crate::model::game::ids::{ChoiceId, MemberId, ObservableId};
use crate::model::game::plan::{Rows, Sight};
use crate::model::game::tree::Kind;
use crate::model::game::{ChoiceKind, Game};

/// Another member's values usually matter less than one's own, so they are learned more slowly.
const OTHERS_GAIN: f32 = 0.3;

/// An input of the actor.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Input {
    Own(ObservableId),
    Other(MemberId, ObservableId),
    /// Today's pick by the member, or for the party.
    OwnPick(ChoiceId),
    OthersPick(ChoiceId),
}

/// Who makes a pick: a member, or None for the party.
pub fn decider(game: &Game, choice: ChoiceId, member: MemberId) -> Option<MemberId> {
    (game.choices[choice.0].kind != ChoiceKind::Party).then_some(member)
}

/// The columns of a decision that are inputs, by their indices.
pub fn inputs(game: &Game, rows: &Rows, decider: Option<MemberId>) -> Vec<(usize, Input)> {
    let input = |sight: Sight| match sight {
        Sight::Own(id) => {
            (decider.is_some() || !rows.observables[id.0].needs_member).then_some(Input::Own(id))
        }
        Sight::Of(member, id) => (decider != Some(member)).then_some(Input::Other(member, id)),
        Sight::Pick(owner, choice) if owner.is_none() || owner == decider => {
            Some(Input::OwnPick(choice))
        }
        Sight::Pick(_, choice) => Some(Input::OthersPick(choice)),
        Sight::Advice(_) => None,
    };
    let sights = rows.sights(game, decider).into_iter().enumerate();
    sights.filter_map(|(column, sight)| Some((column, input(sight)?))).collect()
}

/// A column of a decision or a place in the state, with the index of the feature that reads it.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Slot {
    pub index: usize,
    pub feature: usize,
}

/// What the actor reads. It holds for any plan with the same observables and overview.
#[derive(Deserialize, Serialize)]
pub struct ActorEncoding {
    pub features: Arc<Features>,
    /// For each member, and last for the party. Feature 0 is the label of that decider.
    pub slots: Vec<Vec<Slot>>,
    /// For each choice, whether the party makes it as one.
    party_choices: Vec<bool>,
    /// For each choice, where its options start among those of all choices. Then their total.
    pub first_options: Vec<usize>,
    /// For each member, and last for the party, the column of the first adviser's pick.
    advice_columns: Vec<usize>,
}

impl ActorEncoding {
    pub fn new(game: &Game, rows: &Rows, samples: Samples<Input>) -> Self {
        let (mut features, mut known) = (Features::default(), FxHashMap::default());
        features.add_label(game.members.len() + 1, 1.0);
        for (input, sample) in samples.0 {
            let options = |choice: ChoiceId| game.choices[choice.0].options.len();
            let is_ever_made = sample.iter().any(|&pick| pick >= 0);
            let gain =
                if matches!(input, Input::Own(_) | Input::OwnPick(_)) { 1.0 } else { OTHERS_GAIN };
            let feature = match input {
                Input::OwnPick(choice) | Input::OthersPick(choice) => {
                    is_ever_made.then(|| features.add_label(options(choice), gain))
                }
                Input::Own(id) | Input::Other(_, id) => match rows.observables[id.0].expr.kind {
                    Kind::Picked(choice) if sample.iter().any(|&it| it != sample[0]) => {
                        Some(features.add_label(options(choice), gain))
                    }
                    _ => features.add_amount(sample, gain),
                },
            };
            known.extend(feature.map(|feature| (input, feature)));
        }
        let deciders = || game.member_ids().map(Some).chain([None]);
        let slots_of = |decider| {
            let slot = |(index, input)| Some(Slot { index, feature: *known.get(&input)? });
            inputs(game, rows, decider).into_iter().filter_map(slot).collect()
        };
        let advice = |decider| rows.sights(game, decider).len() - rows.advisers().len();
        let counts = game.choices.iter().map(|choice| choice.options.len()).chain([0]);
        let starts = counts.scan(0, |next, count| Some(std::mem::replace(next, *next + count)));
        ActorEncoding {
            features: features.into(),
            slots: deciders().map(slots_of).collect(),
            party_choices: game.choices.iter().map(|it| it.kind == ChoiceKind::Party).collect(),
            first_options: starts.collect(),
            advice_columns: deciders().map(advice).collect(),
        }
    }

    /// The index of the decider among `slots`.
    pub fn decider(&self, choice: ChoiceId, member: MemberId) -> usize {
        if self.party_choices[choice.0] { self.slots.len() - 1 } else { member.0 }
    }

    /// The column that holds an adviser's pick.
    pub fn advice_column(&self, decider: usize, adviser: usize) -> usize {
        self.advice_columns[decider] + adviser
    }

    /// Where a choice's options lie among those of all choices.
    pub fn options(&self, choice: ChoiceId) -> std::ops::Range<usize> {
        self.first_options[choice.0]..self.first_options[choice.0 + 1]
    }
}

/// The same part of the state for whichever member has it, and who that is.
pub fn without_owner(kind: StateKind) -> (StateKind, Option<MemberId>) {
    match kind {
        StateKind::Value(id, owner) => (StateKind::Value(id, None), owner),
        StateKind::Choice(id, owner) => (StateKind::Choice(id, None), owner),
        StateKind::Cards(id, owner, kind) => (StateKind::Cards(id, None, kind), owner),
        other => (other, None),
    }
}

/// What the critic reads. It only trains the actor, so it may see what the players cannot.
pub struct CriticEncoding {
    pub features: Arc<Features>,
    /// By [`without_owner`]. Feature 0 is the label of a member.
    known: FxHashMap<StateKind, usize>,
}

/// Where one program keeps what the critic reads.
#[derive(Default)]
pub struct StateSlots {
    pub party: Vec<Slot>,
    pub members: Vec<Vec<Slot>>,
    /// The features of the cycle and the day, where they vary. They are read from the calendar.
    pub clock: [Option<usize>; 2],
}

impl CriticEncoding {
    pub fn new(game: &Game, samples: Samples<StateKind>) -> Self {
        let (mut features, mut known) = (Features::default(), FxHashMap::default());
        features.add_label(game.members.len(), 1.0);
        for (kind, sample) in samples.0 {
            let feature = match kind {
                StateKind::Choice(id, _) => {
                    Some(features.add_label(game.choices[id.0].options.len(), 1.0))
                }
                _ => features.add_amount(sample, 1.0),
            };
            known.extend(feature.map(|feature| (kind, feature)));
        }
        CriticEncoding { features: features.into(), known }
    }

    pub fn slots_in(&self, game: &Game, code: &Code) -> StateSlots {
        let clock = [StateKind::Cycle, StateKind::Day];
        let mut slots = StateSlots {
            party: Vec::new(),
            members: vec![Vec::new(); game.members.len()],
            clock: clock.map(|kind| self.known.get(&kind).copied()),
        };
        for (index, state) in
            code.state.iter().enumerate().filter(|(_, it)| !clock.contains(&it.holds))
        {
            let (kind, owner) = without_owner(state.holds);
            let own = owner.map_or(&mut slots.party, |member| &mut slots.members[member.0]);
            own.extend(self.known.get(&kind).map(|&feature| Slot { index, feature }));
        }
        slots
    }
}
