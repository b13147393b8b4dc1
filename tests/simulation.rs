//! Seeded histories of both stores, against the independent model.

use tillbook_simulator::{Driver, History, Stage};

use crate::support::{Options, Result, Till};

async fn simulate(history: History) -> Result<Till> {
    let till = Till::start_with(Options { catalog: Some(history.catalog()), ..Options::default() }).await?;
    let backfill = async |stage| {
        if matches!(stage, Stage::Backfill { .. }) {
            till.run(&["backfill", "apple"]).await?.exits(0)?;
            till.run(&["backfill", "google"]).await?.exits(0)?;
        }
        Ok(())
    };
    let outcome = Driver::new(&till.stores, &till).run_with(&history, backfill).await?;
    assert!(outcome.differences.is_empty(), "{outcome}");
    assert!(outcome.counts.repeats > 0 && outcome.counts.commands > 0, "{outcome}");
    assert_eq!(outcome.counts.lost > 0, history.lost_percent > 0, "{outcome}");
    Ok(till)
}

#[tokio::test(flavor = "multi_thread")]
async fn repeated_and_reordered_deliveries_end_as_the_model_says() -> Result<()> {
    simulate(History::new(1, 200)).await?.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backfill_makes_up_for_losing_a_tenth_of_the_notifications() -> Result<()> {
    simulate(History { lost_percent: 10, ..History::new(2, 150) }).await?.finish().await
}
