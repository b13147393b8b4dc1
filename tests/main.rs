//! End-to-end tests: the real binary, on real PostgreSQL, with fake stores on loopback.

mod actions;
mod apple;
mod books;
mod console;
mod faults;
mod fuzz;
mod google;
mod import;
mod limits;
mod log;
mod postgres;
mod reconcile;
mod setup;
mod simulation;
mod support;
mod trust;
mod upgrades;
mod wallets;
