//! A self-hosted, event-sourced ledger for App Store and Google Play purchases.
