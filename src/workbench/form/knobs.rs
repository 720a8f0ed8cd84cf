//! Picks the control for each setting and, for a slider, the values at which it stops.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::answer::chart::{money_step, round_step};
use crate::answer::words::to_places;
use crate::language::money::is_coin_char;
use crate::language::origin::Origin;
use crate::language::text::fold;
use crate::model::merge::draft::Draft;
use crate::model::parties::Party;
use crate::model::read::document::Document;
use crate::model::read::node::Node;
use crate::model::scenario::Scenario;
use crate::model::settings::{Setting, SettingKind, draft_of, settings};
use crate::study::grid::number_of;

/// A longer list of options has plain boxes, which are far quicker to send and to draw.
const MOST_WITH_SLIDERS: usize = 40;

#[derive(Default, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Control {
    Slider,
    Switch,
    Menu,
    /// For dice and formulas.
    #[default]
    Text,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Scale {
    control: Control,
    stops: Vec<String>,
    /// A param's plausible values, in words.
    range: Option<String>,
    /// The low end, the high end and the step that a sweep of it starts from.
    sweep: Option<[String; 3]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Knob {
    #[serde(flatten)]
    setting: Setting,
    /// Its value in the saved file, if it is there.
    saved: Option<String>,
    /// Whether the scenario's question is about it.
    is_featured: bool,
    #[serde(flatten)]
    scale: Scale,
}

pub fn knobs(
    document: &Document,
    saved: &Document,
    valid: Option<&Scenario>,
    party: Option<&Party>,
) -> Vec<Knob> {
    let mut saved: FxHashMap<String, String> =
        settings(saved).into_iter().map(|setting| (setting.path, setting.value)).collect();
    let (mut all, draft) = (settings(document), draft_of(document));
    let featured = featured(document, &draft, &all, valid);
    // A field that only names a param is that param's knob.
    all.retain(|it| it.kind != SettingKind::Field || !draft.params.contains_key(&fold(&it.value)));
    let knob = |mut setting: Setting| {
        if let Some(party) = party.filter(|party| party.sets(&fold(&setting.path))) {
            let own = format!("For the party {} alone. {}", party.name.written(), setting.doc);
            setting.doc = own.trim_end().into();
        }
        let saved = saved.remove(&setting.path);
        let is_featured = featured.contains(&fold(&setting.path));
        let is_one_of_many = setting
            .offer
            .is_some_and(|it| draft.choices[it.choice.0].body.len() > MOST_WITH_SLIDERS);
        let valid = valid.filter(|_| is_featured || !is_one_of_many);
        Knob { scale: scale(&setting, saved.as_deref(), valid), saved, is_featured, setting }
    };
    all.into_iter().map(knob).collect()
}

/// The paths, in lower case, of the scenario's own params, and of the prices of the options
/// that its plans pick.
fn featured(
    document: &Document,
    draft: &Draft,
    all: &[Setting],
    valid: Option<&Scenario>,
) -> FxHashSet<String> {
    let rows = document.root.pairs_under("plans").iter().flat_map(|(_, it)| it.items());
    let picks = rows
        .flat_map(Node::pairs)
        .map(|(choice, option)| format!("{}.{}.", choice.folded, fold(option.at.text())));
    let picks: FxHashSet<String> = picks.collect();
    let price = |field: &Setting| {
        let path = fold(&field.path);
        picks.get(&path[..=path.rfind('.')?])?;
        let param = all.iter().find(|it| {
            draft.params.contains_key(&fold(&field.value)) && fold(&it.path) == fold(&field.value)
        });
        let own = param.unwrap_or(field);
        valid?.game.currency.is_named_in(&own.value).then(|| fold(&own.path))
    };
    let own = all.iter().filter(|it| it.kind == SettingKind::Own).map(|it| fold(&it.path));
    all.iter().filter(|it| it.kind == SettingKind::Field).filter_map(price).chain(own).collect()
}

/// A slider is scaled to the saved value, so that it holds still while it is dragged.
fn scale(setting: &Setting, saved: Option<&str>, valid: Option<&Scenario>) -> Scale {
    let switch = ["false", "true"].map(String::from).to_vec();
    if !setting.options.is_empty() {
        return Scale {
            control: Control::Menu,
            stops: setting.options.clone(),
            ..Scale::default()
        };
    } else if switch.contains(&setting.value) {
        return Scale { control: Control::Switch, stops: switch, ..Scale::default() };
    }
    let range = match (&setting.bounds, setting.kind) {
        ([Some(low), Some(high)], SettingKind::Own | SettingKind::Param) => {
            Some(format!("{low} to {high}"))
        }
        _ => None,
    };
    let valid = valid.filter(|_| setting.kind != SettingKind::Sampling);
    Scale { range, ..valid.and_then(|it| slider(setting, saved, it)).unwrap_or_default() }
}

/// None for all but a plain number, an amount of money or a percentage.
fn literal(scenario: &Scenario, text: &str) -> Option<f64> {
    let mut words = text.split(|c| !is_coin_char(c)).filter(|word| !word.is_empty());
    let is_plain = words.all(|word| scenario.game.currency.named_in(word).next().is_some())
        && !text.contains(['+', '*', '/', '(']);
    is_plain.then(|| number_of(scenario, &Origin::loose("a knob", text)).ok())?.map(|it| it.real())
}

fn slider(setting: &Setting, saved: Option<&str>, scenario: &Scenario) -> Option<Scale> {
    let (currency, read) = (&scenario.game.currency, |text: &str| literal(scenario, text));
    let now = (read(&setting.value)?, setting.value.as_str());
    let base = saved.and_then(|text| Some((read(text)?, text))).unwrap_or(now);
    let typed = || setting.bounds.iter().flatten().map(String::as_str).chain([base.1]);
    let is_money = currency.coins().iter().any(|coin| coin.worth == 1)
        && (setting.is_money || typed().any(|text| currency.named_in(text).next().is_some()));
    let is_percentage = typed().any(|text| text.contains('%'));
    let [low, high] = setting.bounds.each_ref().map(|end| read(end.as_ref()?));
    let extent = match base.0.abs() {
        size if is_percentage && size <= 1.0 => 1.0,
        size if is_percentage => 2.0 * size,
        0.0 if is_money => {
            currency.coins().first().map_or(1.0, |coin| f64::from(coin.worth)).max(10.0)
        }
        size if size.fract() == 0.0 => (2.0 * size).max(10.0),
        size => 2.0 * size,
    };
    let low = low.unwrap_or(if base.0 < 0.0 { -extent } else { 0.0 });
    let high = high.unwrap_or(extent.max(low + 1.0));
    let is_whole = !is_percentage && [low, high, base.0].iter().all(|it| it.fract() == 0.0);
    let step = |count: f64| match (high - low) / count {
        rough if is_money => money_step(currency, rough).max(1.0),
        rough if is_whole => round_step(rough.max(1.0)),
        rough => round_step(rough),
    };
    let (fine, coarse) = (step(60.0), step(12.0));
    if !(high > low && fine > 0.0) {
        return None;
    }
    let write = |number: f64| {
        let text = match number {
            _ if is_money => currency.show(number),
            _ if is_percentage => format!("{}%", to_places(100.0 * number, 6)),
            _ => to_places(number, 6),
        };
        text.replace(',', "")
    };
    let steps =
        ((low / fine).ceil() as i64..=(high / fine).floor() as i64).map(|it| it as f64 * fine);
    let mut stops = vec![(now.0, now.1.to_owned()), (base.0, base.1.to_owned())];
    stops.extend(steps.chain([low, high]).map(|number| (number, write(number))));
    stops.sort_by(|a, b| (a.0 as f32).total_cmp(&(b.0 as f32)));
    stops.dedup_by(|a, b| (a.0 - b.0).abs() < 1e-9);
    Some(Scale {
        control: Control::Slider,
        stops: stops.into_iter().map(|(_, text)| text).collect(),
        range: None,
        sweep: Some([low, high, coarse].map(write)),
    })
}
