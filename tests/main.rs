//! End-to-end tests: the real binary, on real PostgreSQL, with fake stores on loopback.

mod faults;
mod fuzz;
mod limits;
mod log;
mod postgres;
mod simulation;
mod support;
mod trust;
mod upgrades;
