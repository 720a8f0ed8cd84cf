//! What the rules did: how often each ran, and what each gained and lost of every value.

use std::cmp::Ordering::Equal;
use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::analysis::stats::distribution::mean;
use crate::compile::program::{Event, EventKind, Phase, Program, Site, Use};
use crate::engine::lanes::Notes;
use crate::model::game::ids::{MemberId, Offer, OptionId, RuleId, ValueId};
use crate::model::game::plan::Plan;
use crate::model::game::tree::{Block, Label, LabelKind};
use crate::model::game::{Game, Routine, Unit};

/// What one plan's rules did. Every figure is an average for one trajectory.
#[derive(Clone, Debug)]
pub struct Ledger {
    pub counts: Vec<RuleCount>,
    pub flows: Vec<Flow>,
    /// For each cycle, a place in `flows` with its total rise and fall, for each that moved. They
    /// are packed, since a campaign may have millions.
    cycles: Vec<Box<[u8]>>,
    runs: u64,
    /// The flows of money again, over all members, split by option. They add up to `flows`.
    pub shares: Vec<Share>,
    /// For each choice, each of its options.
    pub picks: Vec<Vec<Uptake>>,
    /// The rolls in which a die exploded as often as it may.
    pub capped: Vec<Site>,
}

/// How often an option was taken, as shares of the days of members who were not out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uptake {
    pub picked: f64,
    pub played: f64,
    /// Picked, and then changed by a rule.
    pub overturned: f64,
}

impl Uptake {
    /// The option of a choice that the rules most often put in another's place.
    pub fn stand_in(options: &[Uptake]) -> Option<OptionId> {
        // The days on which it was played without having been picked.
        let unasked = |&index: &usize| {
            let Uptake { picked, played, overturned } = options[index];
            played - picked + overturned
        };
        (0..options.len()).max_by(|a, b| unasked(a).total_cmp(&unasked(b))).map(OptionId)
    }
}

/// How often a rule, or a labelled block or row, ran.
#[derive(Clone, Debug)]
pub struct RuleCount {
    /// None for a row of the plan.
    pub rule: Option<String>,
    pub label: Arc<Label>,
    pub times: f64,
}

/// What one rule added to a value, and took from it.
#[derive(Clone, Debug)]
pub struct Flow {
    pub rule: Arc<str>,
    pub value: ValueId,
    pub member: Option<MemberId>,
    pub gained: f64,
    pub lost: f64,
}

/// The part of a rule's flow of money that belongs to one option, or to none.
#[derive(Clone, Debug)]
pub struct Share {
    pub rule: String,
    pub value: ValueId,
    pub offer: Option<Offer>,
    pub gained: f64,
    pub lost: f64,
}

/// Every rule, in the order of play.
fn rules(game: &Game) -> impl Iterator<Item = (Phase, &Routine<Block>)> {
    let kinds = [
        (Phase::Setup as fn(RuleId) -> Phase, &game.setup),
        (Phase::Adventure, &game.adventure),
        (Phase::Rule, &game.rules),
    ];
    kinds.into_iter().flat_map(|(phase, rules)| {
        rules.iter().enumerate().map(move |(index, rule)| (phase(RuleId(index)), rule))
    })
}

