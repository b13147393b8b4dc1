//! Tillbook's storage: the log, projections, jobs and queries.
