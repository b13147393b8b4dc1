//! Order does not matter: the same facts give the same books, however they are ordered or repeated.

use std::collections::BTreeMap;

use proptest::prelude::*;
use tillbook_ledger::fact::{ChargeKind, Snapshot};
use uuid::Uuid;

use crate::books::{Books, day, refund, snapshot, stamped};

/// Something that a store may say about the charge that began on day `bought`, some days later.
fn news(kind: ChargeKind, bought: i64) -> impl Strategy<Value = Snapshot> {
    let token = prop::option::weighted(0.3, prop::sample::select(vec!["ann", "bob"]));
    (0..9_u8, 0..50_i64, 1..=100_i64, token).prop_map(move |(what, later, percent, token)| {
        let product = if kind == ChargeKind::OneTime { "pack" } else { ["basic", "plus"][(bought % 4 / 2) as usize] };
        let (id, seen) = (bought.to_string(), day(bought + later));
        let mut it = snapshot(&id, kind, product, day(bought), seen);
        it.token = token.map(|token| (seen, token.into()));
        match what {
            0 => it.refunds = refund(seen, 100),
            1 => it.refunds = refund(seen, percent),
            2 => it.reversals = vec![seen],
            3 => it.price = None,
            4 if kind == ChargeKind::Period => it.grace_until = Some(day(bought + 46)),
            5 if kind == ChargeKind::Period => it.expires_at = Some(stamped(seen, day(bought + 40))),
            6 => it.is_upgrade = true,
            _ => {}
        }
        if kind == ChargeKind::Lasting {
            (it.id, it.first_purchased_at) = ("original".into(), day(12));
        }
        it
    })
}

/// The news of one purchase. A subscription is long enough to outgrow its saved state, and to reach a second year.
fn purchase() -> impl Strategy<Value = Vec<Snapshot>> {
    let gaps = prop::collection::vec(prop_oneof![8 => Just(30_i64), 1 => 1..30_i64, 1 => 31..100_i64], 1..18);
    let kind =
        prop::sample::select(vec![ChargeKind::Period, ChargeKind::Period, ChargeKind::Lasting, ChargeKind::OneTime]);
    (kind, gaps).prop_flat_map(|(kind, mut gaps)| {
        gaps.truncate(if kind == ChargeKind::Period { 18 } else { 3 });
        let first = if kind == ChargeKind::Lasting { 12 } else { 2 };
        let starts = gaps.into_iter().scan(first, |start, gap| Some(std::mem::replace(start, *start + gap)));
        starts
            .map(|bought| prop::collection::vec(news(kind, bought), 1..4))
            .collect::<Vec<_>>()
            .prop_map(|news| news.concat())
    })
}

/// Totals by the time they took effect, coins by customer, and access.
fn outcome(news: &[Snapshot]) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut books = Books::new();
    news.iter().for_each(|snapshot| books.hear(Uuid::max(), snapshot.clone()));
    let mut totals = BTreeMap::new();
    for (_, booked) in &books.entries {
        let label = &booked.entry.label;
        for (account, amount) in booked.entry.amounts.postings() {
            let parties = (label.customer.clone(), label.creator.clone(), label.payable_at);
            *totals.entry((label.effective_at, label.unit.clone(), account, parties)).or_insert(0) += amount;
        }
    }
    totals.retain(|_, amount| *amount != 0);
    let coins: Vec<_> = books.lots.into_values().filter(|lot| lot.coins != 0).collect();
    let access: Vec<_> =
        books.charges.into_values().filter_map(|it| Some((it.access?, it.customer, it.product))).collect();
    (totals, coins, access)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_order_and_any_repeats_give_the_same_books(
        (news, shuffled) in purchase().prop_flat_map(|news| {
            let repeated = [&news[..], &news[..news.len() / 3]].concat();
            (Just(news), Just(repeated).prop_shuffle())
        })
    ) {
        prop_assert_eq!(outcome(&news), outcome(&shuffled));
    }
}