impl Ledger {
    pub fn new(plan: &Plan, program: &Program, notes: &Notes, runs: u64) -> Self {
        let game = &plan.game;
        let mut times: FxHashMap<(Option<Phase>, *const Label), i128> = FxHashMap::default();
        for (event, [rises, _]) in program.events.iter().zip(&notes.flows) {
            if let EventKind::Ran(label) = &event.what {
                let rule = Some(event.phase).filter(|_| label.kind != LabelKind::PlanRow);
                *times.entry((rule, Arc::as_ptr(label))).or_default() += rises;
            }
        }
        let count = |(rule, label): (Option<(Phase, &Routine<Block>)>, &Arc<Label>)| {
            let key = (rule.map(|(phase, _)| phase), Arc::as_ptr(label));
            RuleCount {
                rule: rule.map(|(_, rule)| rule.name.text().to_owned()),
                label: label.clone(),
                times: mean(times.get(&key).copied().unwrap_or(0), runs),
            }
        };
        let in_rules = rules(game).flat_map(|rule| {
            game.labels_of(rule.1).into_iter().map(move |label| (Some(rule), label))
        });
        let in_plan = plan.rows.labels.iter().map(|label| (None, label));
        let (flows, places) = flows(game, program, notes, runs);
        let packed = |cycle| {
            let mut totals = vec![[0; 2]; flows.len()];
            for (place, [rises, falls]) in places.iter().zip(notes.in_cycle(cycle)) {
                place
                    .iter()
                    .for_each(|&it| totals[it] = [totals[it][0] + rises, totals[it][1] + falls]);
            }
            let moved = totals.into_iter().enumerate().filter(|(_, total)| *total != [0, 0]);
            postcard::to_allocvec(&Vec::from_iter(moved)).expect("they are all integers").into()
        };
        Ledger {
            cycles: (0..notes.by_cycle.len()).map(packed).collect(),
            counts: in_rules.chain(in_plan).map(count).collect(),
            flows,
            runs,
            shares: shares(game, program, notes, runs),
            picks: picks(game, program, notes),
            capped: notes.capped.iter().map(|&site| program.site(site).clone()).collect(),
        }
    }

    /// The flows of each cycle in turn. The setup counts with the first.
    pub fn cycles(&self) -> impl Iterator<Item = Vec<Flow>> {
        let flow = |(place, [gained, lost]): (usize, [i128; 2])| Flow {
            gained: mean(gained, self.runs),
            lost: mean(lost, self.runs),
            ..self.flows[place].clone()
        };
        let unpacked = |bytes| postcard::from_bytes::<Vec<_>>(bytes).expect("`new` packed them");
        self.cycles.iter().map(move |bytes| unpacked(bytes).into_iter().map(flow).collect())
    }

    /// What an option gained and lost of a money value, over all rules and members.
    pub fn of_offer(&self, offer: Offer, value: ValueId) -> [f64; 2] {
        let own = self.shares.iter().filter(|it| it.offer == Some(offer) && it.value == value);
        own.fold([0.0; 2], |[gained, lost], share| [gained + share.gained, lost + share.lost])
    }

    /// How many picks the rules overturn on a member's day, on average.
    pub fn overturned(&self) -> f64 {
        self.picks.iter().flatten().map(|it| it.overturned).sum()
    }
}

/// What each rule gained and lost of a value, over all members.
pub fn flows_of(all: &[Flow], value: ValueId) -> IndexMap<&str, [f64; 2]> {
    let mut flows: IndexMap<&str, [f64; 2]> = IndexMap::new();
    for entry in all.iter().filter(|entry| entry.value == value) {
        let total = flows.entry(&*entry.rule).or_default();
        *total = [total[0] + entry.gained, total[1] + entry.lost];
    }
    flows
}

fn picks(game: &Game, program: &Program, notes: &Notes) -> Vec<Vec<Uptake>> {
    let mut days: Vec<Vec<[f64; 3]>> =
        game.choices.iter().map(|choice| vec![[0.0; 3]; choice.options.len()]).collect();
    for (event, &[rises, _]) in program.events.iter().zip(&notes.flows) {
        if let EventKind::Day(choice, option, kind) = event.what {
            days[choice.0][option.0][kind as usize] += rises as f64;
        }
    }
    let of_choice = |options: Vec<[f64; 3]>| {
        let all = options.iter().map(|days| days[Use::Picked as usize]).sum::<f64>().max(1.0);
        let uptake = |days: [f64; 3]| {
            let [picked, played, overturned] =
                [Use::Picked, Use::Played, Use::Overturned].map(|kind| days[kind as usize] / all);
            Uptake { picked, played, overturned }
        };
        options.into_iter().map(uptake).collect()
    };
    days.into_iter().map(of_choice).collect()
}

