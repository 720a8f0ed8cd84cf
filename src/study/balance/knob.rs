//! One thing that may change: the values that it may take, and how unwelcome each change is.

use std::ops::RangeInclusive;

use crate::answer::words::to_places;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::language::text::fold;
use crate::model::game::ids::Offer;
use crate::model::merge::overrides::Override;
use crate::model::prices::{prices, written};
use crate::model::read::node::Node;
use crate::model::scenario::Scenario;
use crate::study::grid::{Axis, Setting, Spacing, number_of, roughness};

const MOST_KNOBS: usize = 200;
/// With no values given, a knob goes from 0 to this many times today's.
const USUAL_REACH: f64 = 4.0;
/// What it costs to cross the whole range, beside a change's size as a share of the larger amount.
const SPAN_COST: f64 = 0.3;
/// So that 25gp is preferred to 23gp 7sp, and 30gp to neither.
const ROUGHNESS_COST: f64 = 0.02;

/// For each knob, the place of its value among its settings.
pub type List = Vec<usize>;

#[derive(Debug)]
pub struct Knob {
    pub path: Word,
    /// Today's is always among them.
    pub settings: Vec<Setting>,
    pub today: usize,
    /// Where each setting lies, rising: today's at 0, and the ends 1 apart.
    pub positions: Vec<f64>,
    /// The option whose field it is.
    pub offer: Option<Offer>,
    pub is_price: bool,
    /// The number at each position is `today + span * position`. None for dice and the like.
    scale: Option<[f64; 2]>,
    roughness: Vec<f64>,
}

/// The knobs that `--vary` flags name, or else every price. `party` is one of the scenario's.
pub fn knobs(scenario: &Scenario, party: &Scenario, flags: &[String]) -> Result<Vec<Knob>> {
    let priced = prices(party);
    let is_a_partys =
        |path: &Word| scenario.parties.len() > 1 && scenario.is_set_by_party(&path.folded);
    let mut knobs: Vec<Knob> = Vec::new();
    for flag in flags {
        let whole = Origin::loose("--vary", flag);
        let (path, values) =
            whole.split_once("=").map_or((whole.trimmed(), None), |(path, it)| (path, Some(it)));
        let (path, before) = (Word::new(path), knobs.len());
        let paths = party.paths_of(&path)?;
        let is_priced = |own: &Word| priced.iter().any(|it| it.folded == own.folded);
        let is_price = paths.iter().any(is_priced);
        let in_coins = paths.iter().any(|it| names_a_coin(party, &today_of(party, it)));
        for own in &paths {
            if is_a_partys(own) {
                return Err(own
                    .complaint("is set by a party, so one list cannot give it a value for all")
                    .help("add `--party` and a name to balance one party alone, or vary something else"));
            }
            // An option with no price, such as doing nothing, is given one only by name. One that
            // costs 0 has no range to try unless values are given.
            let today = written(party, own);
            if path.folded.contains('*')
                && today.is_none_or(|it| values.is_none() && is_zero(party, &it))
            {
                continue;
            }
            knobs.push(Knob { is_price, ..Knob::new(party, own, values.clone(), in_coins)? });
        }
        // A later flag beats an earlier one, so that one option can be given its own values.
        let later = knobs.split_off(before);
        values.iter().try_for_each(|values| check_units(party, values, &later))?;
        knobs.retain(|old| later.iter().all(|new| new.path.folded != old.path.folded));
        knobs.extend(later);
    }
    if flags.is_empty() {
        let shared = priced.iter().filter(|path| !is_a_partys(path));
        knobs = map_all(shared, |path| {
            let in_coins = names_a_coin(party, &today_of(party, path));
            Ok(Knob { is_price: true, ..Knob::new(party, path, None, in_coins)? })
        })?;
    }
    knobs.retain(|knob| knob.settings.len() > 1);
    match knobs.len() {
        0 if flags.is_empty() => Err(Error::new("there are no prices to change").help(
            "no option or param holds an amount of money, so say what may change, as in `--vary bed.*.price=0..20`",
        )),
        0 => Err(Error::new("nothing that is varied has any value but today's")
            .help("give it more, as in `--vary bed.*.price=0..20`")),
        count if count > MOST_KNOBS => {
            Err(Error::new(format!("{count} prices are past the limit of {MOST_KNOBS} in one list"))
                .help("name those that may change with `--vary`"))
        }
        _ => Ok(knobs),
    }
}

