//! Builds the graph of every roll and pick, a day at a time, depth first. Paths that reach the same
//! instruction with equal live registers (the same *position*) share a node.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::{Day, Fork, Node, Subgraph};
use super::linear::{Action, LinearStage};
use super::running_totals::coefficients_by_state;
use crate::compile::program::{Choose, FINISHED, Instr, Program, Site, StateKind, stage_at};
use crate::engine::exact::limits::{TooLarge, most_varied};
use crate::engine::exact::odds::{Odds, RollKey};
use crate::engine::single::{calculate, read};
use crate::language::arithmetic::checked;
use crate::language::halt;
use crate::language::stack::with_big_stack;
use crate::model::game::campaign::When;
use crate::model::game::ids::{Offer, OptionId};

/// The limit on the memory for one day's index of positions.
const MOST_BYTES_IN_A_DAY: usize = 200 << 20;
const BYTES_BESIDE_A_KEY: usize = 64;
/// The graph's memory is counted in edges. One result of a roll, or one gain, counts as this many.
const EDGES_PER_ROLL_RESULT: usize = 16;
const EDGES_PER_GAIN: usize = 2;
/// The recursion makes sure that it has enough stack once in this many levels.
const LEVELS_PER_STACK: usize = 1_024;

enum Limit {
    Roll(Site),
    GraphFull,
}

pub type DayStarts = IndexSet<Box<[i32]>, FxBuildHasher>;

pub struct GraphBuilder<'a> {
    pub subgraph: Subgraph,
    /// The subgraph's memory, measured in edges. It includes the tables of odds and the gains.
    pub edges: usize,
    program: &'a Program,
    /// For each choice, the options that a strategy is offered.
    menu: &'a [Vec<Offer>],
    stages: Rc<[LinearStage<'a>; 3]>,
    /// For each part of the state that is a running total, its coefficient in each reading.
    totals: Vec<Option<Vec<f64>>>,
    readings: Vec<LinearStage<'a>>,
    odds: FxHashMap<RollKey, (u32, Rc<Odds>)>,
    registers: Vec<i32>,
    when: When,
    today: Day,
    tomorrow: DayStarts,
    /// Today's nodes, keyed by the live registers' values and then the program counter.
    known: FxHashMap<Box<[i32]>, u32>,
    key: Vec<i32>,
    bytes: usize,
    most_edges: usize,
}

impl<'a> GraphBuilder<'a> {
    pub fn new(program: &'a Program, menu: &'a [Vec<Offer>]) -> Self {
        let code = &program.code;
        GraphBuilder {
            subgraph: Subgraph::default(),
            edges: 0,
            program,
            menu,
            stages: Rc::new(code.transitions().map(LinearStage::of)),
            totals: coefficients_by_state(program),
            readings: code.readings.iter().map(LinearStage::of).collect(),
            odds: FxHashMap::default(),
            registers: vec![0; program.ranges.len()],
            when: When::START,
            today: Day::default(),
            tomorrow: DayStarts::default(),
            known: FxHashMap::default(),
            key: Vec::new(),
            bytes: 0,
            most_edges: 0,
        }
    }

    /// Forgets the days built so far.
    pub fn start_subgraph(&mut self) {
        (self.subgraph, self.edges) = (Subgraph::default(), 0);
        self.odds.clear();
    }

    /// Adds a day's graph, and gives the states that the next can start in, unless a limit is hit.
    pub fn add_day(
        &mut self,
        when: When,
        starts: &DayStarts,
        most_edges: usize,
    ) -> Result<DayStarts, TooLarge> {
        (self.when, self.most_edges) = (when, most_edges);
        let stages = Rc::clone(&self.stages);
        self.build_day(stage_at(when, stages.each_ref()), starts).map_err(|limit| match limit {
            Limit::Roll(site) => TooLarge::Roll(site),
            Limit::GraphFull => TooLarge::States { when, varying: self.varying(starts) },
        })?;
        Ok(std::mem::take(&mut self.tomorrow))
    }

