//! The reference engine: plays one trajectory (one party, from first day to last), an instruction
//! at a time. The other engines must agree with it. A *reading* is a reported number, such as a
//! metric. A *stage* is the code of a reading, the opening, a day, or a change of cycle.

use std::ops::Range;

use super::dice::{self, DieResult, Roller};
use super::failure::Failure;
use super::history::TimePoint;
use crate::compile::key::Key;
use crate::compile::program::{
    Branch, Choose, EventId, FINISHED, Instr, Pool, Program, Reg, Repeat, Roll, SiteId, Stage,
    Term, stage_at,
};
use crate::language::arithmetic::{Fault, checked};
use crate::language::halt;
use crate::model::game::campaign::When;
use crate::model::game::ids::OptionId;
use crate::model::game::policy::{Decision, Picker};
use crate::model::game::strategy::Strategy;

/// Is told of everything that happens in a trajectory, in order.
pub trait Observer {
    /// Called only by [`play`], at the start of each day, and of each cycle after the first.
    fn begins(&mut self, _when: When) {}
    /// Called only by [`watch`].
    fn cycle_ended(&mut self) {}
    fn rolled(&mut self, _roll: &Roll, _dice: &[DieResult], _result: i32) {}
    fn rolled_custom(&mut self, _pool: &Pool, _faces: &[usize]) {}
    /// An event happened, and took some number from `before` to `after`.
    fn noted(&mut self, _event: EventId, _before: i32, _after: i32) {}
    /// Called before each pass of a loop.
    fn pass_begins(&mut self, _repeat: &Repeat) {}
    /// Makes a pick that the program leaves to a strategy.
    fn choose(&mut self, _choose: &Choose, _seen: &[i32], _allowed: &[i32]) -> OptionId {
        OptionId(0)
    }
    /// Asked after each such pick, for random bits to go on with in place of the trajectory's own.
    fn new_bits(&mut self) -> Option<u64> {
        None
    }
}

impl Observer for () {}

impl Observer for &Strategy {
    fn choose(&mut self, choose: &Choose, observed: &[i32], allowed: &[i32]) -> OptionId {
        self.pick(choose.choice, choose.member, observed, allowed)
    }
}

/// A picker, asked about one of its lanes.
struct OneLane<'a>(&'a mut dyn Picker, usize);

impl Observer for OneLane<'_> {
    fn choose(
        &mut self,
        &Choose { choice, member, .. }: &Choose,
        observed: &[i32],
        allowed: &[i32],
    ) -> OptionId {
        let (decision, mut pick) =
            (Decision { choice, member, first_lane: self.1, active: &[1], observed, allowed }, [0]);
        self.0.pick(&decision, &mut pick);
        OptionId(pick[0] as usize)
    }

    fn new_bits(&mut self) -> Option<u64> {
        self.0.new_bits(self.1)
    }
}

/// Plays one stage of the trajectory in one of a picker's lanes, and updates its bits and state.
/// Gives the readings as they then stand. Before the trajectory's end, one that fails is 0.
pub fn play_one_day(
    program: &Program,
    seed: u64,
    when: When,
    (lane, bits, state): (usize, &mut u64, &mut [i32]),
    picker: &mut dyn Picker,
) -> Result<Vec<i32>, Failure> {
    let (code, mut observer) = (&program.code, OneLane(picker, lane));
    let mut interpreter = Interpreter::new(program, *bits, &mut observer);
    let failed = |stop: Stop| stop.into_failure(program, when, None);
    interpreter.set_all(code.state_regs(), state);
    let after =
        interpreter.run_stage(stage_at(when, code.transitions()), dice::day_key(seed, when));
    state.copy_from_slice(&after.map_err(failed)?);
    interpreter.set_all(code.state_regs(), state);
    *bits = interpreter.bits;
    let value_of = |reading| match interpreter.run_stage(reading, Key::ROOT) {
        Ok(results) => Ok(results[0]),
        Err(stop) => code.after(when, state).map(|_| 0).ok_or_else(|| failed(stop)),
    };
    code.readings.iter().map(value_of).collect()
}

/// Plays a trajectory to its end, and gives each reading.
pub fn play(
    program: &Program,
    seed: u64,
    trajectory: u64,
    observer: &mut dyn Observer,
) -> Result<Vec<i32>, Failure> {
    let bits = dice::trajectory_bits(seed, trajectory).next().unwrap_or(0);
    let mut interpreter = Interpreter::new(program, bits, observer);
    let readings = interpreter.play_to_end(program, seed);
    readings.map_err(|stop| stop.into_failure(program, interpreter.when, Some(trajectory)))
}

