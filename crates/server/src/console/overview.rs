//! The first page, the list of what needs attention, and the search box.

use actix_web::{get, web};
use chrono::{Days, Utc};
use serde::Deserialize;
use tillbook_ledger::Time;
use tillbook_service::Code;
use tillbook_service::keys::Role;
use tillbook_service::page::Paging;
use tillbook_service::reads::attention::Concern;
use tillbook_service::reads::refund_requests::RequestState;
use tillbook_service::reports::{Cell, ReportName, ReportQuery};

use super::chart::charts;
use super::session::{Shown, Visit, redirect};
use super::view::*;

const CHART_DAYS: u64 = 90;
const CONCERNS_ON_OVERVIEW: usize = 8;

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(overview).service(attention).service(search);
}

fn list_concerns(page: &mut Page, concerns: &[Concern]) {
    let row = |concern: &Concern| {
        let is_urgent =
            matches!(concern.kind, "set_aside" | "unacknowledged" | "failing_jobs" | "unreadable" | "no_catalog");
        let purchase = concern.purchase.map(|purchase| purchase_link(purchase, concern.reference.as_ref()));
        let delivery = concern.delivery_id.as_ref().map(|id| link("delivery", id));
        let subject = delivery.or(purchase).or(concern.creator.as_ref().map(|creator| link("creator", creator)));
        vec![
            badge(concern.kind, if is_urgent { Tone::Bad } else { Tone::Warn }),
            maybe(subject, |it| it),
            maybe(concern.since, moment),
            text(&concern.detail),
        ]
    };
    page.table(&["kind", "about", "since", "what is wrong"], concerns.iter().map(row), "Nothing needs attention.");
}

#[get("")]
async fn overview(visit: Visit) -> Shown {
    let (service, environment, now) = (&visit.service, visit.environment(), Utc::now());
    let (status, concerns) = (service.status().await?, service.attention(environment).await?);
    let repeats = service.report(ReportName::Repeats, environment, &ReportQuery::default()).await?;
    let absorbed =
        repeats.rows.iter().map(|row| if let Cell::Count(count) = repeats.cell(row, "repeats") { *count } else { 0 });
    let tiles = [
        ("Notifications logged", number(status.deliveries)),
        ("Repeats absorbed", number(absorbed.sum::<i64>())),
        ("Streams waiting", number(status.backlog.streams)),
        ("Jobs waiting", number(status.backlog.jobs)),
        ("Need attention", Value::Link(concerns.len().to_string(), "/console/attention".into())),
    ];
    let mut page = Page::new("Overview");
    page.add(Block::Tiles(tiles.map(|(name, value)| (name.into(), value)).into()));

    if visit.is(Role::Finance) {
        let (from, to) = (now.date_naive() - Days::new(CHART_DAYS - 1), now.date_naive());
        let convert = service.catalog().await?.is_some_and(|catalog| catalog.currencies.reporting.is_some());
        let query =
            ReportQuery { from: Some(from), to: Some(to), by: Some("day".into()), convert, ..ReportQuery::default() };
        let charts = charts(&service.report(ReportName::Sales, environment, &query).await?, from, to);
        page.heading("Sales and refunds");
        if charts.is_empty() {
            page.note(Tone::Plain, format!("Nothing was sold in the last {CHART_DAYS} days."))
        } else {
            page.add(Block::Charts(charts))
        };
    }

    let mut requests = service.refund_requests(environment, Some(RequestState::Open), &Paging::default()).await?.data;
    requests.sort_by_key(|request| request.deadline);
    let rows = requests.iter().map(|request| {
        let minutes = request.deadline.since(Time::from(now)).max(0) / 60_000;
        let left = Value::Badge(
            format!("{} h {} min", minutes / 60, minutes % 60),
            if minutes < 120 { Tone::Bad } else { Tone::Warn },
        );
        let customer = maybe(request.customer.as_ref(), |customer| link("customer", customer));
        vec![
            left,
            text(request.store),
            link("purchase", &request.reference),
            customer,
            maybe(request.reason.as_ref(), |it| text(words(it))),
        ]
    });
    page.heading("Open refund requests").table(
        &["time left", "store", "charge", "customer", "reason"],
        rows,
        "No refund request is open.",
    );
    list_concerns(page.heading("What needs attention"), &concerns[..concerns.len().min(CONCERNS_ON_OVERVIEW)]);
    if concerns.len() > CONCERNS_ON_OVERVIEW {
        page.add(Block::Links(vec![Value::Link(format!("All {}", concerns.len()), "/console/attention".into())]));
    }
    visit.show(&page)
}

#[get("/attention")]
async fn attention(visit: Visit) -> Shown {
    let mut page = Page::new("What needs attention");
    list_concerns(&mut page, &visit.service.attention(visit.environment()).await?);
    visit.show(&page)
}

/// None where the search simply found nothing.
fn found<T>(result: tillbook_service::Result<T>) -> Shown<Option<T>> {
    match result {
        Err(error) if matches!(error.code(), Code::NotFound | Code::InvalidField) => Ok(None),
        other => Ok(Some(other?)),
    }
}

#[get("/search")]
async fn search(mut visit: Visit) -> Shown {
    #[derive(Deserialize)]
    struct Search {
        #[serde(default)]
        q: String,
    }
    let Search { q } = visit.query()?;
    let (service, q) = (&visit.service, q.trim());
    let mut hits = Vec::new();
    let charges = found(service.charges(q, visit.chosen, &Paging::default()).await)?;
    let has_aliases = found(service.profile(q).await)?.is_some_and(|profile| !profile.aliases.is_empty());
    hits.extend((has_aliases || charges.is_some_and(|page| !page.data.is_empty())).then(|| ("customer", q.to_owned())));
    let earnings = found(service.creator(q, visit.environment(), None).await)?;
    hits.extend(earnings.filter(|state| !state.balances.is_empty()).map(|_| ("creator", q.to_owned())));
    // By its own id, so that a purchase token stays out of further links.
    hits.extend(found(service.purchase(q).await)?.map(|purchase| ("purchase", purchase.id.to_string())));
    hits.extend(found(service.delivery(q).await)?.map(|_| ("delivery", q.to_owned())));
    if let [(page, id)] = &hits[..] {
        return visit.answer(redirect(&href(page, &[("id", id)])));
    }
    let mut page = Page::new(format!("Search for {q}"));
    let rows = hits.iter().map(|(kind, id)| vec![text(kind), link(kind, id)]);
    page.table(&["kind", "id"], rows, "No customer, creator, purchase or notification has this id in these books.");
    if hits.is_empty() {
        page.add(Block::Links(vec![Value::Link(
            "Open it as a customer anyway".into(),
            href("customer", &[("id", q)]),
        )]));
    }
    visit.show(&page)
}