    /// If the day just added ends in the states that it starts in, its graph is reused for every day
    /// before the cycle's last. Its `DayEnd` nodes are renumbered to index `starts`, whose order may
    /// differ from `tomorrow`'s. Returns how many days the graph covers.
    pub fn repeat_if_steady(&mut self, starts: &DayStarts, tomorrow: &DayStarts) -> u32 {
        let times = self.program.code.horizon - self.when.day;
        if self.when.day == 0 || times < 2 || starts != tomorrow {
            return 1;
        }
        let today = self.subgraph.days.last_mut().expect("a day was just added");
        for node in &mut today.nodes {
            if let Node::DayEnd { start_state, .. } = node {
                let place =
                    start_state.and_then(|old| starts.get_index_of(&tomorrow[old as usize]));
                *start_state = place.map(|place| place as u32);
            }
        }
        today.times = times;
        times
    }

    fn build_day(&mut self, stage: &LinearStage, starts: &DayStarts) -> Result<(), Limit> {
        self.known.clear();
        self.bytes = 0;
        for start_state in starts {
            self.set_state(start_state);
            let node = if self.when.day > 0 && start_state[FINISHED] != 0 {
                // A finished state passes through unchanged, to wait for the next cycle.
                let end = self.end_day(start_state.to_vec());
                self.add_node(end)
            } else {
                self.node_at(stage, 0, 0)?
            };
            self.today.starts.push(node);
        }
        let mut today = Day { times: 1, ..std::mem::take(&mut self.today) };
        today.nodes.shrink_to_fit();
        today.edges.shrink_to_fit();
        today.gains.shrink_to_fit();
        self.subgraph.days.push(today);
        Ok(())
    }

    fn set_state(&mut self, values: &[i32]) {
        for (state, &value) in self.program.code.state.iter().zip(values) {
            self.registers[state.reg.index()] = value;
        }
    }

    fn add_node(&mut self, node: Node) -> u32 {
        if self.today.nodes.len().is_multiple_of(1 << 14) {
            halt::if_asked();
        }
        self.today.nodes.push(node);
        self.today.nodes.len() as u32 - 1
    }

    /// The node that play reaches from action `from`, with the registers as they stand.
    fn node_at(&mut self, stage: &LinearStage, from: usize, depth: usize) -> Result<u32, Limit> {
        self.edges += 1;
        let Some(pc) = advance(stage, from, &mut self.registers) else {
            return Ok(self.add_node(Node::Failure));
        };
        self.key.clear();
        self.key.extend(stage.live[pc].iter().map(|reg| self.registers[reg.index()]));
        self.key.push(pc as i32);
        if let Some(&known) = self.known.get(&self.key[..]) {
            return Ok(known);
        }
        let key: Box<[i32]> = self.key[..].into();
        self.bytes += size_of_val(&*key) + BYTES_BESIDE_A_KEY;
        if self.bytes > MOST_BYTES_IN_A_DAY || self.edges > self.most_edges {
            return Err(Limit::GraphFull);
        }
        let node = match stage.actions[pc] {
            Action::Do(instr) if (depth + 1).is_multiple_of(LEVELS_PER_STACK) => {
                with_big_stack(|| self.expand(stage, pc, instr, &key, depth))?
            }
            Action::Do(instr) => self.expand(stage, pc, instr, &key, depth)?,
            Action::End(results) => {
                self.end_day(results.iter().map(|&term| read(&self.registers, term)).collect())
            }
            Action::Move(_) | Action::JumpIfZero(..) => {
                unreachable!("`advance` does not stop there")
            }
        };
        let node = self.add_node(node);
        self.known.insert(key, node);
        Ok(node)
    }

    /// The node for the roll or pick at `pc`, after building all that it leads to. `key` has the
    /// live registers' values, which are restored before each edge is followed.
    fn expand(
        &mut self,
        stage: &LinearStage,
        pc: usize,
        instr: &Instr,
        key: &[i32],
        depth: usize,
    ) -> Result<Node, Limit> {
        let (targets, mut edges) = (instr.sets(), Vec::new());
        let mut follow = |this: &mut Self, results: &[i64]| {
            for (reg, &value) in stage.live[pc].iter().zip(key) {
                this.registers[reg.index()] = value;
            }
            let mut fits = true;
            for (to, &result) in targets.iter().zip(results) {
                fits &= checked(result).map(|value| this.registers[to.index()] = value).is_ok();
            }
            edges.push(match fits {
                true => this.node_at(stage, pc + 1, depth + 1)?,
                false => this.add_node(Node::Failure),
            });
            Ok(())
        };
        // Following an edge adds deeper nodes' edges, so this node's are appended only afterwards.
        let node = if let Instr::Choose(choose) = instr {
            let fork = self.fork_at(choose);
            fork.edges().try_for_each(|option| follow(self, &[option.0 as i64]))?;
            let fork = self.subgraph.forks.insert_full(fork).0 as u32;
            Node::Pick { fork, first_edge: self.today.edges.len() as u32 }
        } else {
            let (chances, odds) = self.odds_of(instr)?;
            odds.iter().try_for_each(|(results, _)| follow(self, results))?;
            Node::Roll { chances, first_edge: self.today.edges.len() as u32 }
        };
        self.today.edges.extend(edges);
        Ok(node)
    }