/// Receives a point in play, a reading's index, and its value in every trajectory (None if reading
/// it fails in any).
pub type DayWatcher<'a> = &'a mut dyn FnMut(TimePoint, usize, Option<Vec<i32>>);

/// Plays trajectories side by side, so that `watcher` can be shown them all after each day of the
/// first cycle, and after each cycle if there are several. None if one fails.
pub fn watch(
    program: &Program,
    seed: u64,
    trajectories: Range<u64>,
    observer: &mut dyn Observer,
    watcher: DayWatcher,
) -> Option<()> {
    let code = &program.code;
    let mut interpreter = Interpreter::new(program, 0, observer);
    let bits = dice::trajectory_bits(seed, trajectories.start).take(trajectories.count());
    let mut states: Vec<(u64, Vec<i32>)> =
        bits.map(|bits| (bits, vec![0; code.state.len()])).collect();
    let mut show = |point: TimePoint, interpreter: &mut Interpreter, states: &[(u64, Vec<i32>)]| {
        for (index, reading) in code.readings.iter().enumerate() {
            let column = states.iter().map(|(_, state)| {
                interpreter.set_all(code.state_regs(), state);
                Some(interpreter.run_stage(reading, Key::ROOT).ok()?[0])
            });
            watcher(point, index, column.collect());
        }
    };
    for cycle in 1..=code.cycles {
        for day in 0..=code.horizon {
            let when = When { cycle, day };
            for (bits, state) in
                states.iter_mut().filter(|(_, state)| day == 0 || state[FINISHED] == 0)
            {
                interpreter.bits = *bits;
                interpreter.set_all(code.state_regs(), state);
                let stage = stage_at(when, code.transitions());
                *state = interpreter.run_stage(stage, dice::day_key(seed, when)).ok()?;
            }
            if cycle == 1 {
                show(TimePoint::AfterDay(day), &mut interpreter, &states);
            }
            if states.iter().all(|(_, state)| state[FINISHED] != 0) {
                break;
            }
        }
        if code.cycles > 1 {
            show(TimePoint::AfterCycle(cycle), &mut interpreter, &states);
        }
        interpreter.observer.cycle_ended();
    }
    Some(())
}

/// A fault in one instruction, before the day and trajectory are attached.
pub struct Stop {
    pub fault: Fault,
    /// The number that the error message quotes.
    pub number: i32,
    pub site: Option<SiteId>,
}

impl Stop {
    pub fn into_failure(self, program: &Program, when: When, trajectory: Option<u64>) -> Failure {
        let site = self.site.map(|site| program.site(site).clone());
        Failure { fault: self.fault, number: self.number, site, when, trajectory }
    }
}

/// Runs an instruction that does not roll, pick or hold a block. `exact` shares this.
#[inline]
pub fn calculate(instr: &Instr, registers: &mut [i32]) -> Result<(), Stop> {
    let get = |term: &Term| read(registers, *term);
    match instr {
        Instr::Compute { to, op, a, b, risk } => {
            let stop = |fault| Stop { fault, number: get(b), site: *risk };
            registers[to.index()] = op.apply(get(a), get(b)).map_err(stop)?;
        }
        Instr::Select { to, when, then, otherwise } => {
            registers[to.index()] = get(if get(when) != 0 { then } else { otherwise })
        }
        Instr::Lookup { to, index, table } => {
            registers[to.index()] = table.get(get(index) as usize).copied().unwrap_or(0)
        }
        Instr::Check { fails, fault, quoted, site } if get(fails) != 0 => {
            return Err(Stop { fault: *fault, number: get(quoted), site: Some(*site) });
        }
        Instr::Check { .. } | Instr::Note { .. } => {}
        _ => unreachable!("each engine runs rolls, picks and blocks in its own way"),
    }
    Ok(())
}

#[inline]
pub fn read(registers: &[i32], term: Term) -> i32 {
    match term {
        Term::Reg(reg) => registers[reg.index()],
        Term::Const(value) => value,
    }
}

/// Sets a branch's results, after one of its arms has run.
pub fn join(branch: &Branch, taken: bool, registers: &mut [i32]) {
    branch.moves(taken).for_each(|(to, from)| registers[to.index()] = read(registers, from));
}

/// The sum of a roll, if it fits in a register.
pub fn total(sum: i64, site: SiteId) -> Result<i32, Stop> {
    checked(sum).map_err(|fault| Stop { fault, number: 0, site: Some(site) })
}

