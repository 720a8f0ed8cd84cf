//! Prices as books print them.

use super::chain::Chain;
use super::dimensions::Dimension;
use super::{Found, Idiom};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::fraction::Fraction;
use crate::language::money::{Coin, is_coin_char};
use crate::language::rewrite::Rewrite;
use crate::language::syntax::{Dice, Form, Syntax};
use crate::model::build::scope::Scope;

/// Whether it is a coin after dice or brackets: `2d6 gp`, or `(level) gp`.
pub fn is_priced(syntax: &Syntax) -> bool {
    matches!(syntax.form, Form::Chain(..)) && Chain::of(syntax).is_none()
}

/// The largest coin of an amount such as `2s 6d` or `2d6 gp`.
fn coin_of<'a>(scope: &Scope<'a>, syntax: &Syntax) -> Option<&'a Coin> {
    let (currency, text) = (&scope.names.currency, syntax.at.text());
    match &syntax.form {
        Form::Number(_) => currency.named_in(text).next(),
        _ if is_priced(syntax) => currency.named_in(&text[without_last_coin(text).len()..]).next(),
        _ => None,
    }
}

pub fn is_price(scope: &Scope, syntax: &Syntax) -> bool {
    coin_of(scope, syntax).is_some()
}

fn without_last_coin(text: &str) -> &str {
    text.trim_end_matches(is_coin_char).trim_end()
}

/// Whether it is written with bare whole numbers and dice alone.
pub fn is_uncoined(scope: &Scope, syntax: &Syntax) -> bool {
    match &syntax.form {
        Form::Chain(..) | Form::Negative(_) => {
            syntax.inside().iter().all(|it| is_uncoined(scope, it))
        }
        Form::Dice(dice) => !is_price(scope, &dice.count),
        Form::Number(_) => {
            syntax.at.text().bytes().all(|it| it.is_ascii_digit() || b",_".contains(&it))
        }
        _ => false,
    }
}

/// A number or dice with no coin, as so many of `coin`.
pub fn in_coin(bare: &Syntax, coin: &Coin) -> String {
    match bare.form {
        Form::Number(_) | Form::Fraction(_) => coin.label(bare.at.text()),
        Form::Dice(_) => format!("{} {}", bare.at.text(), coin.name),
        _ => format!("({}) {}", bare.at.text(), coin.name),
    }
}

/// A number or dice with no coin, spelt so that it takes no other part's coin.
pub fn in_smallest_coin(scope: &Scope, bare: &Syntax) -> String {
    let smallest = scope.names.currency.coins().last().filter(|coin| coin.worth == 1);
    match (smallest, &bare.form) {
        (Some(coin), Form::Fraction(_)) => format!("{} * {}", bare.at.text(), coin.label("1")),
        (Some(coin), _) => in_coin(bare, coin),
        (None, _) => format!("if(true, {}, 0)", bare.at.text().replace(',', "_")),
    }
}

/// Respells `£2d6`, where the sign would belong to the count of the dice.
pub fn before_dice(scope: &Scope, roll: &Syntax, dice: &Dice<Syntax>) -> Option<Idiom> {
    let (coin, count) = (coin_of(scope, &dice.count)?, dice.count.at.text());
    let (total, (before, rest)) = (dice.count.whole()?, roll.at.around(&dice.count.at));
    let number = count.trim_start_matches(is_coin_char).trim_start();
    let (meant, kept) = (format!("{number}{rest} {}", coin.name), format!("{total}{rest}"));
    (before.is_empty() && number.parse::<u32>().is_ok()).then(|| Idiom::new(&roll.at, meant, kept))
}

/// Refuses `2.500 gp` and `1.500`, whose point could mark thousands.
pub fn point_for_thousands(scope: &Scope, number: &Syntax) -> Result<()> {
    let Some((before, after)) = number.at.text().split_once('.') else { return Ok(()) };
    let whole = &before[before.trim_end_matches(|c: char| c.is_ascii_digit() || c == ',').len()..];
    let unit = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let decimals = &after[..after.len() - unit.len()];
    let could_group =
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && decimals.len() == 3;
    // With no coin, `1.125` is surely a decimal, and nobody pads one as in `1.500`.
    if !could_group || unit.contains('%') || !(is_price(scope, number) || decimals.ends_with('0')) {
        return Ok(());
    }
    let decimal = match decimals.strip_suffix('0') {
        Some(_) => decimals.trim_end_matches('0').to_owned(),
        None => format!("{decimals}0"),
    };
    // Among a call's arguments, a comma would start another.
    let scalar = number.at.scalar();
    let mark = if scalar.around(&number.at).0.contains('(') { '_' } else { ',' };
    Err(number.at.error("this point could be a decimal point or a mark for thousands").offer([
        Rewrite::new(&number.at, format!("{before}{mark}{after}"), "for thousands"),
        Rewrite::new(&number.at, format!("{before}.{decimal}{unit}"), "for the decimal")
            .keeping_figures(),
    ]))
}

