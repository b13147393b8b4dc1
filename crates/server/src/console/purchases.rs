//! A purchase with its timeline, and a notification as it came.

use actix_web::{get, post, web};
use serde::Deserialize;
use tillbook_ledger::entry::{Account, EntryKind};
use tillbook_ledger::money;
use tillbook_service::keys::Role;
use tillbook_service::reads::entries::EntryView;
use tillbook_service::reads::purchases::{ChargeView, EventView};
use uuid::Uuid;

use super::session::{Shown, Visit, redirect};
use super::view::*;

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(purchase).service(assign).service(delivery);
}

#[derive(Deserialize)]
pub struct Subject {
    pub id: String,
}

pub fn kind_badge(kind: EntryKind) -> Value {
    use EntryKind::*;
    let tone = match kind {
        Refund | Clawback | PayoutFailure => Tone::Bad,
        Sale | Grant | Earning | Gift | RefundReversal => Tone::Good,
        _ => Tone::Plain,
    };
    badge(kind, tone)
}

fn state(charge: &ChargeView) -> Value {
    match (charge.waits_for.first(), charge.refunded_share.as_str()) {
        (_, "1") => badge("refunded", Tone::Bad),
        (Some(wait), _) => badge(format!("waits for {wait}"), Tone::Warn),
        _ if charge.before_opening => badge("before the opening", Tone::Plain),
        (None, "0") => badge("booked", Tone::Good),
        (None, _) => badge("partly refunded", Tone::Warn),
    }
}

/// `about` names the last column, and fills it.
pub fn list_charges(page: &mut Page, charges: &[ChargeView], about: (&str, fn(&ChargeView) -> Value)) {
    let row = |charge: &ChargeView| {
        let gross =
            charge.gross.as_ref().zip(charge.currency.as_ref()).map(|(gross, currency)| format!("{gross} {currency}"));
        let (store, product) = (charge.store.map_or(text("grant"), text), maybe(charge.product.as_ref(), text));
        let until = maybe(charge.access_until, |until| text(until.date()));
        let reference = purchase_link(charge.purchase, charge.reference.as_ref());
        vec![
            moment(charge.purchased_at),
            store,
            reference,
            product,
            maybe(gross, number),
            until,
            state(charge),
            about.1(charge),
        ]
    };
    page.table(
        &["bought", "store", "charge", "product", "price", "access until", "state", about.0],
        charges.iter().map(row),
        "No charges.",
    );
}

fn entry_line(entry: &EntryView) -> Vec<Value> {
    let postings: Vec<String> =
        entry.postings.iter().map(|posting| format!("{} {}", words(posting.account), posting.amount)).collect();
    let mut line = vec![
        kind_badge(entry.kind),
        Value::Moment(entry.booked_on.to_string()),
        text(format!("{}: {}", entry.unit, postings.join(", "))),
    ];
    line.extend(entry.creator.as_ref().map(|creator| link("creator", creator)));
    line
}

fn step(event: &EventView, at: tillbook_ledger::Time) -> Step {
    let name = words(&event.kind);
    let kind =
        event.delivery_id.as_ref().map_or(text(&name), |id| Value::Link(name.clone(), href("delivery", &[("id", id)])));
    let mut head = vec![Value::Id(format!("#{}", event.n)), kind, moment(at)];
    head.extend(event.actor.as_ref().map(|actor| text(format!("by {actor}"))));
    let is_refund = event
        .entries
        .iter()
        .any(|entry| matches!(entry.kind, EntryKind::Refund | EntryKind::Upgrade) && money::is_wallet(&entry.unit));
    head.extend(is_refund.then(|| Value::Link("Follow the coins".into(), "#where-the-coins-went".into())));
    Step { head, entries: event.entries.iter().map(entry_line).collect() }
}

