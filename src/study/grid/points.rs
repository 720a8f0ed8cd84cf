//! Reads `--vary` flags into a grid, with an axis for each flag, and plays its points on the same
//! dice.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::printable::round_amounts;
use crate::analysis::results::Results;
use crate::answer::names::{setting_label, setting_named};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::{Error, MOST_SHOWN, Result, Warning, map_all};
use crate::language::fraction::Fraction;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::parser;
use crate::language::syntax::{Form, Syntax, Word};
use crate::language::text::grouped;
use crate::language::text::listing;
use crate::model::build::idioms::with_one_unit;
use crate::model::build::intents::Subjects;
use crate::model::check::constants::constant;
use crate::model::merge::overrides::Override;
use crate::model::read::node::Node;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Wanted, each, play};

const MOST_POINTS: usize = 10_000;
/// How many values of a range are loaded ahead of play, to find their warnings.
const MOST_PREVIEWED: usize = 16;

/// One value on an axis.
#[derive(Clone, Debug)]
pub struct Setting {
    /// As it would be typed.
    pub text: Origin,
    /// None for dice and the like.
    pub number: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub path: Word,
    /// Rising, if they are numbers.
    pub settings: Vec<Setting>,
    pub is_money: bool,
    /// Typed one by one, so nothing is known of what lies between them.
    pub is_list: bool,
}

/// How a range with no step is filled.
#[derive(Clone, Copy)]
pub enum Spacing {
    /// With every value. One with too many is refused.
    Even,
    /// One with too many keeps its round amounts. `in_coins` writes them as money, even if its ends are bare.
    Printable { in_coins: bool },
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub scenario: Arc<Scenario>,
    pub axes: Vec<Axis>,
}

pub fn number_of(scenario: &Scenario, text: &Origin) -> Result<Fraction> {
    let mut budget = limits::NODES;
    constant(&scenario.game, &scenario.expression(text)?, scenario.game.params.len(), &mut budget)
}

fn override_with(path: &Word, value: &Origin) -> Override {
    Override { path: path.clone(), value: Node::of_text(value.clone()) }
}

fn too_many(at: &Origin, points: u128) -> Error {
    at.error(format!("{} points are past the limit of 10,000 in a sweep", grouped(points)))
        .help("take larger steps, as in `low..high:step`, or a narrower range")
}

impl Axis {
    fn read(scenario: &Scenario, flag: &str) -> Result<Self> {
        let Override { path, value } = Override::from_flag("--vary", flag)?;
        Axis::new(scenario, path, &value.at, Spacing::Even)
    }

    pub fn new(scenario: &Scenario, path: Word, values: &Origin, spacing: Spacing) -> Result<Self> {
        let (parts, is_list) = (parts_of(scenario, values)?, !values.text().contains(".."));
        scenario.with(&[override_with(&path, &parts[0])])?;
        let currency = &scenario.game.currency;
        let in_coins = matches!(spacing, Spacing::Printable { in_coins: true });
        let is_money = (in_coins || currency.is_named_in(values.text()))
            && currency.coins().iter().any(|coin| coin.worth == 1);
        let mut axis = Axis { path, settings: Vec::new(), is_money, is_list };
        axis.settings = match is_list {
            true => map_all(parts, |text| listed(scenario, text))?,
            false => axis.range(scenario, values, &parts, spacing)?,
        };
        if axis.is_numeric() {
            axis.settings
                .sort_by(|a, b| a.number.unwrap_or(0.0).total_cmp(&b.number.unwrap_or(0.0)));
        }
        Ok(axis)
    }

