//! Random scenarios that between them use the whole language.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// What may be written at some point of a rulebook.
#[derive(Clone, Default)]
struct Scope {
    lets: Vec<String>,
    has_member: bool,
    may_roll: bool,
    /// False within the generated formula and procedure, as nothing may call itself.
    may_call: bool,
}

impl Scope {
    fn with_member(&self, has_member: bool) -> Scope {
        Scope { has_member, ..self.clone() }
    }

    fn with_lets(&self, names: &[&str]) -> Scope {
        let mut scope = self.clone();
        scope.lets.extend(names.iter().map(|&name| name.to_owned()));
        scope
    }
}

pub struct Generator {
    bits: Xoshiro256PlusPlus,
    /// Keeps values and dice small, so that the game can be solved exactly.
    is_small: bool,
    has_out: bool,
    /// Writes what can fail. Most games do not, so that they are played to the end.
    is_reckless: bool,
    lets: usize,
}

impl Generator {
    pub fn scenario(seed: u64, is_small: bool) -> String {
        let bits = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut this = Generator { bits, is_small, has_out: false, is_reckless: false, lets: 0 };
        (this.has_out, this.is_reckless) = (this.below(3) > 0, this.below(4) == 0);
        let scope = Scope { has_member: true, may_roll: true, may_call: true, lets: Vec::new() };
        let (values, routines) = (this.values(), this.routines(&scope));
        let (ending, (party, mut rows)) = (this.ending(&scope), this.party(&scope));
        let campaign = if this.below(3) == 0 { this.campaign(&scope) } else { String::new() };
        let allowed = if this.below(3) == 0 { this.allowed() } else { String::new() };
        this.add_town_rows(&mut rows);
        let rows = rows.join(", ");
        format!(
            "rules:
  params: {{ k: 2, twice: k * 2, rate: 37.5% }}
  decks: {{ omens: [1, 1, 2, -3], own: {{ for: member, cards: [{{ cards: 2, face: {{ hit: 1 }} }}, {{ edge: 1 }}] }} }}
  traits: {{ mood: {{ calm: {{ pep: 0.5 }}, sour: {{ pep: d2 * rate }}, glad: {{ pep: 2 }} }} }}
  party_choices: {{ road: {{ low: {{}}, high: {{ toll: 2 }} }} }}
  dice: {{ fate: [-1, 0, 1], wide: [0, 300, 7], boost: [{{}}, {{ hit: 1 }}, {{ hit: -1, edge: 2 }}] }}
  choices:
    bed: {{ barn: {{ cost: 1, heals: d2 }}, inn: {{ cost: twice, heals: 2d2 }}, spa: {{ cost: 400, heals: 3d2 + a }} }}
    meal: {{ crust: {{}}, stew: {{ fills: 2 }} }}
  allowed: {{ {allowed} }}
{values}\n{routines}\n{ending}\n{party}\nplans: {{ p: [{rows}] }}\n{campaign}"
        )
    }

    fn below(&mut self, count: usize) -> usize {
        self.bits.next_u64() as usize % count
    }

