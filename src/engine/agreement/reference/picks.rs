//! The reference's plans: their rows, `random`, `allowed` and `taken`.

use super::{Here, Played, Player};
use crate::engine::dice::Throw;
use crate::model::game::ChoiceKind;
use crate::model::game::ids::{ChoiceId, MemberId};
use crate::model::game::plan::Selection;

impl Player<'_> {
    pub(super) fn morning(&mut self) -> Played {
        self.clamp_all()?;
        let (game, mut today) = (self.game, self.picks.clone());
        for owner in [None].into_iter().chain(game.member_ids().map(Some)) {
            let kind = if owner.is_some() { ChoiceKind::Member } else { ChoiceKind::Party };
            for (id, choice) in game.choices.iter().enumerate().filter(|(_, it)| it.kind == kind) {
                let top = Here::top("plan", &choice.name.key);
                let here = owner.map_or(top, |member| top.visiting(game, member));
                self.today = Some(today.clone());
                today[id][owner.map_or(0, |it| it.0)] = self.planned(ChoiceId(id), here)?;
            }
        }
        (self.picks, self.today) = (today, None);
        self.clamp_all()
    }

    pub(super) fn planned(&mut self, choice: ChoiceId, here: Here) -> Played<usize> {
        let allowed = self.allowed(choice, here)?;
        for row in &self.plan.rows.by_choice[choice.0] {
            let is_theirs =
                row.who.as_ref().is_none_or(|who| who.contains(&MemberId(here.member())));
            if !is_theirs || !self.allows(&row.condition, here, &[])? {
                continue;
            }
            let mut open = match &row.selection {
                Selection::Named(option) => vec![option.0],
                Selection::Random(options) => options.iter().map(|option| option.0).collect(),
            };
            open.retain(|option| allowed.contains(option));
            match open[..] {
                [] => {}
                [only] => return Ok(only),
                _ => {
                    let key = here.key.with_name("at random");
                    let face = self.throw(key, 0, Throw::First, open.len() as i32);
                    return Ok(open[face as usize - 1]);
                }
            }
        }
        Ok(allowed.first().copied().unwrap_or(0))
    }

    fn allowed(&mut self, id: ChoiceId, here: Here) -> Played<Vec<usize>> {
        let (choice, mut allowed) = (&self.game.choices[id.0], Vec::new());
        for option in 0..choice.options.len() {
            let holds = self.as_of_now(|this| {
                *this.pick(id, here) = option;
                this.allows(&choice.allowed, here, &[])
            })?;
            allowed.extend(holds.then_some(option));
        }
        Ok(allowed)
    }

    pub(super) fn taken(&mut self, choice: ChoiceId, here: Here) -> Played<i64> {
        self.as_of_now(|this| {
            let (game, own, mut count) = (this.game, *this.pick(choice, here), 0);
            for earlier in (0..here.member()).map(|it| here.visiting(game, MemberId(it))) {
                count += i64::from(!this.is_out(earlier)? && *this.pick(choice, earlier) == own);
            }
            Ok(count)
        })
    }

    /// Reads something with the picks made so far this morning, and then puts all picks back.
    fn as_of_now<T>(&mut self, read: impl FnOnce(&mut Self) -> Played<T>) -> Played<T> {
        let before = (self.picks.clone(), self.today.clone());
        if let Some(today) = self.today.take() {
            self.picks = today;
        }
        let result = read(self);
        (self.picks, self.today) = before;
        result
    }
}