    /// `parts` are the two ends, and any step.
    fn range(
        &self,
        scenario: &Scenario,
        whole: &Origin,
        parts: &[Origin],
        spacing: Spacing,
    ) -> Result<Vec<Setting>> {
        let (low, high, step) = (&parts[0], &parts[1], parts.get(2));
        let end = |text: &Origin| {
            number_of(scenario, text).map_err(|error| {
                error.note("a range takes numbers or money; list dice with commas: `2d4,3d4`")
            })
        };
        let is_percentage = low.text().contains('%') || high.text().contains('%');
        let (low, high) = (end(low)?, end(high)?);
        // With no step given, count in the last decimal place of the ends.
        let places =
            [&low, &high].map(|it| it.places().unwrap_or(0)).into_iter().max().unwrap_or(0);
        let last_place =
            Fraction::new(1, 10_i128.pow(places.max(if is_percentage { 2 } else { 0 })));
        let step = step.map_or(Ok(last_place), end)?;
        if low > high || step <= Fraction::default() {
            return Err(whole
                .error("this range is empty")
                .help("put the lower end first, and take a step above 0"));
        }
        let count = ((high.real() - low.real()) / step.real()) as u128 + 1;
        let setting = |number: Fraction| {
            let text = match number.apply(Op::Multiply, &100.into()) {
                // It may be written into a list in YAML, where a comma would need quotes.
                _ if self.is_money && matches!(spacing, Spacing::Printable { .. }) => {
                    scenario.game.currency.show(number.real()).replace(',', "")
                }
                _ if self.is_money => scenario.game.currency.show(number.real()),
                Ok(percent) if is_percentage => format!("{percent}%"),
                _ => number.to_string(),
            };
            Setting { text: Origin::loose("--vary", &text), number: Some(number.real()) }
        };
        if count > MOST_POINTS as u128 {
            let ends = low.whole().zip(high.whole()).filter(|_| parts.len() == 2 && !is_percentage);
            let (Some((low, high)), Spacing::Printable { .. }) = (ends, spacing) else {
                return Err(too_many(whole, count));
            };
            let coins = if self.is_money { scenario.game.currency.coins() } else { &[] };
            let amounts = round_amounts(coins, low.into(), high.into()).into_iter();
            return Ok(amounts.map(|amount| setting(Fraction::new(amount.into(), 1))).collect());
        }
        let numbers = std::iter::successors(Some(low), |it| it.apply(Op::Add, &step).ok());
        Ok(numbers.take_while(|it| *it <= high).map(setting).collect())
    }

    /// Whether it is a range with values between its steps.
    pub fn skips_values(&self) -> bool {
        let number = |place: usize| self.settings.get(place)?.number;
        !self.is_list
            && number(0).zip(number(1)).is_some_and(|(a, b)| b - a != 1.0 || a.fract() != 0.0)
    }

    pub fn is_whole(&self) -> bool {
        self.settings.iter().all(|setting| setting.number.is_some_and(|it| it.fract() == 0.0))
    }

    pub fn is_numeric(&self) -> bool {
        self.settings.iter().all(|setting| setting.number.is_some())
    }
}

/// The values of a list, or the ends and the step of a range, each with its unit.
fn parts_of(scenario: &Scenario, values: &Origin) -> Result<Vec<Origin>> {
    let Some((low, rest)) = values.split_once("..") else {
        let parts = split_list(values);
        parts.iter().try_for_each(|part| check_not_a_range(scenario, part))?;
        return with_one_unit(&scenario.scope(), &parts, parts.len(), &|parts| parts.join(","));
    };
    let parts = match rest.split_once(":") {
        Some((high, step)) => vec![low, high, step],
        None => vec![low, rest],
    };
    with_one_unit(&scenario.scope(), &parts, 2, &|parts| {
        format!("{}..{}", parts[0], parts[1..].join(":"))
    })
}

fn check_not_a_range(scenario: &Scenario, text: &Origin) -> Result<()> {
    if let Ok(Syntax { form: Form::Chain(low, rest), .. }) =
        parser::expression(text, &scenario.scope())
        && let (Form::Number(_), [(Op::Subtract, high @ Syntax { form: Form::Number(_), .. })]) =
            (&low.form, &rest[..])
    {
        return Err(text.error("this is a subtraction, not a range").help(format!(
            "write `{}..{}`",
            low.at.text(),
            high.at.text()
        )));
    }
    Ok(())
}

/// Splits at the commas that are outside brackets.
fn split_list(text: &Origin) -> Vec<Origin> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in text.text().char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if c == ',' && depth == 0 {
            items.push(text.slice(std::mem::replace(&mut start, at + 1)..at).trimmed());
        }
    }
    items.push(text.slice(start..text.text().len()).trimmed());
    items
}

fn listed(scenario: &Scenario, text: Origin) -> Result<Setting> {
    let digits = text.text().bytes().take_while(u8::is_ascii_digit).count();
    if digits == 3 && text.text().starts_with('0') {
        return Err(text
            .error("in a list, every comma starts a new value")
            .help("write a thousand as `1000` or `1_000`"));
    }
    scenario.expression(&text)?;
    Ok(Setting { number: number_of(scenario, &text).ok().map(|it| it.real()), text })
}

