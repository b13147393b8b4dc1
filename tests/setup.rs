//! The first steps: the demo, `init`, settings, the catalog, `simulate`, and the documented interface.

use std::path::Path;

use serde_json::{Value, json};
use strum::VariantArray;
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::{day, new_customer};
use tokio::process::Command;

use crate::support::{API_KEY, Options, Ran, Result, TILLBOOK, Till, catalog, free_port, wait_until};

fn tillbook(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(TILLBOOK);
    command.args(arguments.split(' ')).current_dir(folder).env_remove("DATABASE_URL").kill_on_drop(true);
    command
}

async fn run(folder: &Path, arguments: &str) -> Result<Ran> {
    Ran::from(&mut tillbook(folder, arguments)).await
}

#[tokio::test]
async fn the_demo_agrees_with_the_model_and_exits_without_a_terminal() -> Result<()> {
    let said = run(tempfile::tempdir()?.path(), "demo --port 0").await?.exits(0)?;
    let row = |start: &str| {
        said.lines()
            .find_map(|line| line.trim().strip_prefix(start))
            .map(|rest| Vec::from_iter(rest.split_whitespace()))
    };
    assert_eq!(
        (row("wrong balances").unwrap()[0], row("the refund arrives six times").unwrap()[1]),
        ("0", "0"),
        "{said}"
    );
    Ok(())
}

#[tokio::test]
async fn init_writes_files_that_work_and_a_scenario_plays_to_a_development_instance() -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();
    assert!(run(folder, "serve").await?.exits(2)?.contains("DATABASE_URL"));
    run(folder, "init").await?.exits(0)?;
    assert!(run(folder, "init").await?.exits(2)?.contains("exists already"));
    for expected in ["Logged catalog version 1", "unchanged"] {
        assert!(run(folder, "catalog apply catalog.toml").await?.exits(0)?.contains(expected));
    }

    let scenario =
        format!("simulate run apple purchase --customer {} --product coins.100 --step-ms 10", new_customer());
    assert!(
        run(folder, &format!("--config tillbook.toml {scenario}"))
            .await?
            .exits(2)?
            .contains("does not point at the simulated stores")
    );
    run(folder, &format!("simulate init --stores-port {}", free_port())).await?.exits(0)?;
    let (file, port) = (folder.join("tillbook.dev.toml"), free_port());
    std::fs::write(&file, std::fs::read_to_string(&file)?.replace(":8080", &format!(":{port}")))?;
    run(folder, "--config tillbook.dev.toml catalog apply catalog.toml").await?.exits(0)?;
    let mut serve = tillbook(folder, "--config tillbook.dev.toml serve").stderr(std::process::Stdio::null()).spawn()?;
    wait_until("the port", async || Ok(tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok())).await?;
    assert!(run(folder, &scenario).await?.exits(0)?.contains(r#""coins":100"#));
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(serve.id().unwrap() as i32), nix::sys::signal::Signal::SIGTERM)?;
    assert!(serve.wait().await?.success());
    Ok(())
}

#[tokio::test]
async fn wrong_settings_and_catalogs_name_the_file_the_key_and_the_cause() -> Result<()> {
    let till = Till::start().await?;
    for (settings, words) in [
        ("lisen = 1", "lisen"),
        ("[apple]\napi_url = \"http://example.com\"", "apple.api_url"),
        ("[[apple.apps]]\nbundle_id = \"a\"\nkey_id = \"k\"", "apple.apps[0]"),
        ("[[google.apps]]\npackage_name = \"a\"", "google.push_audience"),
        ("[[endpoints]]\nurl = \"https://example.com\"\nsecret = \"short\"", "endpoints[0].secret"),
    ] {
        till.write("bad.toml", settings)?;
        let said = till.run(&["--config", "bad.toml", "verify"]).await?.exits(2)?;
        assert!(said.contains("bad.toml") && said.contains(words), "{said}");
    }
    let overridden =
        Ran::from(till.instance.command(&["verify"]).env("TILLBOOK_APPLE__APPS__0__APP_APPLE_ID", "x")).await?;
    assert!(overridden.exits(2)?.contains("apple.apps[0].app_apple_id"));

    till.buy("coins.100", &new_customer(), -1.0).await?;
    let opening = catalog().lines().next().unwrap().to_owned();
    for (from, to, words) in [
        ("coins = 100", "shells = 100", "products[0].grants.shells"),
        ("\"0.19\"", "\"19\"", "apple.rates[0].tax"),
        ("creator_share", "creator_shares", "creator_shares"),
        ("pro.monthly", "coins.100", "listed twice"),
        (&opening, "opens_at = 2020-01-01T00:00:00Z", "must stay"),
    ] {
        till.write("bad.toml", catalog().replace(from, to))?;
        let said = till.run(&["catalog", "apply", "bad.toml"]).await?.exits(2)?;
        assert!(said.contains("bad.toml") && said.contains(words), "{said}");
    }
    Ok(())
}

