//! Tillbook's rules: money, facts, the catalog and the fold.
