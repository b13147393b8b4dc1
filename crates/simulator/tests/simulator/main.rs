//! The simulator, tested from outside as its users call it.

mod apple;
mod google;
mod ocsp;
mod receiver;
mod support;
