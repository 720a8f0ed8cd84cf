//! Warns of prices that do not come to what they seem to say.

use super::slips::is_digits;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Error;
use crate::language::money::Coin;
use crate::model::game::Game;
use crate::model::game::tree::{Expr, Kind};

pub fn slip(game: &Game, expr: &Expr) -> Option<Error> {
    match &expr.kind {
        Kind::Number(_) => point_for_thousands(game, expr),
        Kind::And(parts) => joined_with_and(game, expr, parts),
        Kind::Chain(first, rest) => parts_of_a_price(game, expr, first, rest)
            .or_else(|| half_in_coins(game, expr, first, rest))
            .or_else(|| divided_by_coins(game, expr, first, rest))
            .or_else(|| coins_times_coins(game, expr, first, rest)),
        _ => None,
    }
}

/// The largest coin of an amount that is written with numbers, dice and coins alone.
fn coin_of<'a>(game: &'a Game, expr: &'a Expr) -> Option<&'a Coin> {
    match &expr.kind {
        // The worth in `2d6 gp` has all of that text, and the `d` of its die is no coin.
        Kind::Number(number) => game
            .currency
            .named_in(expr.at.text())
            .find(|coin| number.abs() >= coin.worth || expr.at.text().contains('.')),
        Kind::Chain(first, rest) if rest.iter().all(|(op, _)| *op == Op::Multiply) => {
            let mut coins = parts(first, rest)
                .filter(|part| !is_uncoined(part))
                .map(|part| coin_of(game, part));
            coins.next()?.filter(|_| coins.next().is_none())
        }
        _ => None,
    }
}

fn parts<'a>(first: &'a Expr, rest: &'a [(Op, Expr)]) -> impl Iterator<Item = &'a Expr> {
    [first].into_iter().chain(rest.iter().map(|(_, part)| part))
}

/// Whether it is written with bare numbers and dice alone.
fn is_uncoined(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Chain(first, rest) => parts(first, rest).all(is_uncoined),
        Kind::Dice(..) => true,
        _ => is_digits(expr),
    }
}

/// The text of a sum or quotient with its coin moved to the outside.
fn coin_outside(whole: &Expr, priced: &Expr, coin: &Coin) -> String {
    let (before, after) = whole.at.around(&priced.at);
    let text = priced.at.text();
    let bare = match text.to_ascii_lowercase().rfind(&coin.name.to_ascii_lowercase()) {
        Some(at) => format!("{}{}", text[..at].trim_end(), &text[at + coin.name.len()..]),
        None => text.to_owned(),
    };
    format!("({before}{bare}{after}) {}", coin.name)
}