    fn one_of<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len())]
    }

    fn values(&mut self) -> String {
        let bounds = if self.is_small {
            "min: -2, max: 4"
        } else {
            self.one_of(&["min: 0", "min: -40, max: 900", "max: 50", "min: -99999"])
        };
        let pot = self.one_of(&["0", "0", "k", "d3", "2d3 - 3"]);
        let a = self.one_of(&["0", "0", "index", "pot", "d2"]);
        let moving = self.one_of(&[
            "min: -3, max: 'clamp(a + 3, 1, 6)'",
            "min: 'clamp(pot - 4, -3, 2)', max: 'clamp(a + 1, -2, 5)'",
            "min: -3, max: 4 - day",
            "min: day - 3, max: 6 - cycle",
            "min: -3, max: 'if(bed == inn, 1, 4)'",
            "min: meal.fills - 2, max: 'clamp(highest(a), 2, 5)'",
        ]);
        let c = self.one_of(&["min: -2, max: 3", "min: -2, max: 'max(b + 1, 0)'"]);
        format!(
            "  party: {{ pot: {{ start: {pot}, {bounds} }} }}
  member: {{ a: {{ start: {a}, {bounds} }}, b: {{ {moving} }}, c: {{ {c} }} }}"
        )
    }

    fn routines(&mut self, scope: &Scope) -> String {
        let called = Scope { may_call: false, ..scope.with_lets(&["n", "m"]) };
        let (formula, procedure) = (self.expr(1, &called), self.block(1, &called));
        let depth = if self.is_small { 2 } else { 3 };
        let setup: Vec<_> = (0..self.below(4) / 2).map(|_| self.rule(1, scope)).collect();
        let rules: Vec<_> = (0..1 + self.below(3)).map(|_| self.rule(depth, scope)).collect();
        // Setup and rules share their names, and must not share their dice.
        let [setup, rules] = [setup, rules].map(|blocks| {
            let named = blocks.iter().zip(0..).map(|(block, place)| format!("r{place}: {block}"));
            named.collect::<Vec<_>>().join(", ")
        });
        format!(
            "  formulas:
    tier(n): {{ roll: n, table: {{ ..0: 0, 1-2: d2, 3+: n % 3 }} }}
    holed(n): {{ roll: n, table: {{ -1..1: n, 3+: 2 }} }}
    odd(n): {{ roll: n, table: {{ '1, 3': 1.5, 6 or more: d2, otherwise: n }} }}
    grid(n, m): {{ rows: n, columns: m, table: {{ 0-: {{ otherwise: 1 }}, 1+: {{ 1-: 2, 2+: d2 }} }} }}
    chest: {{ table: [{{ weight: 1, value: 3 }}, {{ weight: 0, value: 9 }}, {{ weight: 2, value: -1 }}] }}
    ladder(n): {{ roll: n, table: {{ ..-1: k, 0: 3, 1: -2, 2-3: 0, 4: 1, 5..40: 2, 41+: -1 }} }}
    halved(n): n / 2
    lucky(n): roll(clamp(n, 0, 2), boost)
    net(p): p.hit - p.edge
    mix(n, m): '{formula}'
  procedures:
    ask: decide meal with told = a + 1
    swap: let old = a; a = b; b = old
    act(n, m): {procedure}
  setup: {{ {setup} }}
  rules: {{ {rules} }}"
        )
    }

    fn ending(&mut self, scope: &Scope) -> String {
        let mut untils = vec!["never", "never", "all(a >= 3)", "pot > 2 or day > 3", "any(b == 1)"];
        untils.extend(self.has_out.then_some("all(out or a > 3)"));
        let until = self.one_of(&untils);
        let out = if self.has_out { self.one_of(&["b < 0", "a == 2", "c"]) } else { "null" };
        let read = Scope { may_roll: false, may_call: false, ..scope.clone() };
        let [own, chance] = [(); 2].map(|()| self.expr(1, &read));
        let (shared, whom) = (self.expr(2, &read.with_member(false)), self.one_of(&["any", "all"]));
        format!(
            "  out: {out}
  until: {until}
  metrics:
    pot: pot
    a: a
    b: b + bed.cost
    c: c + 10 * place(meal)
    own: '{own}'
    shared: '{shared}'
    each: {{ value: a, party: mean }}
    ratio: {{ value: pot, per: place(mood) }}
    lucky: {{ value: '{chance}', unit: chance, party: {whom} }}"
        )
    }

    /// The days and the members, and the rows of their plan.
    fn party(&mut self, scope: &Scope) -> (String, Vec<String>) {
        let (days, members) = match (self.is_small, self.below(3)) {
            (true, 0) => (1, "x: {}, y: { a: 1 }"),
            (true, _) => (2, "x: {}"),
            (false, 0) => (self.below(6), "x: { a: d3 }, y: { c: d6 - 3 }, z: {}"),
            (false, _) => (self.below(9), "x: { a: d3, mood: sour }, y: { a: 1 }"),
        };
        let [first, second] = [(); 2].map(|()| self.expr(1, scope));
        let last = if members.contains("y:") { "y" } else { "x" };
        let mut rows = vec![
            format!("{{ if: '{first}', bed: inn{} }}", self.one_of(&["", ", meal: stew"])),
            format!("{{ who: {last}, if: '{second}', meal: stew }}"),
            "{ if: told > 2, meal: stew }".into(),
            "{ if: pot > 0 or any(a == 2), road: high }".into(),
            "{ if: a > 2 or any(meal == stew), bed: spa }".into(),
        ];
        // Long plans are lowered in groups.
        if self.below(8) == 0 {
            let beds = ["inn", "barn", "spa"].into_iter().cycle();
            rows.extend(
                (-4..16).zip(beds).map(|(a, bed)| format!("{{ if: a == {a}, bed: {bed} }}")),
            );
        }
        rows.extend((self.below(3) == 0).then(|| "{ who: [x], bed: inn }".into()));
        (format!("days: {days}\nmembers: {{ {members} }}"), rows)
    }

    fn allowed(&mut self) -> String {
        let bed = self.one_of(&[
            "bed: 'taken(bed) == 0'",
            "bed: 'pot >= bed.cost - 4 and taken(bed) < 2'",
            "bed: 'bed != barn or a > 0'",
            "bed: 'count(bed == inn) < 2 and (road == low or bed != spa)'",
            "bed: 'a - place(bed) % 2'",
        ]);
        let other = self.one_of(&[
            "",
            ", meal: 'meal.fills <= taken(bed) + taken(mood)'",
            ", meal: 'meal == stew or bed != inn'",
            ", meal: 'meal.fills < told'",
            ", road: 'road.toll <= pot'",
        ]);
        format!("{bed}{other}")
    }

    /// Now and then, rows with `random` or `taken`.
    fn add_town_rows(&mut self, rows: &mut Vec<String>) {
        for _ in 0..self.below(5).saturating_sub(2) {
            let row = self.one_of(&[
                "{ bed: random }",
                "{ if: a < 2, bed: random }",
                "{ who: x, meal: random }",
                "{ if: pot < 1, road: random }",
                "{ if: taken(bed) > 0, meal: stew }",
                "{ if: taken(bed) == 0, bed: inn }",
            ]);
            rows.insert(self.below(rows.len() + 1), row.into());
        }
    }

    fn campaign(&mut self, scope: &Scope) -> String {
        let cycles = 1 + self.below(if self.is_small { 2 } else { 4 });
        let lost = self.one_of(&["never", "pot < 0", "any(a == 3)", "cycle > 1 and all(b < 1)"]);
        let rule = self.rule(1, scope);
        format!("cycles: {cycles}\nlost: {lost}\nadventure: {{ r0: {rule}, toll: a -= cycle }}")
    }

    fn leaf(&mut self, scope: &Scope) -> String {
        const SHARED: &[&str] = &[
            "pot",
            "pot",
            "day",
            "0",
            "1",
            "2",
            "3",
            "(-2)",
            "k",
            "horizon",
            "members",
            "road.toll",
            "left(omens)",
        ];
        const OWN: &[&str] = &[
            "a",
            "b",
            "a",
            "b",
            "c",
            "index",
            "bed.cost",
            "meal.fills",
            "(bed == inn)",
            "place(bed)",
            "(mood == sour)",
        ];
        const SMALL_ROLLS: &[&str] = &[
            "d2",
            "d3",
            "d2",
            "d3",
            "2d2",
            "3d3kh2",
            "d3ro1",
            "2d3cs>=2",
            "roll(2, fate)",
            "draw(omens)",
            "chest",
        ];
        const LARGE: &[&str] = &[
            "7",
            "100",
            "9000",
            "d6!",
            "4d6dl1",
            "d1000",
            "d5000",
            "30d4kl3",
            "2d4ro<=2!dh",
            "3d4!cs>4",
            "3d4!cs>=3",
            "2d4!!cs>=3",
            "2d6x>=5",
            "3d4x<2cs<=2",
            "2d66kh",
            "d666",
            "4dF",
            "3dFx=1dl",
            "3d8ro1min3max6kh2",
            "roll(3, wide)",
            "d20",
            "12d6",
        ];
        match self.below(16) {
            0..=3 if !scope.lets.is_empty() => {
                return scope.lets[self.below(scope.lets.len())].clone();
            }
            4 | 5 if scope.may_roll && !self.is_small => self.one_of(LARGE),
            6..=8 if scope.may_roll => self.one_of(SMALL_ROLLS),
            9 if scope.has_member && scope.may_roll && self.below(2) == 0 => "bed.heals",
            9 if scope.has_member && self.has_out => "out",
            _ if scope.has_member && self.below(2) == 0 => self.one_of(OWN),
            _ => self.one_of(SHARED),
        }
        .into()
    }

    fn expr(&mut self, depth: usize, scope: &Scope) -> String {
        if depth == 0 || self.below(5) == 0 {
            return self.leaf(scope);
        }
        let [a, b, c] = [(); 3].map(|()| self.expr(depth - 1, scope));
        let divisor = self.one_of(&["2", "3", "7", "(-3)"]);
        match self.below(33) {
            0..=8 => {
                let signs =
                    ["+", "+", "-", "-", "*", "<", "<=", "==", "!=", ">", ">=", "and", "or"];
                format!("({a} {} {b})", self.one_of(&signs))
            }
            9 => format!("({a} {} {divisor})", self.one_of(&["/", "%"])),
            10 => format!("{}({a} / {divisor})", self.one_of(&["ceil", "round", "floor"])),
            11 => format!("if({b} == 0, {c}, {a} {} (abs({b}) + 1))", self.one_of(&["/", "%"])),
            12 | 13 => format!("{}({a}, {b})", self.one_of(&["min", "max"])),
            14 => format!("({}({a}))", self.one_of(&["not ", "-", "abs"])),
            15 | 16 => {
                let over = self.one_of(&["sum", "any", "all", "highest", "lowest", "count"]);
                format!("{over}({})", self.expr(depth - 1, &scope.with_member(true)))
            }
            17 => format!("if({a}, {b}, {c})"),
            18 if scope.may_roll => format!(
                "(clamp({a}, 0, 3))d(clamp({b}, 1, 3)){}",
                self.one_of(&["", "kh", "dl", "kl(2)", "dh(k)", "cs>1", "ro1", "min2", "max2kl"])
            ),
            19 if scope.may_roll => match self.below(3) {
                0 => format!("(roll(clamp({a}, 0, 3), boost) + roll(1, boost)).edge"),
                1 => format!("net(if({b}, lucky({a}), 0))"),
                _ => format!("{}({a})", self.one_of(&["tier", "ladder"])),
            },
            20 => format!("pow(clamp({a}, -3, 3), clamp({b}, 0, 3))"),
            21 if scope.has_member => format!("(a - min(a, {b}))"),
            22 if scope.has_member && scope.may_call => format!("mix({a}, {b})"),
            23 => format!("(pot != 0 and {a} % pot {} {c})", self.one_of(&["and", "or"])),
            24 | 25 if self.is_reckless => self.risk(&a, &b, scope),
            26 => format!("clamp({a}, {b}, {c})"),
            27 | 28 => {
                let rounding = self.one_of(&["floor", "ceil", "round"]);
                format!("{rounding}({})", self.fraction(&a, &b, scope))
            }
            29 => format!(
                "({} {} {c} % 9)",
                self.fraction(&a, &b, scope),
                self.one_of(&["<", "==", ">="])
            ),
            30 if scope.may_roll && !self.is_small => {
                format!("chance({} / 7)", self.fraction(&a, &b, scope))
            }
            31 if scope.may_roll => match self.below(4) {
                0 if scope.has_member => format!("draw(clamp({a}, 0, 2), own).hit"),
                1 => format!("grid({a}, {b})"),
                _ => {
                    let reading = self.one_of(&[
                        "sum",
                        "highest",
                        "most_alike",
                        "lowest(#)",
                        "highest(#)",
                        "at_least(#)",
                        "at_most(#)",
                        "exactly(#)",
                    ]);
                    let dice = self.one_of(&["3", "2 + d3", "(clamp(pot, 1, 3))"]);
                    format!(
                        "pool((clamp({a}, 0, 3))d{dice}).{}",
                        reading.replace('#', &format!("clamp({b}, 0, 4)"))
                    )
                }
            },
            _ => format!("clamp({a} + {b}, 0, 5)"),
        }
    }

    /// It uses small numbers, so that every part of it fits in a register.
    fn fraction(&mut self, a: &str, b: &str, scope: &Scope) -> String {
        let (a, b) = (format!("clamp({a}, -9, 9)"), format!("clamp({b}, -9, 9)"));
        match self.below(9) {
            0 => format!("({a} * rate + {b} / 3)"),
            1 => format!("({a} / 2 * 1.5 - 10%)"),
            2 => format!("(if({a} > 1, 1.25, {b}) * {a})"),
            3 => format!("(pow(1.15, abs({a})) * 4)"),
            4 => format!("(2.5 / (2 * {b} + 1) + min({a} * 0.5, 1.2))"),
            5 => format!("(halved({a} * 50%) + halved({b}) - abs(rate * {a}))"),
            6 if scope.may_roll && scope.has_member => format!("(mood.pep * {a} + odd({b}))"),
            7 => format!("(sum(rate * clamp(a, -9, 9)) + pow({a} * 0.5, 2))"),
            _ => format!("({a} * 1.5 % 2 + {b} * 2.5%)"),
        }
    }

    /// Something that fails for some values of `a` or `b`.
    fn risk(&mut self, a: &str, b: &str, scope: &Scope) -> String {
        match self.below(if scope.may_roll { 8 } else { 4 }) {
            0 => format!("({a} {} {b})", self.one_of(&["/", "%"])),
            1 => format!("pow(2, min({a}, 2))"),
            2 => format!("({a} * 800000000 / 800000000)"),
            3 => format!("holed({a} + pot)"),
            4 => format!("(min({a} - 1, 2))d2"),
            5 => format!("d(min({a}, 3))"),
            6 => format!("2d2kh({a} - 1)"),
            _ => format!("roll(min({a}, 2), fate)"),
        }
    }

    fn statement(&mut self, scope: &Scope) -> String {
        let target = match self.below(3) {
            0 if !scope.lets.is_empty() => scope.lets[self.below(scope.lets.len())].clone(),
            _ if scope.has_member => self.one_of(&["a", "a", "b", "c", "pot"]).into(),
            _ => "pot".into(),
        };
        let action = match self.below(10) {
            0 if scope.has_member => {
                let actions = [
                    "swap",
                    "decide bed",
                    "decide meal",
                    "bed = barn",
                    "bed = spa",
                    "ask",
                    "mood = glad",
                    "decide road",
                    "road = high",
                    "shuffle(omens)",
                    "shuffle(own)",
                ];
                self.one_of(&actions).into()
            }
            2 if self.below(3) == 0 => {
                let [a, b] = [(); 2].map(|()| self.leaf(scope));
                format!("{target} += {}", self.fraction(&a, &b, scope))
            }
            1 if scope.has_member && scope.may_call => {
                format!("act({}, {})", self.expr(1, scope), self.leaf(scope))
            }
            _ => {
                let sign = self.one_of(&["=", "=", "+=", "+=", "+=", "-=", "-=", "*="]);
                format!("{target} {sign} {}", self.expr(2 - usize::from(self.is_small), scope))
            }
        };
        if self.below(3) == 0 {
            format!("'{action} if {}'", self.expr(1, scope))
        } else {
            format!("'{action}'")
        }
    }

    fn rule(&mut self, depth: usize, scope: &Scope) -> String {
        if self.below(4) == 0 {
            format!("{{ for: party, do: {} }}", self.block(depth, &scope.with_member(false)))
        } else {
            format!("[{}]", self.block(depth, scope))
        }
    }

    fn block(&mut self, depth: usize, scope: &Scope) -> String {
        if depth == 0 {
            return self.statement(scope);
        }
        let (test, other) = (self.expr(2 - usize::from(self.is_small), scope), self.expr(1, scope));
        let [first, second] = [(); 2].map(|()| self.block(depth - 1, scope));
        match self.below(14) {
            0 => format!("{{ if: '{test}', do: {first}, else: {second} }}"),
            1 | 2 => {
                let sides = if self.is_small { 3 } else { 20 };
                format!("{{ name: rare, if: d{sides} == 1, do: [{first}, {second}] }}")
            }
            3 => format!("{{ repeat: 'min({other}, 3)', while: '{test}', do: {first} }}"),
            4 if self.is_reckless => format!("{{ repeat: 'if({test}, 2, 1001)', do: {first} }}"),
            4 => format!("{{ repeat: 2, do: {first} }}"),
            5 => format!("{{ roll: '{test}', table: {{ ..0: {first}, 1: null, 2+: {second} }} }}"),
            13 if scope.has_member => format!(
                "{{ roll: 'min({other}, day + 50)', table: {{ {}: a -= 1, 1: 'b = 2; pot += k', 2: null, 3: 'a += 2; b -= 1', 4+: pot = 1 }} }}",
                if self.is_reckless { "-2..0" } else { "..0" }
            ),
            12 => format!(
                "{{ cases: [{{ if: '{test}', do: {first} }}, {{ if: '{other}', do: {second} }}] }}"
            ),
            6 | 7 => self.visit(depth, scope, &second),
            8 => format!(
                "{{ for: party, do: {} }}",
                self.block(depth - 1, &scope.with_member(false))
            ),
            9 | 10 => {
                let name = self.new_let();
                let inner = scope.with_lets(&[&name]);
                let (block, last) = (self.block(depth - 1, &inner), self.statement(&inner));
                format!("['let {name} = {test}', {block}, {last}]")
            }
            11 if self.below(2) == 0 => {
                let pool = self.new_let();
                let more = format!("{{ repeat: 'min({test}, 2)', do: '{pool} += lucky(1)' }}");
                format!("['let {pool} = lucky({other})', {more}, {first}, 'pot += net({pool})']")
            }
            11 => format!("[{}, {first}]", self.kept_roll(&test)),
            _ => format!("[{first}, {second}]"),
        }
    }

    /// A roll that is read in just one place, which runs more than once. It must not follow it there.
    fn kept_roll(&mut self, test: &str) -> String {
        let (kept, total) = (self.new_let(), self.new_let());
        let roll = self.one_of(&["d3", "2d2", "d3 - 1", "1 + d2", "max(d3, 2)"]);
        let sum = self.one_of(&[
            "T + K",
            "K + T",
            "T - K",
            "T + (K - 1)",
            "min(T + K, 5)",
            "(T + K) / 2",
        ]);
        let mut block = format!("'{total} = {}'", sum.replace('T', &total).replace('K', &kept));
        for _ in 0..self.below(3) {
            let key = self.one_of(&["repeat: d2", "if: d3 > 1", "for: member"]);
            block = format!("{{ {key}, do: {block} }}");
        }
        format!(
            "'let {kept} = {roll}', 'let {total} = 0', \
             {{ repeat: 'if({test}, 2, 3)', do: {block} }}, 'pot += {total} % 3'"
        )
    }

    /// Visits every member, or the best one.
    fn visit(&mut self, depth: usize, scope: &Scope, otherwise: &str) -> String {
        let visited = scope.with_member(true);
        let [test, score] = [(); 2].map(|()| self.expr(1, &visited));
        let keys = match self.below(5) {
            0 => format!("best: '{score}', "),
            1 => format!("best: '{score}', if: '{test}', "),
            2 => format!("best: '{score}', if: '{test}', else: {otherwise}, "),
            _ => String::new(),
        };
        format!("{{ for: member, {keys}do: {} }}", self.block(depth - 1, &visited))
    }

    fn new_let(&mut self) -> String {
        self.lets += 1;
        format!("v{}", self.lets)
    }
}
