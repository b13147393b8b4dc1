//! The simulator, tested from outside as its users call it.

mod apple;
mod driver;
mod google;
mod history;
mod ocsp;
mod receiver;
mod reports;
mod scenarios;
mod service;
mod support;
