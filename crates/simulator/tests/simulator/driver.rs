use std::cell::Cell;

use chrono::Utc;
use serde_json::json;
use tillbook_simulator::{APP, Driver, History, Stage, Stores};

use crate::service;
use crate::support::{apple_token, http, reply};

#[tokio::test]
async fn a_busy_service_gets_everything_and_commands_keep_their_keys() {
    let (stores, (client, log)) = (Stores::start().unwrap(), service::start());
    let mut driver = Driver::new(&stores, &client);
    driver.shrink_runs = 0;
    let outcome = driver.run(&History::new(3, 40)).await.unwrap();
    let (counts, log) = (outcome.counts, log.lock());
    assert_eq!(log.deliveries.len() as u64, counts.deliveries);
    assert_eq!(log.distinct_deliveries() as u64, counts.deliveries - counts.repeats);
    assert!(counts.repeats > 20 && !outcome.to_string().contains("deliveries logged"), "{outcome}");
    let turned_away = Vec::from_iter(log.keys.iter().filter(|(_, was_busy)| *was_busy));
    assert!(!turned_away.is_empty() && turned_away.iter().all(|(key, _)| log.keys.contains(&(key.clone(), false))));
}

#[tokio::test]
async fn a_failure_names_its_seed_and_shrinks_to_one_step() {
    let (stores, (client, _)) = (Stores::start().unwrap(), service::start());
    let outcome = Driver::new(&stores, &client).run(&History::new(5, 12)).await.unwrap();
    assert!(outcome.to_string().starts_with("seed 5: 12 customers"), "{outcome}");
    let story = outcome.story.unwrap();
    assert_eq!(story.lines().filter(|line| line.starts_with("  day ")).count(), 1, "{story}");
    assert!(story.contains("the model says"), "{story}");
}

#[tokio::test]
async fn lost_notifications_are_in_apples_history_when_the_hook_backfills() {
    let (stores, (client, _)) = (Stores::start().unwrap(), service::start());
    let history = History { lost_percent: 20, api_failures: 0, ..History::new(9, 15) };
    let mut driver = Driver::new(&stores, &client);
    driver.shrink_runs = 0;
    let failures = Cell::new(0);
    let backfill = async |stage| {
        if let Stage::Backfill { since } = stage {
            let (start, end) = (since.timestamp_millis(), Utc::now().timestamp_millis());
            let request = http().post(format!("{}/inApps/v1/notifications/history", stores.url()));
            let body = json!({"startDate": start, "endDate": end, "onlyFailures": true});
            let page = reply(request.bearer_auth(apple_token(&stores, APP)).json(&body)).await.body;
            failures.set(page["notificationHistory"].as_array().unwrap().len() as u64);
        }
        Ok(())
    };
    let outcome = driver.run_with(&history, backfill).await.unwrap();
    assert!(failures.get() > 0 && failures.get() == outcome.counts.backfilled, "{} in {outcome}", failures.get());
    assert!(outcome.differences.iter().any(|difference| difference.text.starts_with("deliveries logged")));
    assert!(driver.run(&history).await.is_err());
}
