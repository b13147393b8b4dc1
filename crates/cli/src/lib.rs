//! The private PostgreSQL cluster, which the `tillbook` binary, its tests and its benchmarks share.

pub mod cluster;
