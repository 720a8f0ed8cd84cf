//! What a number that is typed over a price means.

use crate::language::count::{self, Quantity};
use crate::language::diagnostic::{Error, Mistakes, Result};
use crate::language::origin::Origin;
use crate::model::build;
use crate::model::read::document::Document;
use crate::model::settings::draft_of;

/// A bare number keeps the coin that was there, so that `1` over `£2` is no penny.
pub fn with_its_coin(document: &Document, old: &str, typed: &str) -> Result<String> {
    let currency = build::names(&draft_of(document), &mut Mistakes::default()).currency;
    let read = |text: &str| count::quantity(&Origin::loose("a price", text), &currency).ok();
    let coins: Vec<_> = currency.named_in(old).filter(|_| read(old).is_some()).collect();
    let below_zero = typed.strip_prefix(['-', '−']);
    match (&coins[..], read(below_zero.unwrap_or(typed))) {
        ([], _) | (_, None | Some(Quantity::Amount(0.0))) => Ok(typed.into()),
        _ if let Some(size) = below_zero => Err(Error::new(format!(
            "`{typed}` is less than nothing, which the rules may take as free"
        ))
        .help(format!("if you mean it, write `0 - {size}`"))),
        _ if currency.is_named_in(typed) => Ok(typed.into()),
        (_, Some(Quantity::Percentage(_))) => {
            Err(Error::new(format!("`{typed}` is no amount of money"))
                .help(format!("write an amount, such as {old}")))
        }
        ([coin], _) => Ok(coin.label(typed)),
        (several, _) => {
            let readings: Vec<String> = several.iter().map(|coin| coin.label(typed)).collect();
            Err(Error::new(format!("is that {}?", readings.join(" or "))).help("write its coin"))
        }
    }
}
