//! The rules of `docs/rules.md`, each as a story: what happens, and the statement that it leads to.
//!
//! A story is told in the stores' own payloads, and then folded again in every order. Its statement is a snapshot:
//! `INSTA_UPDATE=always cargo test --test stories` writes new ones, to be read before they are committed.

mod access;
mod books;
mod catalog;
mod charges;
mod coins;
mod creators;
mod manual;
mod owners;
mod refunds;
mod statement;
mod stores;
mod story;
mod upgrades;

use tillbook_ledger::Store;

use self::story::Story;

/// Tells a story once for each store. The snapshot is named after the test.
fn tell(stores: &[Store], plot: impl Fn(&mut Story)) {
    let told = stores.iter().map(|&store| {
        let mut story = Story::new(store);
        plot(&mut story);
        story.finish()
    });
    let text = Vec::from_iter(told).join("\n");
    let name = std::thread::current().name().expect("a test's thread has its name").replace("::", "-");
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

const APPLE: &[Store] = &[Store::Apple];
const GOOGLE: &[Store] = &[Store::Google];
const BOTH: &[Store] = &[Store::Apple, Store::Google];
