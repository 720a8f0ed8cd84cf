//! Lowers params, the game's named constants. An *open* one has a list of values to try without
//! compiling again: the strategy picks one as play begins, and it is then kept as state.

use std::sync::Arc;

use super::context::Lowering;
use super::typed::{Outcome, Ratio, Typed};
use crate::compile::program::{Choose, Instr, StateKind, Term};
use crate::compile::range::Range;
use crate::language::origin::Origin;
use crate::model::game::ids::{ChoiceId, MemberId, ParamId};
use crate::model::game::plan::OpenParam;

/// Its values as whole numbers. None if any is a fraction.
fn wholes(open: &OpenParam) -> Option<Arc<[i32]>> {
    open.values.iter().map(|value| value.whole()).collect()
}

fn indices(open: &OpenParam) -> Range {
    Range::new(0, open.values.len() as i32 - 1)
}

/// The param's state, and its range: that of the values, or of their indices if any is a fraction.
fn state_of(open: &OpenParam) -> (StateKind, Range) {
    let span = |all: Arc<[i32]>| all.iter().copied().map(Range::exactly).reduce(Range::union);
    (StateKind::Param(open.param), wholes(open).and_then(span).unwrap_or(indices(open)))
}

impl Lowering<'_> {
    /// Declares each one's state and its variable together, since the two must share an index.
    pub(super) fn with_open_params(mut self) -> Self {
        for (kind, range) in self.plan_rows.open_params.iter().map(state_of) {
            self.state.insert(kind, range);
            self.variables.add(Term::ZERO, range);
        }
        self
    }

    pub(super) fn start_open_params(&mut self) {
        for (index, open) in self.plan_rows.open_params.iter().enumerate() {
            let to = self.builder.fresh(indices(open));
            self.builder.push(Instr::Choose(Box::new(Choose {
                is_in_limbs: false,
                to,
                // An open param is picked like a choice, and is numbered after the real ones.
                choice: ChoiceId(self.game.choices.len() + index),
                member: MemberId(0),
                observed: Vec::new(),
                allowed: Vec::new(),
                active: Term::ONE,
                is_morning: false,
            })));
            let picked = Term::Reg(to);
            let kept = wholes(open).map_or(picked, |all| self.builder.look_up(picked, &all));
            self.write(self.variable(StateKind::Param(open.param)), kept);
        }
    }

    pub(super) fn is_open(&self, param: ParamId) -> bool {
        self.state.contains_key(&StateKind::Param(param))
    }

    pub(super) fn param(&mut self, param: ParamId, at: &Origin) -> Outcome {
        let fraction = |ratio| Typed::Fraction(ratio, at.clone());
        let Some(open) = self.plan_rows.open_params.iter().find(|it| it.param == param) else {
            let value = &self.game.params[param.0].value;
            let whole = value.whole().map(|whole| Typed::Number(Term::Const(whole)));
            return whole.unwrap_or_else(|| fraction(Ratio::Known(value.clone())));
        };
        let kept = self.read(self.variable(StateKind::Param(param)));
        match wholes(open) {
            Some(_) => Typed::Number(kept),
            None => fraction(Ratio::Listed(kept, open.values.as_slice().into())),
        }
    }
}