#[tokio::test]
async fn the_manual_lists_every_route_and_error_code() -> Result<()> {
    let (till, manual) = (Till::start().await?, include_str!("../docs/api.md"));
    let document: Value = till.send("GET", "/openapi.json", None, None).await?.ok()?;
    let codes = tillbook_service::Code::VARIANTS.iter().map(|code| format!("`{code}`"));
    let routes = document["paths"].as_object().unwrap().keys().map(|path| format!("{path}`"));
    assert_eq!(Vec::from_iter(codes.chain(routes).filter(|name| !manual.contains(name))), [""; 0]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs Node.js and `npm install`"]
async fn the_backend_example_claims_checks_spends_and_verifies() -> Result<()> {
    let till = Till::start_with(Options { messages: true, ..Options::default() }).await?;
    let call = async |function, parameters: Value| {
        let mut node = Command::new("node");
        node.args([concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/try.mjs"), function, &parameters.to_string()]);
        node.env("LEDGER_URL", till.instance.url())
            .env("LEDGER_KEY", API_KEY)
            .env("LEDGER_SECRET", till.stores.receiver.secret());
        anyhow::Ok(serde_json::from_str::<Value>(&Ran::from(&mut node).await?.exits(0)?)?)
    };
    let signed = till.stores.apple.signer().transaction(&Transaction::subscription("max.monthly", day(-1.0)), day(0.0));
    assert_eq!(
        [call("claim", json!(["user/1", signed])).await?, call("hasAccess", json!(["user/1", "max"])).await?],
        [true, true]
    );
    for (id, expected) in [("gift-1", json!(100)), ("gift-1", json!(100)), ("gift-2", Value::Null)] {
        assert_eq!(call("give", json!(["user/1", 200, "ada", id])).await?, expected);
    }
    till.settle().await?;
    let message = till.stores.receiver.attempts().remove(0);
    assert_eq!(call("readMessage", json!([message.body, message.headers])).await?, message.json());
    assert!(
        call("readMessage", json!([message.body.replace("production", "sandbox"), message.headers])).await.is_err()
    );
    Ok(())
}

#[tokio::test]
#[ignore = "needs schemathesis"]
async fn the_api_keeps_to_its_openapi_document() -> Result<()> {
    let till = Till::start().await?;
    let checks =
        "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth";
    let mut schemathesis = Command::new("schemathesis");
    schemathesis.args([
        "run",
        &format!("{}/openapi.json", till.instance.url()),
        "--checks",
        checks,
        "--max-examples",
        "15",
        "--seed",
        "1",
    ]);
    schemathesis.args(["--header", &format!("Authorization: Bearer {API_KEY}")]).current_dir(till.folder());
    Ran::from(&mut schemathesis).await?.exits(0)?;
    till.finish().await
}

#[tokio::test]
async fn the_doctor_follows_a_test_notification_and_names_each_fault() -> Result<()> {
    let till = Till::start().await?;
    till.stores.apple.set_webhook_url(&format!("{}/webhooks/apple", till.instance.url()));
    assert!(till.run(&["doctor"]).await?.exits(0)?.contains("Apple sent it, and it is in the log"));

    till.stores.apple.fail_next([tillbook_simulator::apple::Failure::Status(401)]);
    till.stores.play.fail_next("voided", [tillbook_simulator::google::Failure::Error(403, "permissionDenied")]);
    let said = till.run(&["doctor"]).await?.exits(1)?;
    assert!(
        said.matches("FAULT").count() == 2
            && said.contains("In-App Purchase key")
            && said.contains("View financial data"),
        "{said}"
    );
    Ok(())
}
