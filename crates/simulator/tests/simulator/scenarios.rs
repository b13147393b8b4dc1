use std::time::Duration;

use tillbook_simulator::scenarios::{self, Cast};
use tillbook_simulator::{Store, Stores, new_customer};

use crate::service;

#[tokio::test]
async fn every_scenario_delivers_each_of_its_steps() {
    let (stores, (client, log)) = (Stores::start().unwrap(), service::start());
    let cast = Cast { beat: Duration::from_millis(4), ..Cast::new(&new_customer(), "coins.100") };
    for scenario in scenarios::all() {
        log.lock().deliveries.clear();
        let mut steps = 0;
        let count = async |_: &str| {
            steps += 1;
            Ok(())
        };
        scenario.run(&stores, &client, &cast, count).await.unwrap();
        let log = log.lock();
        let distinct = if scenario.name == "refund-six-times" { steps - 5 } else { steps };
        assert!(
            steps > 0 && (log.deliveries.len(), log.distinct_deliveries()) == (steps, distinct),
            "{}",
            scenario.name
        );
        assert!(std::ptr::eq(scenarios::find(scenario.store, scenario.name).unwrap(), scenario));
    }
}

#[tokio::test]
async fn a_refund_can_come_before_its_purchase() {
    let (stores, (client, _)) = (Stores::start().unwrap(), service::start());
    let cast = Cast { beat: Duration::from_millis(4), ..Cast::new(&new_customer(), "coins_100") };
    let mut steps = Vec::new();
    let note = async |step: &str| {
        steps.push(step.to_owned());
        Ok(())
    };
    scenarios::find(Store::Google, "refund-first").unwrap().run(&stores, &client, &cast, note).await.unwrap();
    assert_eq!(steps, ["Google refunds it", "The customer buys"]);
}
