//! Reads the `search` blocks, which say what the players are after, may pick and may know.

use super::build::names::{Meaning, Names};
use super::build::scope::Scope;
use super::check::structure::Checker;
use super::game::ids::{ById, ChoiceId, ColumnId, ObservableId, Offer};
use super::game::intent::Intent;
use super::game::plan::Observable;
use super::game::tree::{Aggregate, Expr, Kind, Piece};
use super::game::{ChoiceKind, Game, Unit};
use super::read::document::Document;
use super::read::keys;
use super::read::node::Node;

use crate::language::arithmetic::Op;
use crate::language::count::{self, Quantity};
use crate::language::cursor::Cursor;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::language::span::Span;
use crate::language::syntax::Word;

const MOST_ROWS: usize = 64;
const MOST_EFFORT: f64 = 10_000.0;

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Those that the players decide.
    pub choices: Vec<ChoiceId>,
    pub forbidden: Vec<Offer>,
    pub observables: ById<ObservableId, Observable>,
    /// Whether `sees` or `hides` keeps anything from the players.
    pub is_narrowed: bool,
    /// In ascending order. Empty if the search is to find its own.
    pub worths: Vec<f64>,
    pub asked: Asked,
}

/// What the files ask of every search, unless a flag says otherwise.
#[derive(Clone, Debug, Default)]
pub struct Asked {
    pub goal: Option<Target>,
    pub wants: Vec<Intent>,
    pub rows: Option<usize>,
    pub effort: Option<f64>,
}

/// The metric whose mean is to be highest or lowest.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Most(ColumnId),
    Least(ColumnId),
}

/// Looks up what a search block or a flag names.
pub struct Resolver<'a> {
    pub game: &'a Game,
    pub names: &'a Names,
    /// The scenario's, since that is where the plans found are written.
    pub layer: usize,
}

impl Search {
    /// Each file's block adds to those of the rulebooks that it extends.
    pub fn read(document: &Document, resolver: &Resolver) -> Result<Self> {
        let game = resolver.game;
        let (mut search, mut seen, mut hidden) = (Search::default(), Vec::new(), Vec::new());
        for block in document.search_blocks() {
            block.only_keys("`search`", &keys::names(keys::SEARCH))?;
            search.choices.extend(each(block, "choices", |name| resolver.choice(name))?);
            let allowed = each(block, "allow", |path| resolver.offer(path))?;
            search.forbidden.retain(|offer| !allowed.contains(offer));
            search.forbidden.extend(each(block, "forbid", |path| resolver.offer(path))?);
            seen.extend(each(block, "sees", |name| resolver.observable(name))?);
            hidden.retain(|old| !each_name(block, "sees").any(|name| is_named(old, &name)));
            hidden.extend(each(block, "hides", |name| resolver.observable(name))?);
            search.worths.extend(each(block, "worth", |text| worth(game, text))?);
        }
        if search.choices.is_empty() {
            let all = (0..game.choices.len()).map(ChoiceId);
            search.choices.extend(all.filter(|it| {
                !game.choices[it.0].name.is_private()
                    && game.choices[it.0].kind != ChoiceKind::Trait
            }));
        }
        for &choice in &search.choices {
            let is_private =
                |it: &Offer| game.choices[choice.0].options[it.option.0].name.is_private();
            search.forbidden.extend(game.offers(choice).skip(1).filter(is_private));
        }
        search.choices.sort();
        search.choices.dedup();
        search.worths.sort_by(f64::total_cmp);
        search.worths.dedup();
        search.is_narrowed = seen.len() + hidden.len() > 0;
        for observable in if seen.is_empty() { resolver.usual_observables(&hidden) } else { seen } {
            let name = Word::new(observable.expr.at.clone());
            if !hidden.iter().chain(&search.observables).any(|other| is_named(other, &name)) {
                search.observables.push(observable);
            }
        }
        Ok(search)
    }

    pub fn observable_of(&self, expr: &Expr) -> Option<ObservableId> {
        let name = Word::new(expr.at.trimmed());
        self.observables.position(|observable| is_named(observable, &name))
    }

    /// The options of a choice that a plan may pick.
    pub fn allowed(&self, game: &Game, choice: ChoiceId) -> Vec<Offer> {
        let is_allowed =
            |it: &Offer| self.choices.contains(&choice) && !self.forbidden.contains(it);
        game.offers(choice).filter(is_allowed).collect()
    }
}

