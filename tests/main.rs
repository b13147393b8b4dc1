//! End-to-end tests: the real binary, on real PostgreSQL, with fake stores on loopback.

mod actions;
mod apple;
mod books;
mod console;
mod google;
mod import;
mod reconcile;
mod setup;
mod simulation;
mod support;
mod wallets;
