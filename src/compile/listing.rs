//! A program as text, for a developer to read. `docs/architecture.md` explains an example.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;

use super::key::Key;
use super::program::{Branch, Instr, Program, Reg, Repeat, Stage, StateKind, Term};
use super::range::Range;
use crate::language::arithmetic::{LARGEST, Op};
use crate::language::syntax::{Dice, DiceScoring, Explode, Faces};
use crate::model::game::Game;

/// What a listing calls the state and the readings, each in its program's order.
pub struct Names {
    pub state: Vec<String>,
    pub readings: Vec<String>,
}

impl Names {
    /// The program must have been compiled for all the game's columns, in order.
    pub fn new(program: &Program, game: &Game) -> Self {
        let state = program.code.state.iter().map(|state| state_name(state.holds, game));
        let divisors = game.columns.keys().filter(|&column| game.is_ratio(column));
        let readings = game.columns.keys().chain(divisors).map(|column| game.column_path(column));
        Names { state: state.collect(), readings: readings.collect() }
    }
}

fn state_name(kind: StateKind, game: &Game) -> String {
    let (name, owner) = match kind {
        StateKind::Finished => ("finished".into(), None),
        StateKind::Day => ("day".into(), None),
        StateKind::Cycle => ("cycle".into(), None),
        StateKind::EarlierDays => ("earlier_days".into(), None),
        StateKind::Lost => ("lost".into(), None),
        StateKind::Checkpoint(index) => (format!("checkpoint{index}"), None),
        StateKind::Value(id, owner) => (game.value(id).name.text().into(), owner),
        StateKind::Choice(id, owner) => (game.choices[id.0].name.text().into(), owner),
        StateKind::Cards(id, owner, kind) => (format!("deck{}.{kind}", id.0), owner),
        StateKind::Param(id) => (game.params[id.0].name.text().into(), None),
    };
    if owner.is_some() { format!("{name}[{}]", game.member_name(owner)) } else { name }
}

pub struct Listing<'a> {
    program: &'a Program,
    names: Names,
    /// The index in the state of each register that is part of it.
    state_indices: FxHashMap<Reg, usize>,
}