impl Asked {
    /// Wants add up. Of the rest, the last file to give one is heard.
    pub fn read(
        document: &Document,
        want: impl Fn(&Origin) -> Result<Intent>,
        column: impl Fn(&Origin) -> Result<ColumnId>,
    ) -> Result<Self> {
        let (mut asked, mut goal) = (Asked::default(), None);
        for block in document.search_blocks() {
            let text = |key, what| block.given(key).map(|it| it.text(what)).transpose();
            match (text("maximize", "one metric")?, text("minimize", "one metric")?) {
                (Some(_), Some(second)) => {
                    return Err(second
                        .error("a search has one goal, and this has `maximize` and `minimize`")
                        .help("keep one, and put a limit on the other under `want`"));
                }
                (Some(metric), None) => goal = Some((metric, true)),
                (None, Some(metric)) => goal = Some((metric, false)),
                (None, None) => {}
            }
            asked
                .wants
                .extend(map_all(block.items_under("want"), |it| want(it.text("a condition")?))?);
            if let Some(at) = text("rows", "a number of rows")? {
                asked.rows = Some(rows(at.text().trim(), |message| at.error(message))?);
            }
            if let Some(at) = text("effort", "a number")? {
                asked.effort = Some(effort(at.text().trim(), |message| at.error(message))?);
            }
        }
        if let Some((metric, is_most)) = goal {
            let column = column(metric)?;
            asked.goal = Some(if is_most { Target::Most(column) } else { Target::Least(column) });
        }
        Ok(asked)
    }
}

/// Reads the most rows in a plan.
pub fn rows(text: &str, error: impl FnOnce(String) -> Error) -> Result<usize> {
    let rows = text.parse().ok().filter(|rows| (1..=MOST_ROWS).contains(rows));
    rows.ok_or_else(|| error(format!("a plan cannot be held to {text} rows")).help("give 1 to 64"))
}

/// Reads the multiple of the usual work that a search may do.
pub fn effort(text: &str, error: impl FnOnce(String) -> Error) -> Result<f64> {
    text.parse().ok().filter(|&effort| effort > 0.0 && effort <= MOST_EFFORT).ok_or_else(|| {
        error(format!("the effort cannot be {text}"))
            .help("give a number above 0 and up to 10,000, such as 0.5 or 4")
    })
}

fn is_named(observable: &Observable, name: &Word) -> bool {
    Word::new(observable.expr.at.clone()).folded == name.folded
}

fn each<T>(block: &Node, key: &str, read: impl Fn(&Origin) -> Result<T>) -> Result<Vec<T>> {
    map_all(block.items_under(key), |item| {
        let text = item.text("a name or an amount")?.trimmed();
        let is_list = text.text().contains(", ");
        read(&text)
            .map_err(|it| if is_list { it.note("several go in brackets: `[a, b]`") } else { it })
    })
}

fn each_name(block: &Node, key: &str) -> impl Iterator<Item = Word> {
    block.items_under(key).iter().filter_map(|item| item.word("").ok())
}

/// Reads what one unit of effect is worth, in the units of the cost.
pub fn worth(game: &Game, text: &Origin) -> Result<f64> {
    match (count::quantity(text, &game.currency)?, game.compare) {
        (_, None) => Err(text
            .error("a best buy needs a cost and an effect")
            .help("add `compare: { cost: …, effect: … }` to the scenario")),
        (Quantity::Amount(worth), _) => Ok(worth),
        (Quantity::Percentage(_), _) => Err(text
            .error("a worth is an amount, not a percentage")
            .help("give it in the units of the cost")),
    }
}