/// What an entry did to the coins or to a creator, in words.
fn trace(entry: &EntryView) -> Option<Vec<Value>> {
    let phrases = entry.postings.iter().filter_map(|posting| {
        let (is_credit, size, unit) =
            (posting.amount.starts_with('-'), posting.amount.trim_start_matches('-'), &entry.unit);
        let [debit, credit] = match posting.account {
            Account::Wallets => ["left the wallet", "went into the wallet"],
            Account::CustomerDebt => ["became debt", "came off the debt"],
            Account::CoinsClawedBack => ["taken back from gifts", "restored to gifts"],
            Account::CreatorPayables => ["clawed back", "earned"],
            _ => return None,
        };
        Some(format!("{size} {unit} {}", if is_credit { credit } else { debit }))
    });
    let phrases: Vec<String> = phrases.collect();
    let creator = maybe(entry.creator.as_ref(), |creator| link("creator", creator));
    let spend = maybe(entry.cause, |id| Value::Id(id.simple().to_string()[24..].into()));
    (!phrases.is_empty())
        .then(|| vec![moment(entry.effective_at), kind_badge(entry.kind), spend, creator, text(phrases.join("; "))])
}

#[get("/purchase")]
async fn purchase(mut visit: Visit) -> Shown {
    let Subject { id } = visit.query()?;
    let found = visit.service.purchase(&id).await?;
    let first = found.charges.first();
    let mut page = Page::new(format!(
        "Purchase {}",
        first.and_then(|charge| charge.reference.clone()).unwrap_or(found.id.to_string())
    ));
    if first.is_some_and(|charge| charge.environment != tillbook_ledger::Environment::Production) {
        page.note(Tone::Warn, "This is a sandbox purchase. It counts only in the sandbox's books.");
    }
    list_charges(
        &mut page,
        &found.charges,
        ("customer", |charge| maybe(charge.customer.as_ref(), |id| link("customer", id))),
    );
    if visit.is(Role::Support) && first.is_some_and(|charge| charge.store.is_some()) {
        let form =
            Form::post("purchase/owner", "Assign").hidden("id", found.id).required("text", "customer", "Customer");
        page.add(Block::Folded(
            "Assign it to a customer",
            form.optional("checkbox", "transfer", "Take its access from its present owner", false),
        ));
    }

    let traced = found.events.iter().flat_map(|event| &event.entries).filter_map(trace);
    page.heading("Where the coins went").table(
        &["when", "kind", "spend", "creator", "what moved"],
        traced,
        "It gave no coins and no earnings.",
    );
    let mut by_store: Vec<&EventView> = found.events.iter().collect();
    by_store.sort_by_key(|event| event.happened_at);
    page.heading("Timeline").add(Block::Timelines(vec![
        ("As it happened", by_store.iter().map(|event| step(event, event.happened_at)).collect()),
        ("As it arrived", found.events.iter().map(|event| step(event, event.recorded_at)).collect()),
    ]));
    visit.show(&page)
}

#[post("/purchase/owner")]
async fn assign(mut visit: Visit) -> Shown {
    #[derive(Deserialize)]
    struct Assignment {
        id: Uuid,
        customer: String,
        #[serde(default)]
        transfer: bool,
    }
    let (Assignment { id, customer, transfer }, context) = visit.form(&[Role::Support]).await?;
    visit.service.assign(context, id, customer.trim(), transfer).await?;
    Ok(redirect(&href("purchase", &[("id", &id.to_string())])))
}

#[get("/delivery")]
async fn delivery(mut visit: Visit) -> Shown {
    let Subject { id } = visit.query()?;
    let found = visit.service.delivery(&id).await?;
    let mut page = Page::new(format!("Notification {id}"));
    let tiles = [
        ("Store", text(found.store)),
        ("Happened", moment(found.event.happened_at)),
        ("Arrived", moment(found.event.recorded_at)),
        ("Purchase", purchase_link(found.purchase, None)),
    ];
    page.add(Block::Tiles(tiles.map(|(name, value)| (name.into(), value)).into()));
    page.add(Block::Timelines(vec![("What it booked", vec![step(&found.event, found.event.recorded_at)])]));
    page.heading("Decoded").add(Block::Source(format!("{:#}", found.event.content)));
    page.heading("As it came").add(Block::Source(found.original.to_string()));
    visit.show(&page)
}
