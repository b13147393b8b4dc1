//! End-to-end tests: the real binary, on real PostgreSQL, with fake stores on loopback.

mod reconcile;
mod simulation;
mod support;