struct Interpreter<'a> {
    registers: Vec<i32>,
    /// The trajectory's own random bits. With the day's key, they decide its dice.
    bits: u64,
    when: When,
    dice_results: Vec<DieResult>,
    observer: &'a mut dyn Observer,
}

impl<'a> Interpreter<'a> {
    fn new(program: &Program, bits: u64, observer: &'a mut dyn Observer) -> Self {
        let registers = vec![0; program.ranges.len()];
        Interpreter { registers, bits, when: When::START, dice_results: Vec::new(), observer }
    }

    fn play_to_end(&mut self, program: &Program, seed: u64) -> Result<Vec<i32>, Stop> {
        let code = &program.code;
        loop {
            halt::if_asked();
            let state = self.run_stage(
                stage_at(self.when, code.transitions()),
                dice::day_key(seed, self.when),
            )?;
            self.set_all(code.state_regs(), &state);
            let Some(next) = code.after(self.when, &state) else {
                let value_of = |reading| Ok(self.run_stage(reading, Key::ROOT)?[0]);
                return code.readings.iter().map(value_of).collect();
            };
            self.when = next;
            self.observer.begins(self.when);
        }
    }

    fn get(&self, term: Term) -> i32 {
        read(&self.registers, term)
    }

    fn set_all(&mut self, regs: impl Iterator<Item = Reg>, values: &[i32]) {
        regs.zip(values).for_each(|(reg, value)| self.registers[reg.index()] = *value);
    }

    fn run_stage(&mut self, stage: &Stage, day_key: Key) -> Result<Vec<i32>, Stop> {
        self.run_block(&stage.body, day_key)?;
        Ok(stage.results.iter().map(|&result| self.get(result)).collect())
    }

    fn run_block(&mut self, block: &[Instr], day_key: Key) -> Result<(), Stop> {
        for instr in block {
            match instr {
                Instr::Roll(roll) => {
                    let dice = roll.dice.map(|&number| self.get(number));
                    let roller = Roller { bits: self.bits, day_key, roll: roll.key };
                    let result = total(roller.roll(&dice, &mut self.dice_results), roll.site)?;
                    self.observer.rolled(roll, &self.dice_results, result);
                    self.registers[roll.to.index()] = result;
                }
                Instr::Pool(pool) => {
                    let roller = Roller { bits: self.bits, day_key, roll: pool.key };
                    let faces: Vec<usize> =
                        roller.custom_faces(self.get(pool.count), pool.die.faces.len()).collect();
                    self.observer.rolled_custom(pool, &faces);
                    for &(symbol, to) in &pool.totals {
                        let amount = |&face: &usize| i64::from(pool.die.faces[face][symbol.0]);
                        self.registers[to.index()] =
                            total(faces.iter().map(amount).sum(), pool.site)?;
                    }
                }
                Instr::Choose(choose) => {
                    let [observed, allowed]: [Vec<i32>; 2] = [&choose.observed, &choose.allowed]
                        .map(|terms| terms.iter().map(|&term| self.get(term)).collect());
                    self.registers[choose.to.index()] =
                        self.observer.choose(choose, &observed, &allowed).0 as i32;
                    self.bits = self.observer.new_bits().unwrap_or(self.bits);
                }
                Instr::Note { event, before, after } => {
                    self.observer.noted(*event, self.get(*before), self.get(*after))
                }
                Instr::Branch(branch) => {
                    let taken = self.get(branch.when) != 0;
                    self.run_block(branch.arm(taken), day_key)?;
                    join(branch, taken, &mut self.registers);
                }
                Instr::Repeat(repeat) => self.run_loop(repeat, day_key)?,
                Instr::Compute { .. }
                | Instr::Select { .. }
                | Instr::Lookup { .. }
                | Instr::Check { .. } => calculate(instr, &mut self.registers)?,
            }
        }
        Ok(())
    }

    fn run_loop(&mut self, repeat: &Repeat, day_key: Key) -> Result<(), Stop> {
        let mut values: Vec<i32> =
            repeat.carried.iter().map(|carried| self.get(carried.first)).collect();
        for pass in 0.. {
            halt::if_asked();
            self.set_all(repeat.carried.iter().map(|carried| carried.reg), &values);
            // The first carried value is the loop's condition.
            if values[0] == 0 {
                break;
            }
            self.observer.pass_begins(repeat);
            self.run_block(&repeat.body, day_key.with(pass))?;
            for (value, carried) in values.iter_mut().zip(&repeat.carried) {
                *value = self.get(carried.next);
            }
        }
        Ok(())
    }
}