/// Sums the changes of every assignment by rule, value and member. Also gives each event's place
/// among those flows.
fn flows(
    game: &Game,
    program: &Program,
    notes: &Notes,
    runs: u64,
) -> (Vec<Flow>, Vec<Option<usize>>) {
    let rules: IndexMap<Phase, Arc<str>> =
        rules(game).map(|(phase, it)| (phase, it.name.text().into())).collect();
    let key = |(event, moved): (&Event, &[i128; 2])| match event.what {
        EventKind::Changed(value) if *moved != [0, 0] => {
            let member = event.member.filter(|_| game.value(value).per_member);
            Some((rules.get_index_of(&event.phase)?, value, member))
        }
        _ => None,
    };
    let keys = Vec::from_iter(program.events.iter().zip(&notes.flows).map(key));
    let mut totals: IndexMap<_, [i128; 2]> = IndexMap::new();
    for (key, [rises, falls]) in
        keys.iter().zip(&notes.flows).filter_map(|(key, it)| Some(((*key)?, it)))
    {
        let total = totals.entry(key).or_default();
        *total = [total[0] + rises, total[1] + falls];
    }
    totals.sort_keys();
    let flow = |(&(rule, value, member), &[gained, lost]): (&(usize, _, _), &[i128; 2])| Flow {
        rule: rules[rule].clone(),
        value,
        member,
        gained: mean(gained, runs),
        lost: mean(lost, runs),
    };
    (
        totals.iter().map(flow).collect(),
        keys.iter().map(|key| totals.get_index_of(&(*key)?)).collect(),
    )
}

/// Sums the changes of money by rule, value and option.
fn shares(game: &Game, program: &Program, notes: &Notes, runs: u64) -> Vec<Share> {
    let rules: IndexMap<Phase, &Routine<Block>> = rules(game).collect();
    let mut totals: BTreeMap<_, [i128; 2]> = BTreeMap::new();
    for (event, [rises, falls]) in program.events.iter().zip(&notes.flows) {
        let Some(rule) = rules.get_index_of(&event.phase) else { continue };
        let mut add = |value: ValueId, offer: Option<Offer>, sign: i128| {
            let total = totals.entry((rule, value, offer)).or_default();
            *total = [total[0] + sign * rises, total[1] + sign * falls];
        };
        match event.what {
            EventKind::Changed(value) if game.value(value).unit == Unit::Money => {
                add(value, None, 1)
            }
            EventKind::ChangedFor(value, offer) => {
                add(value, Some(offer), 1);
                add(value, None, -1);
            }
            _ => {}
        }
    }
    let share = |((rule, value, offer), [gained, lost]): ((usize, _, _), [i128; 2])| Share {
        rule: rules[rule].name.text().to_owned(),
        value,
        offer,
        gained: mean(gained, runs),
        lost: mean(lost, runs),
    };
    totals.into_iter().filter(|(_, total)| *total != [0, 0]).map(share).collect()
}

/// The values worth charting: the money that moves most, and the other value that moves most,
/// preferring one that `until` reads.
pub fn chief_values(game: &Game, ledgers: &[Ledger]) -> Vec<ValueId> {
    let mut moved = vec![[0.0; 2]; game.values.len()];
    for flow in ledgers.iter().flat_map(|ledger| &ledger.flows) {
        moved[flow.value.0][0] += flow.lost;
        moved[flow.value.0][1] += flow.gained;
    }
    let watched = game.values_read(&game.until);
    let moving = || (0..game.values.len()).map(ValueId).filter(|id| moved[id.0] != [0.0; 2]);
    let is_money = |id: &ValueId| game.value(*id).unit == Unit::Money;
    let money = moving()
        .filter(is_money)
        .max_by(|a, b| moved[a.0].partial_cmp(&moved[b.0]).unwrap_or(Equal));
    let net = |id: &ValueId| (watched.contains(id), (moved[id.0][0] - moved[id.0][1]).abs());
    let other = moving()
        .filter(|id| !is_money(id))
        .max_by(|a, b| net(a).partial_cmp(&net(b)).unwrap_or(Equal));
    money.into_iter().chain(other).collect()
}
