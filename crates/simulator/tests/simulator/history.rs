use serde_json::Value;
use tillbook_simulator::History;

#[test]
fn the_figures_follow_the_seed_and_not_the_edition() {
    let history = History::new(21, 50);
    let second_edition = History { edition: 1, ..history.clone() };
    assert_eq!(history.comparison(), second_edition.comparison());
    assert_ne!(history.comparison(), History { seed: 22, ..history }.comparison());
}

#[test]
fn a_handler_that_acts_on_every_delivery_overstates_sales() {
    let comparison = History::new(1, 300).comparison();
    assert!(
        comparison.model.sales.iter().all(|(currency, sales)| sales.gross < comparison.naive.sales[currency].gross)
    );
    assert_eq!(comparison.model.sales.len(), 4);
    assert!(comparison.wrong_balances > 100, "{comparison:?}");
}

#[test]
fn the_catalog_is_toml() {
    let catalog: Value = toml::from_str(&History::new(1, 1).catalog()).unwrap();
    assert_eq!(catalog["payouts"]["minimum"]["JPY"], "1600");
    assert_eq!(catalog["products"][7]["entitlements"][1], "max");
}
