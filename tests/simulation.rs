//! Seeded histories of both stores, against the independent model.

use tillbook_simulator::{Driver, History, Stage};

use crate::support::{Options, Result, Till};

async fn simulate(history: History) -> Result<Till> {
    let till = Till::start_with(Options { catalog: Some(history.catalog()), ..Options::default() }).await?;
    let hook = async |stage| {
        match stage {
            Stage::Load { .. } => {}
            Stage::ReviseCatalog => _ = till.apply_catalog(&history.revised_catalog()).await?,
            Stage::Backfill { .. } => {
                till.run(&["backfill", "apple"]).await?.exits(0)?;
                till.run(&["backfill", "google"]).await?.exits(0)?;
            }
        }
        Ok(())
    };
    let outcome = Driver::new(&till.stores, &till).run_with(&history, hook).await?;
    println!("{outcome}");
    assert!(outcome.differences.is_empty(), "{outcome}");
    assert!(outcome.counts.repeats > 0 && outcome.counts.commands > 0, "{outcome}");
    assert_eq!(outcome.counts.lost > 0, history.lost_percent > 0, "{outcome}");
    Ok(till)
}

#[tokio::test(flavor = "multi_thread")]
async fn repeated_and_reordered_deliveries_end_as_the_model_says() -> Result<()> {
    simulate(History { revises_catalog: true, ..History::new(1, 200) }).await?.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backfill_makes_up_for_losing_a_tenth_of_the_notifications() -> Result<()> {
    simulate(History { lost_percent: 10, ..History::new(2, 150) }).await?.finish().await
}

/// `SEEDS="7 8" cargo test --test end_to_end other_seeds -- --ignored --nocapture`
#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes a minute for each seed"]
async fn other_seeds_end_as_the_model_says() -> Result<()> {
    for seed in std::env::var("SEEDS").unwrap_or("3".into()).split_whitespace() {
        let history = History { lost_percent: 5, revises_catalog: true, ..History::new(seed.parse()?, 1000) };
        simulate(history).await?.finish().await?;
    }
    Ok(())
}