    fn fork_at(&self, choose: &Choose) -> Fork {
        let allowed = &choose.allowed;
        let holds = |&term: &_| read(&self.registers, term) != 0;
        let on_menu = self.menu[choose.choice.0].iter().map(|offer| offer.option);
        let first_allowed = OptionId(allowed.iter().position(holds).unwrap_or(0));
        Fork {
            member: choose.member,
            choice: choose.choice,
            allowed: on_menu.filter(|option| allowed.get(option.0).is_none_or(holds)).collect(),
            fallback: (!allowed.is_empty()).then_some(first_allowed),
        }
    }

    fn odds_of(&mut self, instr: &Instr) -> Result<(u32, Rc<Odds>), Limit> {
        let (key, site) = RollKey::of(instr, &self.registers);
        if let Some(known) = self.odds.get(&key) {
            return Ok(known.clone());
        }
        let odds = key.odds(instr).ok_or_else(|| Limit::Roll(self.program.site(site).clone()))?;
        self.edges += EDGES_PER_ROLL_RESULT * odds.len();
        let known = (self.subgraph.chances.len() as u32, Rc::new(odds));
        self.subgraph.chances.push(known.1.iter().map(|(_, chance)| *chance).collect());
        self.odds.insert(key, known.clone());
        Ok(known)
    }

    /// Zeroes the running totals, and records what they add to each reported number as the day's
    /// *gains*. If play is over, the numbers read from the rest of the state are added too.
    fn end_day(&mut self, mut state: Vec<i32>) -> Node {
        let mut gains = vec![0.0; self.readings.len()];
        self.edges += EDGES_PER_GAIN * gains.len();
        for (value, weights) in state.iter_mut().zip(&self.totals) {
            if let Some(weights) = weights {
                let total = f64::from(std::mem::take(value));
                gains.iter_mut().zip(weights).for_each(|(gain, weight)| *gain += weight * total);
            }
        }
        let start_state = if self.program.code.after(self.when, &state).is_some() {
            Some(self.tomorrow.insert_full(state.into()).0 as u32)
        } else {
            self.set_state(&state);
            for (gain, reading) in gains.iter_mut().zip(&self.readings) {
                let end = advance(reading, 0, &mut self.registers).map(|end| &reading.actions[end]);
                let Some(Action::End(results)) = end else { return Node::Failure };
                *gain += f64::from(read(&self.registers, results[0]));
            }
            None
        };
        let first_gain = self.today.gains.len() as u32;
        self.today.gains.extend(gains);
        Node::DayEnd { first_gain, start_state }
    }

    fn varying(&self, starts: &DayStarts) -> Vec<(StateKind, usize)> {
        let states = || starts.iter().chain(&self.tomorrow);
        let count = |index: usize| {
            states().filter_map(|state| state.get(index)).collect::<BTreeSet<_>>().len()
        };
        most_varied(self.program, (0..self.program.code.state.len()).map(count).collect())
    }
}

/// Runs up to the next roll, pick or end, and gives its index. None if the rules fail.
fn advance(stage: &LinearStage, mut pc: usize, registers: &mut [i32]) -> Option<usize> {
    let mut moved = Vec::new();
    loop {
        match &stage.actions[pc] {
            Action::Do(Instr::Roll(_) | Instr::Pool(_) | Instr::Choose(_)) | Action::End(_) => {
                return Some(pc);
            }
            Action::Do(instr) => calculate(instr, registers).ok()?,
            Action::Move(moves) => {
                moved.extend(moves.iter().map(|(to, from)| (to, read(registers, *from))));
                moved.drain(..).for_each(|(to, value)| registers[to.index()] = value);
            }
            Action::JumpIfZero(term, target) if read(registers, *term) == 0 => {
                pc = *target;
                continue;
            }
            Action::JumpIfZero(..) => {}
        }
        pc += 1;
    }
}