impl Resolver<'_> {
    fn scope(&self) -> Scope<'_> {
        Scope::new(self.names, self.layer)
    }

    fn choice(&self, name: &Origin) -> Result<ChoiceId> {
        let is_picked = |it: &ChoiceId| self.game.choices[it.0].kind != ChoiceKind::Trait;
        self.scope().choice(&Word::new(name.clone())).filter(is_picked).ok_or_else(|| {
            let all = (0..self.game.choices.len()).map(ChoiceId).filter(is_picked);
            let known = all.map(|it| self.game.choices[it.0].name.text());
            name.not_found("a choice", known)
        })
    }

    /// Reads `choice.option`.
    pub fn offer(&self, path: &Origin) -> Result<Offer> {
        let Some((choice, option)) = path.split_once(".") else {
            let wanted = Word::new(path.clone());
            let owner =
                self.names.choices.iter().find(|it| it.options.contains_key(&wanted.folded));
            let example = owner
                .map_or("choice.option".into(), |it| format!("{}.{}", it.name.text(), path.text()));
            let error = path.error("an option is named with its choice");
            return Err(error.help(format!("write `{example}`")));
        };
        let choice = self.choice(&choice)?;
        let name = Cursor::new(&option).quoted().unwrap_or_else(|| Word::new(option.clone()));
        Ok(Offer { choice, option: self.scope().option(choice, &name)? })
    }

    fn observable(&self, name: &Origin) -> Result<Observable> {
        let expr = match self.scope().choice(&Word::new(name.clone())) {
            Some(id) if self.game.choices[id.0].kind == ChoiceKind::Trait => {
                Expr { kind: Kind::Picked(id), at: name.clone() }
            }
            _ => self.scope().expr_of(name)?,
        };
        let unit = match &expr.kind {
            Kind::Picked(_) => Unit::Word(name.text().into()),
            Kind::Shown(_) | Kind::Left(_) | Kind::Taken(_) | Kind::CampaignStat(_) => Unit::Plain,
            Kind::Over(Aggregate::Lowest | Aggregate::Highest | Aggregate::Sum, inner)
                if let Kind::Value(id) = inner.kind =>
            {
                self.game.value(id).unit.clone()
            }
            Kind::Value(id) => self.game.value(*id).unit.clone(),
            Kind::Day => Unit::Word(self.game.days_name()),
            Kind::Call { arguments, .. } if arguments.is_empty() => Unit::Plain,
            _ => {
                let error = name.error(format!(
                    "`{}` is not a value, a trait, a formula or `day`",
                    name.text()
                ));
                return Err(
                    error.help("give the expression a name under `formulas`, and list that")
                );
            }
        };
        let footprint = Checker::new(self.game).without_dice(&expr, "what a plan sees")?;
        if self.game.fractions.is_one(&expr, [].into_iter()) {
            let error = name.error(format!(
                "`{}` gives a fraction, and a row tests whole numbers",
                name.text()
            ));
            return Err(error.help("list a formula that rounds it"));
        }
        Ok(Observable { expr, unit, needs_member: footprint.needs_member.is_some() })
    }

    /// Every public value, `day`, and the formulas that cannot fail or give away what is hidden.
    fn usual_observables(&self, hidden: &[Observable]) -> Vec<Observable> {
        let game = self.game;
        let names =
            game.values.iter().map(|it| &it.name).chain(game.formulas.iter().map(|it| &it.name));
        let public = names.filter(|name| !name.is_private()).map(|name| name.at.clone());
        let takes_arguments = |name: &Origin| {
            matches!(self.scope().meaning(&Word::new(name.clone())), Some(Meaning::Formula(_, 1..)))
        };
        let is_safe = |observable: &Observable| {
            let mut is_safe = true;
            game.walk_through_calls(vec![Piece::Expr(&observable.expr)], &mut |piece| {
                if let Piece::Expr(expr) = piece {
                    let name = Word::new(expr.at.clone());
                    is_safe &= !self.may_fail(expr) && !hidden.iter().any(|it| is_named(it, &name));
                }
            });
            is_safe
        };
        let has_kind =
            |kind| game.choices.iter().filter(move |it| it.kind == kind && !it.name.is_private());
        let more = has_kind(ChoiceKind::Trait)
            .map(|it| &it.name)
            .chain(&game.shown)
            .map(|it| it.text().to_owned());
        let decks = game.decks.iter().map(|deck| format!("left({})", deck.name.text()));
        // A party's choice can turn on its members only through such as these.
        let own = game
            .values
            .iter()
            .filter(|it| it.per_member && has_kind(ChoiceKind::Party).next().is_some());
        let overall = own.flat_map(|it| {
            ["lowest", "highest", "sum"].map(|over| format!("{over}({})", it.name.text()))
        });
        let clock = ["day"].into_iter().chain(game.is_campaign().then_some("cycle"));
        let more = clock.map(String::from).chain(more).chain(decks).chain(overall);
        let names = public
            .filter(|name| !takes_arguments(name))
            .chain(more.map(|it| Origin::loose("search", &it)));
        names.filter_map(|name| self.observable(&name).ok()).filter(is_safe).collect()
    }

    /// A formula may be meant only for where its divisor is not 0, or its table has a row.
    fn may_fail(&self, expr: &Expr) -> bool {
        let is_sound = |divisor: &Expr| match divisor.kind {
            Kind::Number(number) => number != 0,
            Kind::Param(id) => self.game.params[id.0].value.whole().is_some_and(|it| it != 0),
            _ => matches!(divisor.kind, Kind::Members | Kind::Horizon),
        };
        match &expr.kind {
            Kind::Chain(_, rest) => {
                rest.iter().any(|(op, by)| (op.divides() && !is_sound(by)) || *op == Op::Power)
            }
            Kind::Table(table) => {
                !Span::gaps(table.spans().iter().map(|(span, _)| *span)).is_empty()
            }
            _ => false,
        }
    }
}
