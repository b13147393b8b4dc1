//! Moving in from a previous system.

use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{APP, day, new_customer};

use crate::support::{Result, Till, money};

fn guide_example() -> &'static str {
    include_str!("../docs/move-in.md").split("```csv\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap()
}

async fn import(till: &Till, contents: impl AsRef<[u8]>, flags: &[&str]) -> Result<Value> {
    till.write("rows", contents)?;
    Ok(serde_json::from_str(&till.run(&[&["--json", "import", "rows"], flags].concat()).await?.exits(0)?)?)
}

async fn refusal(till: &Till, contents: &str) -> Result<String> {
    till.write("rows", contents)?;
    till.run(&["import", "rows"]).await?.exits(2)
}

fn json_lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn balances_earnings_and_aliases_come_in_once_and_silently() -> Result<()> {
    let (till, clean) = (Till::start().await?, guide_example());
    let tried = import(&till, clean, &["--dry-run"]).await?;
    assert_eq!(till.coins("ann").await?, 0);
    assert_eq!(import(&till, clean, &[]).await?, tried);
    let totals = tried["totals"].as_array().unwrap().iter().map(|row| row["total"].as_str().unwrap_or_default());
    assert_eq!(Vec::from_iter(totals), ["", "-40", "12.50", "120", "30"]);

    let saved = clean.replace(',', ";").replace("12.50", "12,5").replace("2099-01-01", "1.1.2099 00:00");
    let saved = format!("\u{feff}Balances\n;;\n{}", saved.replace("true", "TRUE").replace("id;type", "ID;Type"));
    assert_eq!(import(&till, saved.replace('\n', "\r\n"), &[]).await?["new"], 0);
    let same = json!({ "id": "b1", "type": "balance", "customer": "ann", "wallet": "coins", "amount": 120 });
    assert_eq!(import(&till, json_lines(&[same]), &[]).await?["new"], 0);

    assert_eq!([till.coins("7F0C2C9E-4A55-4C1B-9D53-0D6F3A1B2C4D").await?, till.coins("bob").await?], [150, -40]);
    assert_eq!(till.usd_earnings("ada").await?, money(["0", "12.50", "0"]));
    assert_eq!(till.usd_sales().await?, money(["0", "0", "0"]));
    let announced = "SELECT (SELECT count(*) FROM announcements) + (SELECT count(*) FROM messages)";
    assert_eq!(till.sql().await?.query_one(announced, &[]).await?.get::<_, i64>(0), 0);
    // The promotional coins go first, and earn nothing.
    till.spend("ann", 50, Some("ada")).await?.ok()?;
    assert_eq!(till.usd_earnings("ada").await?, money(["0.10", "12.50", "0"]));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn every_bad_row_is_named_and_nothing_is_imported() -> Result<()> {
    let till = Till::start().await?;
    let header = "id,type,customer,wallet,amount,alias,expires_at,store,app,transaction_id";
    import(&till, format!("{header}\nold,balance,ann,coins,5\nknown,alias,ann,,,device"), &[]).await?;
    let mangled = format!("9,purchase,,,,,,apple,{APP},2.00000E+15");
    let rows = [
        ("1,balance,bob,coins,7", ""),
        ("2,alias,bob,,,phone", ""),
        ("1,balance,cy,coins,7", "also that of line 2"),
        ("old,balance,ann,coins,6", "imported before with other content"),
        ("3,balance,bob,gold,7", "wallet `gold` is not a wallet"),
        ("4,balance,bob,coins,7.5", "is not a whole number"),
        ("5,alias,cy,,,phone", "line 3 gives its alias"),
        ("6,alias,cy,,,device", "already belongs to another"),
        ("7,balance,bob,coins,7,,01/02/2099", "day or month first"),
        ("8,balance,bob,coins,7,,2020-01-01", "already expired"),
        (&mangled, "changed by a spreadsheet"),
        ("10,balance,,coins,7", "customer `` must not be empty"),
        ("11,balance,bob,coins,7,,,,,,x", "a cell has no column"),
    ];
    let error = refusal(&till, &format!("{header}\n{}", rows.map(|row| row.0).join("\n"))).await?;
    for (line, (_, fault)) in (2..).zip(rows) {
        let said = error.lines().find(|said| said.starts_with(&format!("line {line}: ")));
        assert_eq!(said.map(|said| said.contains(fault)), (!fault.is_empty()).then_some(true), "{line}: {error}");
    }
    assert_eq!([till.coins("ann").await?, till.coins("bob").await?], [5, 0]);

    let rounded: String = (1..=5).map(|n| format!("\n{n},purchase,,,,,,apple,{APP},20000001234567{n}0")).collect();
    assert!(refusal(&till, &format!("{header}{rounded}")).await?.contains("ends in 0"));
    assert!(refusal(&till, "id,type,expires\n").await?.contains("`expires` is not a field"));
    assert!(refusal(&till, "{\"id\": 1}\n\n[]\n").await?.contains("line 3: it is not a JSON object"));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn chained_aliases_join_across_batches() -> Result<()> {
    let till = Till::start().await?;
    let row = |n| format!("\nb{n},balance,c{n},coins,1,\na{n},alias,c{},,,c{n}", n / 3 * 3 + (n + 1) % 3);
    let rows: String = (0..300).map(row).collect();
    assert_eq!(import(&till, format!("id,type,customer,wallet,amount,alias{rows}"), &[]).await?["new"], 600);
    for n in [0, 1, 2, 63, 64, 65, 299] {
        assert_eq!(till.coins(&format!("c{n}")).await?, 3);
    }
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cut_over_credits_no_coin_twice_and_loses_none() -> Result<()> {
    let (till, ann) = (Till::start().await?, new_customer());
    let (credited, lifetime) = (Transaction::consumable("coins.100", day(-299.0)).owner(&ann), day(-400.0));
    let lifetime = Transaction::non_consumable("pro.lifetime", lifetime);
    let missed = Purchase::one_time("coins_100", day(-301.0));
    till.deliver([&till.stores.apple.notify("ONE_TIME_CHARGE", &credited, day(-299.0))]).await?;
    till.stores.apple.remember_transaction(&lifetime, day(-400.0));
    till.stores.play.publish(&missed);
    let rows = [
        json!({ "id": 1, "type": "balance", "customer": ann, "wallet": "coins", "amount": 60 }),
        json!({ "id": 2, "type": "purchase", "store": "apple", "app": APP, "transaction_id": lifetime.id(), "customer": ann }),
        json!({ "id": 3, "type": "purchase", "store": "google", "app": APP, "purchase_token": missed.token,
            "kind": "one_time", "customer": ann }),
        json!({ "id": 4, "type": "charge", "store": "google", "app": APP, "purchase_token": missed.token,
            "transaction_id": missed.orders[0].id, "fulfilled": false }),
        json!({ "id": 5, "type": "charge", "store": "apple", "app": APP, "transaction_id": credited.id(),
            "original_transaction_id": credited.original_id(), "fulfilled": true }),
    ];
    for new in [5, 0] {
        assert_eq!(import(&till, json_lines(&rows), &[]).await?["new"], new);
        till.settle().await?;
        let customer = till.customer(&ann).await?;
        assert_eq!((customer.coins(), customer.has("pro")), (160, true));
    }
    assert_eq!(till.usd_sales().await?, money(["10", "0", "8.5"]));
    till.deliver([&till.stores.apple.notify("REFUND", &credited.refunded(day(-1.0)), day(-1.0))]).await?;
    assert_eq!(till.coins(&ann).await?, 60);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_field_that_a_rows_type_does_not_use_is_refused() -> Result<()> {
    let till = Till::start().await?;
    let rows = [
        json!({ "id": 1, "type": "balance", "customer": "ann", "wallet": "coins", "amount": 5, "creator": "ada" }),
        json!({ "id": 2, "type": "alias", "customer": "ann", "alias": "phone", "amount": 5 }),
        json!({ "id": 3, "type": "purchase", "store": "apple", "app": APP, "transaction_id": "7", "kind": "one_time" }),
    ];
    let error = refusal(&till, &json_lines(&rows)).await?;
    for (line, field) in (1..).zip(["creator", "amount", "kind"]) {
        assert!(
            error.lines().any(|said| said.starts_with(&format!("line {line}: ")) && said.contains(field)),
            "{error}"
        );
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_purchase_that_its_store_does_not_know_is_listed_and_importing_again_tries_again() -> Result<()> {
    let till = Till::start().await?;
    let plan = Transaction::subscription("fan.monthly", day(-1));
    let pack = Purchase::one_time("coins_100", day(-1));
    let rows = json_lines(&[
        json!({ "id": "a", "type": "purchase", "store": "apple", "app": APP, "transaction_id": plan.id(),
            "customer": "ann", "creator": "ada" }),
        json!({ "id": "g", "type": "purchase", "store": "google", "app": APP, "purchase_token": pack.token,
            "kind": "one_time", "customer": "ann" }),
    ]);
    import(&till, &rows, &[]).await?;
    till.settle().await?;
    assert_eq!(till.attention().await?, ["failed_import"; 2]);

    till.stores.apple.remember_transaction(&plan, day(-1));
    till.stores.play.publish(&pack);
    for retried in [2, 0] {
        assert_eq!(import(&till, &rows, &[]).await?["retried"], retried);
        till.settle().await?;
    }
    let ann = till.customer("ann").await?;
    assert_eq!((ann.coins(), ann.has("fan:ada"), till.attention().await?.len()), (100, true, 0));
    assert_eq!(till.usd_earnings("ada").await?, money(["3.50", "0", "0"]));
    till.finish().await
}