impl Grid {
    pub fn new(scenario: Arc<Scenario>, flags: &[String]) -> Result<Self> {
        let axes = map_all(flags, |flag| Axis::read(&scenario, flag))?;
        let mut points = 1;
        for (index, axis) in axes.iter().enumerate() {
            if axes[..index].iter().any(|earlier| earlier.path.folded == axis.path.folded) {
                return Err(axis
                    .path
                    .complaint("is varied twice")
                    .help("give all of its values in one flag"));
            }
            points *= axis.settings.len() as u128;
            if points > MOST_POINTS as u128 {
                return Err(too_many(&axis.path.at, points));
            }
        }
        Ok(Grid { scenario, axes })
    }

    /// The warnings that the varied values cause, beyond the scenario's own.
    pub fn warnings(&self) -> Result<Vec<Warning>> {
        let mut found = Vec::new();
        let (mut points, mut stride) = (vec![0], 1);
        for axis in self.axes.iter().rev() {
            points.extend((1..axis.settings.len().min(MOST_PREVIEWED)).map(|place| place * stride));
            stride *= axis.settings.len();
        }
        for point in points {
            found.extend(self.scenario_at(point)?.warnings);
        }
        let mut seen: FxHashSet<_> = self.scenario.warnings.iter().map(Warning::subject).collect();
        found.retain(|warning| seen.insert(warning.subject()));
        found.truncate(MOST_SHOWN);
        Ok(found)
    }

    pub fn points(&self) -> std::ops::Range<usize> {
        0..self.axes.iter().map(|axis| axis.settings.len()).product()
    }

    /// A point's place on each axis. The last axis moves fastest.
    pub fn places(&self, mut point: usize) -> Vec<usize> {
        let mut places = vec![0; self.axes.len()];
        for (place, axis) in places.iter_mut().zip(&self.axes).rev() {
            (*place, point) = (point % axis.settings.len(), point / axis.settings.len());
        }
        places
    }

    pub fn settings(&self, point: usize) -> impl Iterator<Item = (&Axis, &Setting)> {
        self.axes.iter().zip(self.places(point)).map(|(axis, place)| (axis, &axis.settings[place]))
    }

    pub fn describe(&self, point: usize) -> String {
        let settings = self.settings(point);
        listing(&Vec::from_iter(
            settings.map(|(axis, it)| format!("{} is {}", self.name_of(axis), it.text.text())),
        ))
    }

    pub fn name_of(&self, axis: &Axis) -> String {
        setting_named(&self.scenario.game, axis.path.written())
    }

    pub fn label_of(&self, axis: &Axis) -> String {
        setting_label(&self.scenario.game, axis.path.written())
    }

    pub fn scenario_at(&self, point: usize) -> Result<Scenario> {
        let set =
            self.settings(point).map(|(axis, setting)| override_with(&axis.path, &setting.text));
        let set: Vec<Override> = set.collect();
        self.scenario.with(&set).map_err(|error| error.note(self.context(point)))
    }

    fn context(&self, point: usize) -> String {
        format!("this is where {}", self.describe(point))
    }

    /// Plays `points`, and keeps only what `digest` makes of each.
    pub fn play<T: Send>(
        &self,
        points: &[usize],
        runs: u64,
        progress: &dyn Progress,
        wanted: impl Fn(Arc<Scenario>) -> Result<Wanted> + Sync,
        digest: impl Fn(usize, Results) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        // A plan that a value does not touch is the same program at each point, and is played once
        // for all the points that are played together.
        let together = (128 / self.scenario.plans.len())
            .clamp(1, points.len().div_ceil(rayon::current_num_threads()).max(1));
        progress.expect(runs.saturating_mul((points.len() * self.scenario.plans.len()) as u64));
        let play_some = |points: &[usize]| {
            let at = |&point: &usize| {
                let (scenario, context) = (Arc::new(self.scenario_at(point)?), self.context(point));
                let wanted = wanted(scenario).map_err(|error| error.note(&context))?;
                Ok(Wanted { context: Some(context), ..wanted })
            };
            let all: Vec<Wanted> = points.iter().map(at).collect::<Result<_>>()?;
            let played = points.iter().zip(play(all, &[], runs, progress)?);
            played.map(|(&point, results)| digest(point, results)).collect::<Result<Vec<T>>>()
        };
        let mut digests = Vec::new();
        for round in points.chunks(together * 4 * rayon::current_num_threads()) {
            digests.extend(each(round.chunks(together), play_some)?.into_iter().flatten());
        }
        Ok(digests)
    }
}
