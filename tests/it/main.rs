//! Tests that use Respite as its users do. They share one binary, so that it is linked once.

mod advice;
mod breakdown;
mod cases;
mod changes;
mod exact;
mod explore;
mod games;
mod layers;
mod library;
mod limits;
mod manual;
mod messages;
mod notation;
mod output;
mod rare;
mod released;
mod seeds;
mod start;
mod support;
mod warnings;
