//! The console's guards, over plain HTTP.

mod browser;

use reqwest::StatusCode;
use tillbook_simulator::new_customer;

use crate::support::console::Visitor;
use crate::support::{API_KEY, Result, Till};

#[tokio::test]
async fn a_session_has_its_keys_role_and_ends_with_it() -> Result<()> {
    let till = Till::start().await?;
    let key =
        async |role| anyhow::Ok(till.run(&["keys", "create", role, "--role", role]).await?.exits(0)?.trim().to_owned());
    for refused in ["wrong".into(), key("app").await?] {
        assert_eq!(Visitor::sign_in(&till, &refused).await?.get("").await?.0, StatusCode::SEE_OTHER);
    }
    let (support, finance) = (
        Visitor::sign_in(&till, &key("support").await?).await?,
        Visitor::sign_in(&till, &key("finance").await?).await?,
    );
    for page in ["/payouts", "/reports", "/reconcile"] {
        assert_eq!(
            [support.get(page).await?.0, finance.get(page).await?.0],
            [StatusCode::FORBIDDEN, StatusCode::OK],
            "{page}"
        );
    }

    let adjust = async |visitor: &Visitor, site, csrf: &str| {
        let form = [
            ("id", "1"),
            ("action", "adjust"),
            ("wallet", "coins"),
            ("amount", "5"),
            ("reason", "sorry"),
            ("once", "a"),
            ("csrf", csrf),
        ];
        visitor.post("/customer", site, &form).await
    };
    let (own, others) = (support.csrf().await?, finance.csrf().await?);
    for (visitor, site, csrf) in
        [(&finance, "same-origin", &others), (&support, "same-origin", &others), (&support, "cross-site", &own)]
    {
        assert_eq!(adjust(visitor, site, csrf).await?, StatusCode::FORBIDDEN);
    }
    for _ in 0..2 {
        assert_eq!((adjust(&support, "same-origin", &own).await?, till.coins("1").await?), (StatusCode::SEE_OTHER, 5));
    }

    till.run(&["keys", "revoke", "support"]).await?.exits(0)?;
    finance.post("/sign-out", "same-origin", &[("csrf", &others)]).await?;
    assert_eq!([support.get("").await?.0, finance.get("").await?.0], [StatusCode::SEE_OTHER; 2]);
    Ok(())
}

#[tokio::test]
async fn outside_text_stays_text() -> Result<()> {
    let (till, user, script) = (Till::start().await?, new_customer(), "\"><script>alert(1)</script>");
    let odd = till.buy(script, &user, -1.0).await?;
    till.buy("coins.100", &user, -1.0).await?;
    till.spend(&user, 5, Some(script)).await?.ok()?;
    let admin = Visitor::sign_in(&till, API_KEY).await?;
    let pages = [
        format!("/customer?id={user}"),
        format!("/purchase?id={}", odd.id()),
        "/attention".into(),
        "/reports?by=product".into(),
    ];
    for page in pages.into_iter().chain([format!("/creator?id={script}"), format!("/search?q=x{script}")]) {
        let (status, html) = admin.get(&page).await?;
        assert!(status == StatusCode::OK && html.contains("alert(1)") && !html.contains("<script"), "{page}: {html}");
    }
    Ok(())
}