/// `2.500 gp`.
fn point_for_thousands(game: &Game, price: &Expr) -> Option<Error> {
    let (before, after) = price.at.text().split_once('.')?;
    let whole = &before[before.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let coin = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let fraction = &after[..after.len() - coin.len()];
    let Kind::Number(worth) = price.kind else { return None };
    let could_group =
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && !before.contains([',', '(']);
    (could_group && fraction.len() == 3).then(|| {
        let message = format!(
            "`{}` has a decimal point, so it is {}",
            price.at.text(),
            game.currency.show(worth.into())
        );
        let decimal = if fraction.ends_with('0') {
            fraction.trim_end_matches('0').to_owned()
        } else {
            format!("{fraction}0")
        };
        price
            .at
            .error(message)
            .help(format!("write `{before},{after}` for thousands, or `{before}.{decimal}{coin}`"))
    })
}

/// `1 gp and 5 sp`.
fn joined_with_and(game: &Game, whole: &Expr, all: &[Expr]) -> Option<Error> {
    let is_price =
        |part: &Expr| matches!(part.kind, Kind::Number(_)) && coin_of(game, part).is_some();
    all.iter().all(is_price).then(|| {
        let price: Vec<&str> = all.iter().map(|part| part.at.text()).collect();
        whole
            .at
            .error(format!("`and` joins conditions, so `{}` is just 1", whole.at.text()))
            .help(format!("write `{}` to add the coins", price.join(" ")))
    })
}

/// `2s/6d` or `£1/2/6`, where a stroke parts one coin from the next.
fn parts_of_a_price(game: &Game, whole: &Expr, first: &Expr, rest: &[(Op, Expr)]) -> Option<Error> {
    let is_joined = |(op, part): &(Op, Expr)| {
        matches!(part.kind, Kind::Number(_))
            && (*op == Op::Divide || *op == Op::Subtract && rest.len() > 1)
            && !whole.at.around(&part.at).0.ends_with(' ')
    };
    if !matches!(first.kind, Kind::Number(_)) || !rest.iter().all(is_joined) {
        return None;
    }
    let mut coin = coin_of(game, first)?;
    let mut price = first.at.text().to_owned();
    for (_, part) in rest {
        let (own, larger) = (coin_of(game, part), coin.worth);
        let next = game.currency.coins().iter().find(|next| next.worth < larger && rest.len() > 1);
        coin = own.or(next).filter(|coin| coin.worth < larger)?;
        price += " ";
        price += &own.map_or_else(|| coin.label(part.at.text()), |_| part.at.text().to_owned());
    }
    let (verb, sign) =
        if rest[0].0 == Op::Divide { ("divide", " / ") } else { ("subtract", " - ") };
    let spaced: Vec<&str> = parts(first, rest).map(|part| part.at.text()).collect();
    let error = whole
        .at
        .error(format!("`{}` is worked out as arithmetic, not read as one price", whole.at.text()));
    Some(error.help(format!("write `{price}` for the price, or `{}` to {verb}", spaced.join(sign))))
}

/// `1d4+1 gp`, or `2d6 gp + 5`.
fn half_in_coins(game: &Game, whole: &Expr, first: &Expr, rest: &[(Op, Expr)]) -> Option<Error> {
    if !rest.iter().all(|(op, _)| matches!(op, Op::Add | Op::Subtract)) {
        return None;
    }
    let bare = parts(first, rest)
        .find(|part| is_uncoined(part) && !matches!(part.kind, Kind::Number(0)))?;
    let (priced, coin) = parts(first, rest).find_map(|part| Some((part, coin_of(game, part)?)))?;
    let smallest = game.currency.coins().last().filter(|_| coin.worth > 1)?;
    let message = format!(
        "only `{}` is in {}: `{}` counts in the smallest coin",
        priced.at.text(),
        coin.name,
        bare.at.text()
    );
    let is_alone = parts(first, rest).filter(|part| !is_uncoined(part)).count() == 1;
    let each = format!("give each part its coin, as in `({}) {}`", bare.at.text(), smallest.name);
    Some(bare.at.error(message).help(match is_alone {
        true => format!("write `{}`, or {each}", coin_outside(whole, priced, coin)),
        false => each,
    }))
}

/// `(d4+1)/2 gp`, or `1/2 gp`.
fn divided_by_coins(game: &Game, whole: &Expr, first: &Expr, rest: &[(Op, Expr)]) -> Option<Error> {
    let ((Op::Divide, divisor), earlier) = rest.split_last()? else { return None };
    let coin = coin_of(game, divisor)
        .filter(|coin| coin.worth > 1 && parts(first, earlier).all(is_uncoined))?;
    let Kind::Number(worth) = divisor.kind else { return None };
    let above = whole.at.around(&divisor.at).0.trim_end();
    let above =
        above.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')' && c != '!' && c != '%');
    let exact = format!("`{above} * {} / {}`", coin.label("1"), (worth / coin.worth).max(1));
    let advice = match first.kind {
        Kind::Number(number) if earlier.is_empty() && worth > 0 => {
            let share = f64::from(number) * f64::from(coin.worth) / f64::from(worth);
            let is_whole = i64::from(number) * i64::from(coin.worth)
                % i64::from((worth / coin.worth).max(1))
                == 0;
            if is_whole {
                format!("write `{}`", coin.label(&share.to_string()))
            } else {
                format!("write {exact}")
            }
        }
        _ => format!(
            "write `{}` for whole coins, or {exact} to keep the change",
            coin_outside(whole, divisor, coin)
        ),
    };
    let message = format!(
        "the coin belongs to the divisor: this divides by `{}`, which is {worth}",
        divisor.at.text()
    );
    Some(whole.at.error(message).help(advice))
}

/// `2d6 gp * 10 gp`.
fn coins_times_coins(
    game: &Game,
    whole: &Expr,
    first: &Expr,
    rest: &[(Op, Expr)],
) -> Option<Error> {
    let [(Op::Multiply, factor)] = rest else { return None };
    coin_of(game, first)?;
    let coin = coin_of(game, factor).filter(|coin| coin.worth > 1)?;
    let message =
        format!("money is multiplied by money, so each {} counts {} times", coin.name, coin.worth);
    Some(whole.at.error(message).help("give the coin to one side only"))
}
