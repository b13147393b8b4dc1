//! Payout runs: a preview, the run, its CSV, and marking a payout failed.

use actix_web::{get, post, web};
use serde::Deserialize;
use tillbook_service::commands::Context;
use tillbook_service::commands::payouts::{PayoutFailure, PayoutRequest, PayoutRun, PayoutView};
use tillbook_service::keys::Role;
use tillbook_service::page::Paging;
use uuid::Uuid;

use super::session::{Shown, Visit, redirect};
use super::view::*;
use crate::api::csv;

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(runs).service(pay).service(run).service(fail);
}

#[derive(Deserialize)]
struct Terms {
    #[serde(default)]
    preview: bool,
    through: Option<String>,
    #[serde(default)]
    exclude: String,
    cursor: Option<String>,
}

impl Terms {
    fn request(&self, dry_run: bool) -> PayoutRequest {
        let exclude = self.exclude.split(',').map(str::trim).filter(|id| !id.is_empty()).map(String::from).collect();
        PayoutRequest { through: self.through.clone(), exclude, dry_run }
    }
}

fn payout_row(payout: &PayoutView) -> Vec<Value> {
    vec![link("creator", &payout.creator), text(&payout.currency), number(&payout.amount)]
}

#[get("/payouts")]
async fn runs(mut visit: Visit) -> Shown {
    visit.caller.require(&[Role::Finance])?;
    let (terms, mut page): (Terms, _) = (visit.query()?, Page::new("Payouts"));
    let form = Form::get("payouts", "Preview").hidden("preview", true);
    let form = form.optional("date", "through", "Payable by (default: now)", terms.through.clone().unwrap_or_default());
    page.add(Block::Form(form.optional("text", "exclude", "Leave out (ids, with commas)", &terms.exclude)));
    if terms.preview {
        let context = Context { caller: visit.caller.clone(), environment: visit.chosen, idempotency_key: None };
        let PayoutRun { through, payouts, .. } = visit.service.run_payouts(context, terms.request(true)).await?;
        page.heading("Preview").table(
            &["creator", "currency", "amount"],
            payouts.iter().map(payout_row),
            "Nothing is payable at or over the minimum.",
        );
        if !payouts.is_empty() {
            page.note(
                Tone::Warn,
                "Nothing has been paid yet. A refund that arrives before you confirm lowers these amounts.",
            );
            let confirm = Form::post("payouts", format!("Record these {} payouts", payouts.len()));
            page.add(Block::Form(confirm.hidden("through", through).hidden("exclude", &terms.exclude)));
        }
    }
    let listed = visit.service.payout_runs(&Paging { cursor: terms.cursor, limit: Some(20) }).await?;
    let row = |it: &PayoutRun| {
        let failed = it.payouts.iter().filter(|payout| payout.failed_at.is_some()).count();
        vec![moment(it.run_at), number(it.payouts.len()), number(failed), maybe(it.id, |id| link("payout-run", id))]
    };
    page.heading("Runs").table(
        &["run at", "payouts", "failed", "run"],
        listed.data.iter().map(row),
        "There has been no run yet.",
    );
    visit.show(page.older("payouts", "", "cursor", listed.next_cursor))
}

#[post("/payouts")]
async fn pay(mut visit: Visit) -> Shown {
    let (terms, context) = visit.form::<Terms>(&[Role::Finance]).await?;
    let made = visit.service.run_payouts(context, terms.request(false)).await?;
    Ok(redirect(&made.id.map_or("/console/payouts".into(), |id| href("payout-run", &[("id", &id.to_string())]))))
}

#[get("/payout-run")]
async fn run(mut visit: Visit) -> Shown {
    #[derive(Deserialize)]
    struct Asked {
        id: Uuid,
        #[serde(default)]
        download: bool,
    }
    visit.caller.require(&[Role::Finance])?;
    let Asked { id, download } = visit.query()?;
    let found = visit.service.payout_run(id).await?;
    if download {
        return visit.answer(csv(format!("payouts-{id}"), &found.report()));
    }
    let mut page = Page::new(format!("Payout run of {}", found.run_at.date()));
    let download = href("payout-run", &[("id", &id.to_string()), ("download", "true")]);
    page.add(Block::Links(vec![Value::Link("Download the CSV for the payment provider".into(), download)]));
    let row = |payout: &PayoutView| {
        let mark = Value::Action(Form::post("payout-run", "Mark failed").hidden("run", id).hidden("payout", payout.id));
        [payout_row(payout), vec![payout.failed_at.map_or(mark, |_| badge("failed, payable again", Tone::Bad))]]
            .concat()
    };
    visit.show(page.table(
        &["creator", "currency", "amount", "state"],
        found.payouts.iter().map(row),
        "Nothing was payable.",
    ))
}

#[post("/payout-run")]
async fn fail(mut visit: Visit) -> Shown {
    #[derive(Deserialize)]
    struct Failed {
        #[serde(rename = "run")]
        of_run: Uuid,
        payout: Uuid,
    }
    let (Failed { of_run, payout }, context) = visit.form(&[Role::Finance]).await?;
    visit.service.fail_payout(context, payout, PayoutFailure::default()).await?;
    Ok(redirect(&href("payout-run", &[("id", &of_run.to_string())])))
}
