//! End-to-end tests: the real binary, on real PostgreSQL, with fake stores on loopback.

mod apple;
mod backfill;
mod books;
mod console;
mod faults;
mod fuzz;
mod google;
mod import;
mod input;
mod limits;
mod log;
mod messages;
mod monitoring;
mod payouts;
mod postgres;
mod reconcile;
mod refund_requests;
mod released;
mod roles;
mod setup;
mod simulation;
mod support;
mod trust;
mod upgrades;
mod wallets;
