//! A polars frame with a row for each trajectory, and a column for each of its program's readings.
//!
//! Most of polars is built unoptimised, to keep the build short. The operations of its typed columns
//! are generic, so they are compiled here with the rest of Respite. Only those touch every cell.

use polars::chunked_array::ops::arity::unary_elementwise_values;
use polars::prelude::*;

use crate::language::arithmetic::Comparison;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::estimator::Estimator;
use crate::model::game::ids::ColumnId;
use crate::model::game::intent::{Arithmetic, Claim, Figure};

#[derive(Default)]
pub struct Frame(DataFrame);

/// Where in a frame each result column is read from.
pub type Layout<'a> = &'a (dyn Fn(ColumnId) -> Estimator + Sync);

pub(super) fn failed(cause: PolarsError) -> Error {
    Error::new(format!("cannot group the trajectories: {cause}"))
}

impl Frame {
    pub fn new(readings: Vec<Vec<i32>>) -> Result<Self> {
        let height = readings.first().map_or(0, Vec::len);
        let columns = readings.into_iter().enumerate().map(|(place, results)| {
            Int32Chunked::from_vec(place.to_string().into(), results).into_column()
        });
        DataFrame::new(height, columns.collect()).map(Frame).map_err(failed)
    }

    pub fn runs(&self) -> usize {
        self.0.height()
    }

    pub fn append(&mut self, more: Frame) -> Result<()> {
        match () {
            () if self.runs() == 0 => *self = more,
            () if more.runs() > 0 => _ = self.0.vstack_mut(&more.0).map_err(failed)?,
            () => {}
        }
        Ok(())
    }

    /// Each reading, in one piece of memory.
    pub(super) fn readings(&self) -> PolarsResult<Vec<Int32Chunked>> {
        self.0.columns().iter().map(|column| Ok(column.i32()?.rechunk().into_owned())).collect()
    }

    /// The runs that meet a condition.
    pub fn filtered(&self, condition: &Claim, layout: Layout) -> Result<Frame> {
        let filter = || {
            let all = IdxCa::from_vec(PlSmallStr::EMPTY, (0..self.runs() as IdxSize).collect());
            let rows = all.filter(&self.meets(condition, layout)?)?;
            let taken = self.readings()?.into_iter().map(|it| Ok(it.take(&rows)?.into_column()));
            DataFrame::new(rows.len(), taken.collect::<PolarsResult<_>>()?)
        };
        filter().map(Frame).map_err(failed)
    }

    fn meets(&self, claim: &Claim, layout: Layout) -> PolarsResult<BooleanChunked> {
        Ok(match claim {
            Claim::Both(a, b) => self.meets(a, layout)? & self.meets(b, layout)?,
            Claim::Either(a, b) => self.meets(a, layout)? | self.meets(b, layout)?,
            Claim::Not(inner) => !self.meets(inner, layout)?,
            Claim::Compare(a, how, b) => {
                let (a, b) = (self.figures(a, layout)?, self.figures(b, layout)?);
                let gap = &a - &b;
                // `spent < 10% * purse` must not turn on the last bit of a product.
                let noise = unary_elementwise_values::<_, Float64Type, _>(&a, |it| {
                    1e-12 * it.abs().min(1e12)
                });
                let (is_over, is_under) = (gap.gt(&noise), (&gap * -1.0).gt(&noise));
                let holds = match how {
                    Comparison::Greater => is_over,
                    Comparison::Less => is_under,
                    Comparison::AtLeast => !is_under,
                    Comparison::AtMost => !is_over,
                    Comparison::Unequal => is_over | is_under,
                    Comparison::Equal => !(is_over | is_under),
                };
                holds & gap.is_not_nan()
            }
            _ => polars_bail!(ComputeError: "a condition only compares metrics"),
        })
    }

    fn figures(&self, figure: &Figure, layout: Layout) -> PolarsResult<Float64Chunked> {
        Ok(match figure {
            Figure::Number(number) => Float64Chunked::full(PlSmallStr::EMPTY, *number, self.runs()),
            Figure::Measure(measure) => {
                let Estimator { place, heads, .. } = layout(measure.column);
                unary_elementwise_values(self.0[place].i32()?, |it| f64::from(it) / heads)
            }
            Figure::Combine(a, op, b) => {
                let (a, b) = (self.figures(a, layout)?, self.figures(b, layout)?);
                match op {
                    Arithmetic::Add => a + b,
                    Arithmetic::Subtract => a - b,
                    Arithmetic::Multiply => a * b,
                    Arithmetic::Divide => a / b,
                }
            }
        })
    }
}
