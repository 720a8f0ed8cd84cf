//! Tests that use Respite as its users do. They share one binary, so that it is linked once.

mod cases;
mod changes;
mod exact;
mod explore;
mod games;
mod limits;
mod manual;
mod messages;
mod output;
mod seeds;
mod start;
mod support;
