//! Holds the compiler and the three engines to a plain interpreter of the model, on generated
//! rulebooks and on the shipped scenarios.

mod cases;
mod distributions;
mod generator;
mod purses;
mod reference;
mod strategies;
mod throws;
mod trajectories;