/// A bare number counts the smallest coin, and 1 is 100%. Refuses one that was plainly meant otherwise.
fn check_units(scenario: &Scenario, values: &Origin, knobs: &[Knob]) -> Result<()> {
    let (currency, text) = (&scenario.game.currency, values.text());
    let unit_of = |knob: &Knob| {
        let today = knob.text(knob.today);
        let coin = currency.named_in(today).find(|coin| coin.worth > 1);
        let highest = knob.settings[knob.last()].number?;
        match coin {
            Some(coin) if knob.today == knob.last() && knob.positions[knob.last() - 1] < -0.5 => {
                Some(coin.label("5"))
            }
            _ => (today.contains('%')
                && highest > 1.0_f64.max(8.0 * knob.settings[knob.today].number?))
            .then(|| "5%".into()),
        }
    };
    let units: Option<Vec<String>> =
        knobs.iter().filter(|knob| knob.last() > 0).map(unit_of).collect();
    match units.unwrap_or_default().first() {
        Some(example) if !currency.is_named_in(text) && !text.contains('%') => Err(values
            .error("these numbers have no unit, and are far from today's value")
            .help(format!("give each its unit, as in `{example}`"))),
        _ => Ok(()),
    }
}

fn today_of(scenario: &Scenario, path: &Word) -> String {
    written(scenario, path).unwrap_or("0".into())
}

fn is_zero(scenario: &Scenario, text: &str) -> bool {
    number_of(scenario, &Origin::loose("--vary", text)).is_ok_and(|it| it.real() == 0.0)
}

fn names_a_coin(scenario: &Scenario, text: &str) -> bool {
    scenario.game.currency.is_named_in(text)
}

/// From 0 to a few times today's, in today's units.
fn usual_values(scenario: &Scenario, path: &Word, today: &Setting) -> Result<Origin> {
    let (text, number) = (today.text.text(), today.number.filter(|&it| it != 0.0));
    let far = USUAL_REACH
        * number.ok_or_else(|| {
            let values = if today.number.is_some() { "0..20" } else { "1d4,1d6,2d4" };
            path.complaint(format!("is {text} today, which gives no range to try"))
                .help(format!("give its values, as in `--vary \"{}={values}\"`", path.written()))
        })?;
    let write = |number: f64| match () {
        () if text.contains('%') => format!("{}%", to_places(100.0 * number, 4)),
        () if names_a_coin(scenario, text) => scenario.game.currency.show(number),
        () => to_places(number, 6),
    };
    let far = if text.contains('%') && far <= USUAL_REACH { far.min(1.0) } else { far };
    let is_whole = text.contains('%') || number.is_some_and(|it| it.fract() == 0.0);
    // About a hundredth of today's, so that 1.5 may become 1.75.
    let step =
        (0..6).map(|places| 1.0 / f64::from(10_i32.pow(places))).find(|it| 200.0 * it <= far.abs());
    let step = step.filter(|_| !is_whole).map_or(String::new(), |step| format!(":{}", write(step)));
    let range = format!("{}..{}{step}", write(far.min(0.0)), write(far.max(0.0)));
    Ok(path.at.reworded(&range.replace(',', "")))
}

