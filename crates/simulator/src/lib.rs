//! Fake stores, generated histories and an independent model for testing Tillbook.
