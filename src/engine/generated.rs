//! Random rulebooks, for tests that hold the engines equal.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub struct Generator {
    bits: Xoshiro256PlusPlus,
    /// Keeps values and dice small, so that the game can be solved exactly.
    is_small: bool,
    lets: usize,
}

impl Generator {
    pub fn scenario(seed: u64, is_small: bool) -> String {
        let mut this =
            Generator { bits: Xoshiro256PlusPlus::seed_from_u64(seed), is_small, lets: 0 };
        let bounds = if is_small {
            "min: -2, max: 4"
        } else {
            this.one_of(&["min: 0", "min: -40, max: 900", "max: 50", "min: -99999"])
        };
        let rules: Vec<String> = (0..1 + this.below(3))
            .map(|index| format!("r{index}: {}", this.block(if is_small { 2 } else { 3 }, &[])))
            .collect();
        let (until, out) = (
            this.one_of(&["never", "all(a >= 3)", "pot > 2 or day > 3", "any(b == 1)"]),
            this.one_of(&["null", "b < 0", "a == 2"]),
        );
        let (condition, members) =
            (this.expr(1, &[]), if is_small { "x: {}" } else { "x: { a: d3 }, y: { b: 1 }" });
        let days = if is_small { 2 } else { this.below(9) };
        format!(
            "rules:
  dice: {{ fate: [-1, 0, 1], wide: [0, 300, 7], boost: [{{}}, {{ hit: 1 }}, {{ hit: -1, edge: 2 }}] }}
  party: {{ pot: {{ {bounds} }} }}
  member: {{ a: {{ {bounds} }}, b: {{ min: -3, max: 'clamp(a + 3, 1, 6)' }} }}
  choices: {{ bed: {{ barn: {{ cost: 1, heals: d2 }}, inn: {{ cost: 4, heals: 2d2 }}, spa: {{ cost: 400, heals: 3d2 + a }} }} }}
  formulas: {{ tier(n): {{ roll: n, table: {{ ..0: 0, 1-2: d2, 3+: n % 3 }} }} }}
  procedures: {{ swap: 'let old = a; a = b; b = old' }}
  rules: {{ {} }}
  out: {out}
  until: {until}
  metrics: {{ pot: pot, a: a, b: b + bed.cost }}
days: {days}
members: {{ {members} }}
plans: {{ p: [{{ if: '{condition}', bed: inn }}, {{ if: a > 2, bed: spa }}] }}",
            rules.join(", ")
        )
    }

    fn below(&mut self, count: usize) -> usize {
        self.bits.next_u64() as usize % count
    }

    fn one_of<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len())]
    }

    fn leaf(&mut self, lets: &[String]) -> String {
        const SMALL: [&str; 22] = [
            "a",
            "b",
            "a",
            "b",
            "pot",
            "day",
            "index",
            "0",
            "1",
            "2",
            "3",
            "(-2)",
            "d2",
            "d3",
            "2d2",
            "bed.cost",
            "bed.heals",
            "(bed == inn)",
            "3d3kh2",
            "d3ro1",
            "2d3cs>=2",
            "roll(2, fate)",
        ];
        const LARGE: [&str; 12] = [
            "7",
            "100",
            "9000",
            "d6!",
            "4d6dl1",
            "d1000",
            "d5000",
            "30d4kl3",
            "2d4ro<=2!dh",
            "roll(3, wide)",
            "d20",
            "12d6",
        ];
        match self.below(8) {
            0 | 1 if !lets.is_empty() => lets[self.below(lets.len())].clone(),
            2 if !self.is_small => self.one_of(&LARGE).into(),
            _ => self.one_of(&SMALL).into(),
        }
    }

    fn expr(&mut self, depth: usize, lets: &[String]) -> String {
        if depth == 0 || self.below(5) == 0 {
            return self.leaf(lets);
        }
        let [a, b, c] = [(); 3].map(|()| self.expr(depth - 1, lets));
        let divisor = self.one_of(&["2", "3", "7", "(-3)"]);
        match self.below(24) {
            0..=8 => format!(
                "({a} {} {b})",
                self.one_of(&[
                    "+", "+", "-", "-", "*", "<", "<=", "==", "!=", ">", ">=", "and", "or"
                ])
            ),
            9 => format!("({a} {} {divisor})", self.one_of(&["/", "%"])),
            10 => format!("{}({a} / {divisor})", self.one_of(&["ceil", "round"])),
            11 => format!("if({b} == 0, {c}, {a} {} {b})", self.one_of(&["/", "%"])),
            12 | 13 => format!("{}({a}, {b})", self.one_of(&["min", "max"])),
            14 => format!("({} {a})", self.one_of(&["not", "-"])),
            15 => format!(
                "{}({a})",
                self.one_of(&["abs", "tier", "sum", "any", "all", "highest", "lowest", "count"])
            ),
            16 | 17 => format!("if({a}, {b}, {c})"),
            18 => format!(
                "(clamp({a}, 0, 3))d(clamp({b}, 1, 3)){}",
                self.one_of(&["", "kh", "dl", "kl(2)", "cs>1", "ro1"])
            ),
            19 => format!(
                "(roll(clamp({a}, 0, 3), boost) + roll(1, boost)).{}",
                self.one_of(&["hit", "edge"])
            ),
            20 => format!("pow(clamp({a}, -3, 3), clamp({b}, 0, 3))"),
            21 => format!("(a - min(a, {b}))"),
            22 if self.below(6) == 0 => format!("({a} / ({b} + 7))"),
            _ => format!("clamp({a} + {b}, 0, 5)"),
        }
    }

    fn statement(&mut self, lets: &[String]) -> String {
        let target = if !lets.is_empty() && self.below(3) == 0 {
            lets[self.below(lets.len())].clone()
        } else {
            self.one_of(&["a", "a", "b", "pot"]).into()
        };
        let action = match self.below(10) {
            0 => self.one_of(&["swap", "decide bed", "bed = barn", "bed = spa"]).into(),
            _ => format!(
                "{target} {} {}",
                self.one_of(&["=", "+=", "+=", "-="]),
                self.expr(2 - usize::from(self.is_small), lets)
            ),
        };
        if self.below(3) == 0 {
            format!("'{action} if {}'", self.expr(1, lets))
        } else {
            format!("'{action}'")
        }
    }

    fn block(&mut self, depth: usize, lets: &[String]) -> String {
        if depth == 0 {
            return self.statement(lets);
        }
        let (test, other) = (self.expr(2 - usize::from(self.is_small), lets), self.expr(1, lets));
        let [first, second] = [(); 2].map(|()| self.block(depth - 1, lets));
        match self.below(10) {
            0 => format!("{{ if: '{test}', do: {first}, else: {second} }}"),
            1 | 2 => format!(
                "{{ if: 'd{} == 1', do: [{first}, {second}] }}",
                if self.is_small { 3 } else { 20 }
            ),
            3 => format!("{{ repeat: 'min({other}, 3)', while: '{test}', do: {first} }}"),
            4 => format!("{{ roll: '{test}', table: {{ ..0: {first}, 1: null, 2+: {second} }} }}"),
            5 => format!("{{ for: member, if: '{test}', best: '{other}', do: {first} }}"),
            6 => format!("{{ for: member, do: {first} }}"),
            7 | 8 => {
                self.lets += 1;
                let name = format!("v{}", self.lets);
                let lets = [lets, std::slice::from_ref(&name)].concat();
                format!(
                    "['let {name} = {test}', {}, {}]",
                    self.block(depth - 1, &lets),
                    self.statement(&lets)
                )
            }
            _ => format!("[{first}, {second}]"),
        }
    }
}
