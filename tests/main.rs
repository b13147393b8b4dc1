//! End-to-end tests: the real binary, on real PostgreSQL, with fake stores on loopback.

mod import;
mod reconcile;
mod simulation;
mod support;