impl Knob {
    fn new(party: &Scenario, path: &Word, values: Option<Origin>, in_coins: bool) -> Result<Self> {
        let text = Origin::loose("--vary", &today_of(party, path));
        let now = Setting { number: number_of(party, &text).ok().map(|it| it.real()), text };
        party.with(&[Override { path: path.clone(), value: Node::of_text(now.text.clone()) }])?;
        let values = values.map_or_else(|| usual_values(party, path, &now), Ok)?;
        let axis = Axis::new(party, path.clone(), &values, Spacing::Printable { in_coins })?;
        let is_numeric = axis.is_numeric() && now.number.is_some();
        let is_today = |it: &Setting| match is_numeric {
            true => it.number == now.number,
            false => fold(it.text.text()) == fold(now.text.text()),
        };
        let mut settings = axis.settings;
        settings.dedup_by(|a, b| a.number.is_some() && a.number == b.number);
        let today = settings.iter().position(is_today).unwrap_or_else(|| {
            let place = settings.partition_point(|it| is_numeric && it.number < now.number);
            settings.insert(place, now.clone());
            place
        });
        settings[today] = now;
        let number = |(place, it): (usize, &Setting)| {
            it.number.filter(|_| is_numeric).unwrap_or(place as f64)
        };
        let numbers: Vec<f64> = settings.iter().enumerate().map(number).collect();
        let (zero, span) = (numbers[today], numbers[numbers.len() - 1] - numbers[0]);
        let coins = if axis.is_money { party.game.currency.coins() } else { &[] };
        let option = path.at.text().rfind('.').map(|dot| path.at.slice(0..dot));
        Ok(Knob {
            path: path.clone(),
            positions: numbers.iter().map(|it| (it - zero) / span).collect(),
            offer: option.and_then(|it| party.read_offer(&it).ok()),
            is_price: false,
            scale: is_numeric.then_some([zero, span]),
            roughness: numbers
                .iter()
                .map(|&it| if is_numeric { roughness(coins, it) } else { 1.0 })
                .collect(),
            settings,
            today,
        })
    }

    pub fn text(&self, place: usize) -> &str {
        self.settings[place].text.text()
    }

    pub fn last(&self) -> usize {
        self.settings.len() - 1
    }

    pub fn is_numeric(&self) -> bool {
        self.scale.is_some()
    }

    pub fn set_to(&self, place: usize) -> Override {
        Override {
            path: self.path.clone(),
            value: Node::of_text(self.settings[place].text.clone()),
        }
    }

    pub fn clamped(&self, position: f64) -> f64 {
        position.clamp(self.positions[0], self.positions[self.last()])
    }

    /// The place nearest to a position.
    pub fn place_at(&self, position: f64) -> usize {
        let above = self.positions.partition_point(|&it| it < position).clamp(1, self.last());
        above - usize::from(position - self.positions[above - 1] < self.positions[above] - position)
    }

    /// The place nearest to so many times the number at `place`. If that is `place`, it is the next
    /// one in that direction.
    pub fn place_times(&self, place: usize, times: f64) -> usize {
        let size =
            self.scale.map_or(0.0, |[zero, span]| (zero / span + self.positions[place]).abs());
        match self.place_at(self.positions[place] + (times - 1.0) * size) {
            same if same == place && times < 1.0 => place.saturating_sub(1),
            same if same == place => (place + 1).min(self.last()),
            other => other,
        }
    }

    /// How large a change to this position is: about 1 to make it free, and 0.5 to double it.
    pub fn distance(&self, position: f64) -> f64 {
        let share = self.scale.map_or(0.0, |[zero, span]| {
            (span * position).abs() / zero.abs().max((zero + span * position).abs()).max(1e-9)
        });
        share + SPAN_COST * position.abs()
    }

    /// Its distance, and more for an amount that a book would not print.
    pub fn cost(&self, place: usize) -> f64 {
        if place == self.today {
            return 0.0;
        }
        self.distance(self.positions[place]) + ROUGHNESS_COST * self.roughness[place].sqrt()
    }

    /// The roundest amount among some places, and of those the nearest to today's.
    pub fn roundest(&self, places: RangeInclusive<usize>) -> Option<usize> {
        let rank = |place: usize| (self.roughness[place], self.positions[place].abs());
        places.reduce(|best, place| if rank(place) < rank(best) { place } else { best })
    }

    /// A few places to try, for a value that should lie near `position`.
    pub fn places_near(&self, position: f64) -> Vec<usize> {
        const STRETCHES: [f64; 11] = [0.0, 0.25, 0.5, 0.7, 0.85, 0.95, 1.05, 1.15, 1.3, 1.6, 2.0];
        let own = self.place_at(position);
        let mut places = Vec::from_iter(own.saturating_sub(2)..=(own + 2).min(self.last()));
        for ends in STRETCHES.array_windows::<2>() {
            let [a, b] = ends.map(|share| self.place_at(share * position));
            places.extend(self.roundest(a.min(b)..=a.max(b)).filter(|it| !places.contains(it)));
        }
        places
    }
}