impl<'a> Listing<'a> {
    pub fn new(program: &'a Program, game: &Game) -> Self {
        let state_indices = program.code.state_regs().zip(0..).collect();
        Listing { program, names: Names::new(program, game), state_indices }
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let code = &self.program.code;
        writeln!(f, "state")?;
        for (state, name) in code.state.iter().zip(&self.names.state) {
            line(f, 1, &format!("{name}: {}", range_text(self.program.ranges[state.reg.index()])))?;
        }
        self.transition(f, "opening", &code.opening)?;
        self.transition(f, &format!("each day, up to {}", code.horizon), &code.day)?;
        if code.cycles > 1 {
            let title = format!("each later cycle, up to {}", code.cycles);
            self.transition(f, &title, &code.next_cycle)?;
        }
        writeln!(f, "readings")?;
        for (reading, name) in code.readings.iter().zip(&self.names.readings) {
            self.block(f, 1, &reading.body)?;
            line(f, 1, &format!("{name} <- {}", self.term(reading.results[0])))?;
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn reg(&self, reg: Reg) -> String {
        self.state_indices
            .get(&reg)
            .map_or(format!("r{}", reg.0), |&at| self.names.state[at].clone())
    }

    fn term(&self, term: Term) -> String {
        match term {
            Term::Reg(reg) => self.reg(reg),
            Term::Const(number) => number.to_string(),
        }
    }

    fn transition(&self, f: &mut Formatter, title: &str, stage: &Stage) -> fmt::Result {
        writeln!(f, "{title}")?;
        self.block(f, 1, &stage.body)?;
        self.moves(f, 1, self.program.code.state_regs().zip(stage.results.iter().copied()))
    }

    /// Prints parallel moves, leaving out those that change nothing.
    fn moves(
        &self,
        f: &mut Formatter,
        depth: usize,
        moves: impl Iterator<Item = (Reg, Term)>,
    ) -> fmt::Result {
        moves.filter(|&(to, from)| from != Term::Reg(to)).try_for_each(|(to, from)| {
            line(f, depth, &format!("{} <- {}", self.reg(to), self.term(from)))
        })
    }

    fn block(&self, f: &mut Formatter, depth: usize, block: &[Instr]) -> fmt::Result {
        block.iter().try_for_each(|instr| self.instr(f, depth, instr))
    }

    fn instr(&self, f: &mut Formatter, depth: usize, instr: &Instr) -> fmt::Result {
        let term = |term: &Term| self.term(*term);
        let risky = |may_fail: bool| if may_fail { ", may fail" } else { "" };
        let text = match instr {
            Instr::Compute { op, a, b, risk, .. } => {
                operation(*op, &term(a), &term(b)) + risky(risk.is_some())
            }
            Instr::Select { when, then, otherwise, .. } => {
                format!("if({}, {}, {})", term(when), term(then), term(otherwise))
            }
            Instr::Choose(choose) => {
                let [observed, allowed] = [&choose.observed, &choose.allowed]
                    .map(|terms| terms.iter().map(&term).collect::<Vec<_>>().join(", "));
                match allowed.is_empty() {
                    true => format!("choose({observed})"),
                    false => format!("choose({observed}) among [{allowed}]"),
                }
            }
            Instr::Lookup { index, table, .. } => format!("{table:?}[{}]", term(index)),
            Instr::Roll(roll) => {
                let (key, risk) = (short_key(roll.key), risky(roll.may_fail));
                format!("{} {key}{risk}", dice(&roll.dice.map(term)))
            }
            Instr::Pool(pool) => {
                let symbols: Vec<usize> = pool.totals.iter().map(|(symbol, _)| symbol.0).collect();
                let (count, die, risk) = (term(&pool.count), &pool.die.name, risky(pool.may_fail));
                format!("roll({count}, {die}).{symbols:?} {}{risk}", short_key(pool.key))
            }
            Instr::Check { fails, fault, quoted, .. } => {
                format!("fail with {fault:?}({}) if {}", term(quoted), term(fails))
            }
            Instr::Note { event, before, after } => {
                format!("note event {} from {} to {}", event.0, term(before), term(after))
            }
            Instr::Branch(branch) => return self.branch(f, depth, branch),
            Instr::Repeat(repeat) => return self.repeat(f, depth, repeat),
        };
        line(f, depth, &assignment(instr.sets().into_iter().map(|reg| self.reg(reg)), &text))
    }

    fn branch(&self, f: &mut Formatter, depth: usize, branch: &Branch) -> fmt::Result {
        let odds = if branch.likely { ", which is likely" } else { "" };
        line(f, depth, &format!("if {}{odds}", self.term(branch.when)))?;
        self.block(f, depth + 1, &branch.then)?;
        self.moves(f, depth + 1, branch.moves(true))?;
        line(f, depth, "else")?;
        self.block(f, depth + 1, &branch.otherwise)?;
        self.moves(f, depth + 1, branch.moves(false))
    }

    fn repeat(&self, f: &mut Formatter, depth: usize, repeat: &Repeat) -> fmt::Result {
        self.moves(f, depth, repeat.first_moves())?;
        line(f, depth, &format!("while {}", self.reg(repeat.carried[0].reg)))?;
        self.block(f, depth + 1, &repeat.body)?;
        self.moves(f, depth + 1, repeat.next_moves())
    }
}

pub fn line(f: &mut Formatter, depth: usize, text: &str) -> fmt::Result {
    writeln!(f, "{:1$}{text}", "", 2 * depth)
}

/// `a, b = text`, or the text alone if nothing is set.
pub fn assignment(targets: impl Iterator<Item = String>, text: &str) -> String {
    let targets = targets.collect::<Vec<_>>().join(", ");
    if targets.is_empty() { text.into() } else { format!("{targets} = {text}") }
}

/// `low..high`. An end that is the most that a register holds is left out.
fn range_text(range: Range) -> String {
    let end = |end: i32| if end.abs() == LARGEST { String::new() } else { end.to_string() };
    format!("{}..{}", end(range.low), end(range.high))
}

/// The top 24 bits of a key, which nearly always tell it from the others.
pub fn short_key(key: Key) -> String {
    format!("#{:06x}", key.0 >> 40)
}

pub fn operation(op: Op, a: &str, b: &str) -> String {
    match op {
        Op::Add => format!("{a} + {b}"),
        Op::Subtract => format!("{a} - {b}"),
        Op::Multiply => format!("{a} * {b}"),
        Op::Divide => format!("{a} / {b}"),
        Op::DivideUp => format!("ceil({a} / {b})"),
        Op::DivideNearest => format!("round({a} / {b})"),
        Op::Remainder => format!("{a} % {b}"),
        Op::Power => format!("pow({a}, {b})"),
        Op::Min => format!("min({a}, {b})"),
        Op::Max => format!("max({a}, {b})"),
        Op::SaturatingSub => format!("excess({a}, {b})"),
        Op::Compare(comparison) => format!("{a} {} {b}", comparison.sign()),
    }
}

/// As a rulebook would write them.
pub fn dice(dice: &Dice<String>) -> String {
    let Dice { count, sides, faces, reroll, min, max, explode, reading: scoring } =
        dice.map(|number| {
            if number.parse::<u32>().is_ok() { number.clone() } else { format!("({number})") }
        });
    let reroll =
        reroll.map_or(String::new(), |(test, number)| format!("ro{}{number}", test.sign()));
    let scoring = scoring.map_or(String::new(), |(how, number)| match how {
        DiceScoring::KeepHighest => format!("kh{number}"),
        DiceScoring::KeepLowest => format!("kl{number}"),
        DiceScoring::DropHighest => format!("dh{number}"),
        DiceScoring::DropLowest => format!("dl{number}"),
        DiceScoring::Count(test) => format!("cs{}{number}", test.sign()),
    });
    let sides = match faces {
        // Without brackets, `d66` would mean two dice that are read as digits.
        Faces::Numbered if ["66", "666"].contains(&sides.as_str()) => format!("({sides})"),
        Faces::Numbered => sides,
        Faces::Fudge => "F".into(),
        Faces::Digits(digits) => "6".repeat(digits as usize),
    };
    let [min, max] = [("min", min), ("max", max)]
        .map(|(suffix, number)| number.map_or(String::new(), |number| format!("{suffix}{number}")));
    let explode = explode.map_or(String::new(), |explode| match explode {
        Explode::Top => "!".into(),
        Explode::Compounding => "!!".into(),
        Explode::On(test, number) => format!("x{}{number}", test.sign()),
    });
    format!("{count}d{sides}{reroll}{min}{max}{explode}{scoring}")
}