/// The first or the last thing written in an expression, if that is a price.
fn price_at_edge<'a>(scope: &Scope, syntax: &'a Syntax, is_last: bool) -> Option<&'a Syntax> {
    let inner = match (&syntax.form, Chain::of(syntax)) {
        (_, Some(chain)) => {
            let index = if is_last { chain.last() } else { 0 };
            Some(chain.parts[index]).filter(|_| !chain.is_bracketed(index))?
        }
        (Form::Not(inner) | Form::Negative(inner), _) if is_last => inner,
        _ => return is_price(scope, syntax).then_some(syntax),
    };
    price_at_edge(scope, inner, is_last)
}

/// Reads `1 gp and 5 sp` as one price, also where a comparison has taken one of the two.
pub fn joined_by_and(scope: &Scope, parts: &[Syntax]) -> Option<Idiom> {
    parts.array_windows().find_map(|[left, right]| {
        let lone = [right, left].into_iter().find(|part| is_price(scope, part))?;
        let (first, second) =
            (price_at_edge(scope, left, true)?, price_at_edge(scope, right, false)?);
        let at = first.at.through(&second.at);
        let (a, b) = (first.at.text(), second.at.text());
        let is_a_sum = is_priced(first) || is_priced(second);
        let meant = if is_a_sum { format!("({a} + {b})") } else { format!("{a} {b}") };
        let kept = || at.text_with(&lone.at, format!("{} != 0", lone.at.text()));
        let between = &at.text()[a.len()..at.text().len() - b.len()];
        (!between.contains(['(', ')'])).then(|| Idiom::new(&at, meant, kept()))
    })
}

/// Reads `2s/6d`, `£1/2/6` and `£1-2-6` as prices, not as arithmetic.
pub fn joined_by_strokes(scope: &Scope, chain: &Chain) -> Option<Idiom> {
    let is_number = |index: usize| {
        matches!(chain.parts[index].form, Form::Number(_)) && !chain.is_bracketed(index)
    };
    let is_joined = |&index: &usize| {
        matches!(chain.op_before(index), Some(Op::Divide | Op::Subtract))
            && is_number(index)
            && chain.is_tight_before(index)
    };
    (0..chain.last()).filter(|&first| is_number(first)).find_map(|first| {
        let mut coin = coin_of(scope, chain.parts[first])?;
        let last = (first + 1..=chain.last()).take_while(is_joined).last()?;
        let mut price = vec![chain.parts[first].at.text().to_owned()];
        for part in &chain.parts[first + 1..=last] {
            let (own, larger) = (coin_of(scope, part), coin.worth);
            let next = scope.names.currency.coins().iter().find(|next| next.worth < larger);
            coin = own.or(next.filter(|_| last > first + 1)).filter(|coin| coin.worth < larger)?;
            price.push(
                own.map_or_else(|| coin.label(part.at.text()), |_| part.at.text().to_owned()),
            );
        }
        let spaced: Vec<&str> =
            chain.parts[first..=last].iter().map(|part| part.at.text()).collect();
        let kept = spaced.join(if chain.is_sum() { " - " } else { " / " });
        (chain.is_product() || last > first + 1)
            .then(|| Idiom::new(&chain.span(first, last), price.join(" "), kept))
    })
}

/// The coin of a price, or of a product such as `2d6 x 10 gp`.
fn coin_of_term<'a>(scope: &Scope<'a>, term: &Syntax) -> Option<&'a Coin> {
    let Some(product) = Chain::of(term) else { return coin_of(scope, term) };
    let mut coined = product.parts.iter().filter(|part| !is_uncoined(scope, part));
    coin_of_term(scope, coined.next().filter(|_| product.only_uses(Op::Multiply))?)
        .filter(|_| coined.next().is_none())
}

