//! Tillbook's work: ingest, commands, projector and job tasks.
