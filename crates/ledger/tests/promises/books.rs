//! Folds events as a projector does, saving and loading each stream's state between them.

use std::collections::BTreeMap;

use tillbook_ledger::catalog::{Catalog, History};
use tillbook_ledger::entry::{Account, Booked};
use tillbook_ledger::event::{Content, Event, Logged};
use tillbook_ledger::fact::{ChargeKind, Details, Fact, Price, Rank, Snapshot, Stamped, Statement};
use tillbook_ledger::fold::{FoldError, Stream};
use tillbook_ledger::id::Purchase;
use tillbook_ledger::money::Ratio;
use tillbook_ledger::record::{ChargeRecord, Lot, Output, Record};
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Store, Text, Time};
use uuid::Uuid;

const CATALOG: &str = r#"
opens_at = 2026-01-10T00:00:00Z
payouts = { hold_days = 3 }
wallets.coins.creator_earns = { amount = "0.005", currency = "USD" }
products = [
    { apple = "pack", grants = { coins = 100 } },
    { apple = "basic", grants = { coins = 30 }, entitlements = ["pro"], coins_expire_days = 0 },
    { apple = "plus", grants = { coins = 70 }, entitlements = ["pro"], creator = "ada", creator_share = "0.5" },
]"#;

/// Days since the start of 2026.
pub fn day(days: i64) -> Time {
    "2026-01-01T00:00:00Z".parse::<Time>().unwrap().plus(days * DAY_MS)
}

pub fn stamped<T>(at: Time, value: T) -> Stamped<T> {
    Stamped { rank: Rank::Stated, at, value }
}

/// A charge as the store shows it at `seen`. A period lasts 30 days.
pub fn snapshot(id: &str, kind: ChargeKind, product: &str, bought: Time, seen: Time) -> Snapshot {
    let details = Details { country: "US".into(), ..Details::of(product.into()) };
    let end = (kind == ChargeKind::Period).then(|| bought.plus(30 * DAY_MS));
    Snapshot {
        references: vec![id.into()],
        price: Some(stamped(seen, Price { currency: "USD".into(), gross: 9_990_000, tax: None, proceeds: None })),
        paid_period: end.map(|end| (end, bought)),
        expires_at: end.map(|end| stamped(seen, end)),
        ..Snapshot::new(id.into(), kind, bought, stamped(seen, details))
    }
}

pub fn refund(at: Time, percent: i64) -> Vec<Statement> {
    vec![Statement {
        refunded_at: at,
        share: Ratio::share(percent, 100),
        stated_at: at,
        revokes: true,
        is_guess: false,
        may_be_upgrade: false,
    }]
}

#[derive(Default)]
pub struct Books {
    pub history: History,
    pub now: Time,
    pub entries: Vec<(Uuid, Booked)>,
    pub lots: BTreeMap<(Uuid, Text, i32), Lot>,
    pub charges: BTreeMap<(Uuid, Text), ChargeRecord>,
    streams: BTreeMap<Uuid, (Vec<Logged>, Vec<u8>)>,
}

impl Books {
    pub fn new() -> Self {
        let mut books = Self::default();
        books.history.push(Event::CatalogApplied(Catalog::parse(CATALOG).unwrap()), day(0));
        books
    }

    pub fn hear(&mut self, stream: Uuid, snapshot: Snapshot) {
        let purchase = Purchase { store: Store::Apple, app: "app".into(), id: "original".into() };
        self.append(stream, Content::Facts(vec![Fact::Purchase(purchase), Fact::Charge(snapshot.into())]));
    }

    pub fn record(&mut self, stream: Uuid, event: Event) {
        self.append(stream, Content::Own(event.into()));
    }

    /// Checks on the way that the saved state gives just what a replay of the whole stream does.
    fn append(&mut self, id: Uuid, content: Content) {
        let (events, saved) = self.streams.entry(id).or_default();
        let event = Logged { n: events.len() as i32 + 1, recorded_at: self.now, epoch: self.history.epoch(), content };
        let (mut replayed, mut output) = (Stream::default(), Output::default());
        events.push(event.clone());
        for event in events.iter() {
            output = Output::default();
            replayed.apply(id, event, &self.history, &mut output).unwrap();
        }
        let (mut resumed, mut resumed_output) = (Stream::load(saved).unwrap_or_default(), Output::default());
        *saved = replayed.save();
        match resumed.apply(id, &event, &self.history, &mut resumed_output) {
            Ok(()) => {
                assert_eq!((&resumed_output.entries, &resumed_output.records), (&output.entries, &output.records));
                assert_eq!(&resumed.save(), saved);
            }
            Err(error) => assert_eq!(error, FoldError::NeedsHistory),
        }

        self.entries.extend(output.entries.into_iter().map(|booked| (id, booked)));
        for record in output.records {
            match record {
                Record::Lot(lot) => drop(self.lots.insert((id, lot.charge.clone(), lot.part), lot)),
                Record::Charge(charge) => drop(self.charges.insert((id, charge.key.clone()), *charge)),
                _ => {}
            }
        }
    }

    pub fn total(&self, unit: &str, accounts: &[Account], include: impl Fn(&Booked) -> bool) -> i64 {
        let included =
            self.entries.iter().map(|(_, booked)| booked).filter(|it| it.entry.label.unit == unit && include(it));
        included.flat_map(|booked| accounts.iter().map(|account| booked.entry.amounts.get(*account))).sum()
    }
}
