//! Tests that use Respite as its users do. They share one binary, so that it is linked once.

mod advice;
mod baselines;
mod breakdown;
mod cases;
mod changes;
mod exact;
mod explore;
mod folders;
mod games;
mod generated;
mod layers;
mod library;
mod limits;
mod manual;
mod messages;
mod notation;
mod optimize;
mod output;
mod rare;
mod reading;
mod released;
mod seeds;
mod start;
mod support;
mod warnings;
