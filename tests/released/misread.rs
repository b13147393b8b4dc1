//! What release 0.1 misread is put right by the upgrade, and its closed month stays as it was.

use tillbook_simulator::Time;

use crate::support::database::empty_projections;
use crate::support::{Result, Till, money};

/// Written by release 0.1, which was sent these in October 2026 and then closed that month:
///
/// - `ann` bought a pack, gave 60 coins to `ada`, and was refunded by a transaction whose ids were numbers;
/// - `bob` bought a pack that came under two original ids, and spent 30 coins;
/// - `cy` bought a subscription, whose next period had a new original id and no account token;
/// - `di` bought a Google subscription with 300 coins, which was revoked with half its price refunded;
/// - `eve` paid 0.20 for a Google proration of that subscription, and spent 100 coins.
const DATABASE: &str = include_str!("format-1/misread.sql");
const CLOSED_JOURNAL: &str = include_str!("format-1/misread-october.csv");

async fn october(till: &Till) -> Result<String> {
    till.run(&["export", "journal", "--format", "csv", "--to", "2026-10-31"]).await?.exits(0)
}

#[tokio::test(flavor = "multi_thread")]
async fn each_charge_is_booked_once_and_in_full_and_october_does_not_change() -> Result<()> {
    let till = super::open(DATABASE).await?;
    let (from, to): (Time, Time) = ("2026-10-01T00:00:00Z".parse()?, "2099-01-01T00:00:00Z".parse()?);
    for _ in ["after the upgrade", "after a rebuild"] {
        let mut coins = Vec::new();
        for customer in ["ann", "bob", "cy", "di", "eve"] {
            coins.push(till.coins(customer).await?);
        }
        assert_eq!(coins, [0, 70, 600, 150, -94]);
        assert_eq!(till.usd_earnings("ada").await?, money(["0", "0", "0"]));
        let sales = &till.sales(from, to).await?["USD"];
        assert_eq!([sales.gross, sales.refunds], money(["50.20", "15"]));
        assert_eq!(october(&till).await?, CLOSED_JOURNAL);
        assert_eq!(till.attention().await?, [""; 0]);

        empty_projections(&till.sql().await?).await?;
        till.run(&["rebuild"]).await?.exits(0)?;
    }
    till.finish().await
}