/// Reads `1d4+1 gp` as `(1d4+1) gp`, and refuses `2d6 gp + 5`.
pub fn last_of_a_sum(scope: &Scope, sum: &Chain) -> Found {
    let is_bare =
        |part: &&Syntax| is_uncoined(scope, part) && !matches!(part.form, Form::Number(0));
    let bare: Vec<&Syntax> = sum.parts.iter().copied().filter(is_bare).collect();
    let priced = sum.parts.iter().find_map(|part| Some((*part, coin_of_term(scope, part)?)));
    let Some((first, (priced, coin))) = bare.first().zip(priced.filter(|(_, coin)| coin.worth > 1))
    else {
        return Ok(None);
    };
    let each_as = |spell: &dyn Fn(&Syntax) -> String| {
        let parts: Vec<_> = bare.iter().map(|part| (part.at.clone(), spell(part))).collect();
        sum.at.with_parts(&parts).text().to_owned()
    };
    let kept = each_as(&|part| in_smallest_coin(scope, part));
    let (last, number) = (sum.last(), without_last_coin(priced.at.text()));
    let ends_in_its_coin = std::ptr::eq(priced, sum.parts[last])
        && is_price(scope, priced)
        && !sum.is_bracketed(last)
        && (is_priced(priced) || !number.contains(is_coin_char));
    // `5 - 10 gp` is more likely a range than a debt.
    let is_a_roll = sum.parts.iter().any(|part| part.has_dice()) || sum.only_uses(Op::Add);
    if ends_in_its_coin && is_a_roll && sum.parts[..last].iter().all(|it| is_uncoined(scope, it)) {
        let meant = format!("({}) {}", without_last_coin(sum.at.text()), coin.name);
        return Ok(Some(Idiom::new(sum.at, meant, kept)));
    }
    let message = format!(
        "`{}` is in {}, and `{}` has no coin",
        priced.at.text(),
        coin.name,
        first.at.text()
    );
    let meant = each_as(&|part| in_coin(part, coin));
    Err(first.at.error(message).offer([
        Rewrite::new(sum.at, meant, format!("if it is all in {}", coin.name)),
        Rewrite::new(sum.at, kept, "for the smallest coin").keeping_figures(),
    ]))
}

/// Reads `1/2 gp` as half a coin, and refuses `(d4+1)/2 gp`.
pub fn on_divisor(scope: &Scope, product: &Chain) -> Found {
    let (last, divisor) = (product.last(), product.parts[product.last()]);
    let (Some(Op::Divide), &Form::Number(worth)) = (product.op_before(last), &divisor.form) else {
        return Ok(None);
    };
    let Some(coin) = coin_of(scope, divisor).filter(|coin| coin.worth > 1) else { return Ok(None) };
    let (earlier, is_tight) = (&product.parts[..last], product.is_tight_before(last));
    let is_whole = |it| matches!(it, Dimension::Bit | Dimension::Number | Dimension::Count);
    let is_a_count =
        |part: &&Syntax| is_uncoined(scope, part) || is_tight && is_whole(scope.dimension(part));
    if !earlier.iter().all(is_a_count)
        || product.is_bracketed(last)
        || worth % coin.worth != 0
        || worth == 0
    {
        return Ok(None);
    }
    let (at, above, below) = (product.at, product.span(0, last - 1), worth / coin.worth);
    let kept = at.text_with(&divisor.at, worth.to_string());
    let with_change = format!("{} * {} / {below}", above.text(), coin.label("1"));
    let mut rewrites = Vec::new();
    match earlier {
        [Syntax { form: Form::Number(number), .. }] => {
            let is_whole = i64::from(*number) * i64::from(coin.worth) % i64::from(below) == 0;
            if is_tight && is_whole {
                let share = Fraction::new((*number).into(), below.into());
                let meant = if share.places().is_some_and(|it| it < 3) {
                    coin.label(&share.to_string())
                } else {
                    with_change
                };
                return Ok(Some(Idiom::new(at, meant, kept)));
            }
        }
        _ => {
            let whole =
                format!("({}{}{below}) {}", above.text(), product.gap_before(last), coin.name);
            rewrites.push(Rewrite::new(at, whole, "for whole coins"));
        }
    }
    rewrites.push(Rewrite::new(at, with_change, "to keep the change"));
    rewrites.push(Rewrite::new(at, kept, "to divide by the price").keeping_figures());
    Err(at
        .error(format!("this divides by `{}`, which is {worth}", divisor.at.text()))
        .offer(rewrites))
}

/// Refuses `2d6 gp * 10 gp`, and `price * 1gp` where the price has its coin already.
pub fn squared(scope: &Scope, product: &Chain) -> Result<()> {
    let is_coined = |part: &&&Syntax| coin_of(scope, part).is_some_and(|coin| coin.worth > 1);
    let Some(&price) =
        product.parts.iter().rfind(is_coined).filter(|_| product.only_uses(Op::Multiply))
    else {
        return Ok(());
    };
    if product.parts.iter().filter(|part| scope.dimension(part) == Dimension::Money).count() < 2 {
        return Ok(());
    }
    let (text, worth) = (price.at.text(), coin_of(scope, price).map_or(1, |coin| coin.worth));
    let (bare, kept) = match price.form {
        Form::Number(total) => {
            (Fraction::new(total.into(), worth.into()).to_string(), total.to_string())
        }
        _ => (without_last_coin(text).to_owned(), format!("{} * {worth}", without_last_coin(text))),
    };
    let with = |new: String| product.at.text_with(&price.at, new);
    Err(product.at.error("money is multiplied by money").offer([
        Rewrite::new(product.at, with(bare), "to give the coin only once"),
        Rewrite::new(product.at, with(kept), "to count it twice").keeping_figures(),
    ]))
}
