//! A customer's page, which answers "I paid and got no coins" and "why is my balance negative".

use actix_web::{get, post, web};
use chrono::NaiveDate;
use serde::Deserialize;
use tillbook_ledger::entry::{Account, EntryKind};
use tillbook_ledger::record::Wait;
use tillbook_ledger::{Environment, Time};
use tillbook_service::Code;
use tillbook_service::commands::customers::{Alias, Tester};
use tillbook_service::commands::grants::{Adjustment, Complimentary, Promotion};
use tillbook_service::keys::Role;
use tillbook_service::reads::entries::CoinChange;
use tillbook_service::reads::purchases::ChargeView;
use uuid::Uuid;

use super::purchases::{kind_badge, list_charges};
use super::session::{Shown, Visit, redirect};
use super::view::*;

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(customer).service(act);
}

/// Why a charge gave no coins, or fewer than were paid for.
fn shortfall(charge: &ChargeView) -> Option<&'static str> {
    Some(match charge {
        _ if charge.waits_for.iter().any(Wait::is_unlisted) => {
            "is not in the catalog. Its coins and access come as soon as it is added."
        }
        _ if charge.holder != charge.customer => {
            "was transferred to this customer. Coins that it had granted stayed with its earlier owner."
        }
        _ if charge.before_opening => "was bought before the opening, so the previous system gave its coins.",
        _ if charge.refunded_share != "0" => "was refunded or upgraded, which took back that share of its coins.",
        _ => return None,
    })
}

fn explain(page: &mut Page, owes: bool, charges: &[ChargeView], history: &[CoinChange]) {
    let is_debt = |change: &&CoinChange| {
        let owed =
            change.entry.postings.iter().any(|it| it.account == Account::CustomerDebt && !it.amount.starts_with('-'));
        owes && owed && change.change < 0
    };
    if owes {
        page.note(Tone::Bad, "The balance is negative because coins were taken back after they had been spent. New coins pay this off first.");
    }
    for CoinChange { entry, .. } in history.iter().filter(is_debt).take(3) {
        let cause = format!("Debt arose on {} from the {} of", entry.effective_at.date(), words(entry.kind));
        page.add(Block::Note(
            Tone::Bad,
            vec![text(cause), purchase_link(entry.event.stream, entry.reference.as_ref())],
        ));
    }
    for (charge, why) in charges.iter().filter_map(|charge| Some((charge, shortfall(charge)?))).take(3) {
        page.add(Block::Note(Tone::Warn, vec![purchase_link(charge.purchase, charge.reference.as_ref()), text(why)]));
    }
}

fn offer_actions(page: &mut Page, id: &str, wallets: Vec<String>, is_tester: bool) {
    let form = |action, button| Form::post("customer", button).hidden("id", id).hidden("action", action);
    let coins = |action, button, label| {
        form(action, button).select("wallet", "Wallet", wallets.clone(), "").required("number", "amount", label)
    };
    let reason = |form: Form| form.required("text", "reason", "Reason");
    page.heading("Actions");
    page.add(Block::Folded(
        "Adjust the balance",
        reason(coins("adjust", "Adjust", "Coins to add, or take if negative")),
    ));
    page.add(Block::Folded(
        "Grant promotional coins",
        reason(coins("promote", "Grant", "Coins").optional("date", "until", "Last day, if they expire", "")),
    ));
    let access =
        form("entitle", "Give access").required("text", "name", "Entitlement").required("date", "until", "Last day");
    page.add(Block::Folded("Give access until a date", reason(access)));
    page.add(Block::Folded(
        "Join another id to this customer, for good",
        form("alias", "Join").required("text", "name", "Account token or other id"),
    ));
    let tester = form("tester", if is_tester { "Stop treating as a tester" } else { "Treat as a tester" })
        .hidden("tester", !is_tester);
    page.add(Block::Folded("Sandbox purchases for App Review", tester));
}

#[get("/customer")]
async fn customer(mut visit: Visit) -> Shown {
    #[derive(Deserialize)]
    struct Listing {
        id: String,
        entries: Option<String>,
        charges: Option<String>,
    }
    let (Listing { id, entries, charges }, service) = (visit.query()?, &visit.service);
    let (profile, state) = (service.profile(&id).await?, service.customer(&id, visit.chosen, None).await?);
    let (charges, history) = (
        service.charges(&id, visit.chosen, &paging(charges)).await?,
        service.coin_history(&id, visit.chosen, &paging(entries)).await?,
    );

    let mut page = Page::new(format!("Customer {}", profile.id));
    let balances = state.balances.iter().map(|(wallet, coins)| (wallet.to_string(), number(coins)));
    let entitlements = state.entitlements.iter().map(|(name, it)| {
        let until = it
            .expires_at
            .map_or("for ever".into(), |end| format!("{} {}", if it.active { "until" } else { "ended" }, end.date()));
        (name.clone(), Value::Badge(until, if it.active { Tone::Good } else { Tone::Plain }))
    });
    page.add(Block::Tiles(balances.chain(entitlements).collect()));
    if !profile.aliases.is_empty() {
        page.note(Tone::Plain, format!("Also known as {}.", profile.aliases.join(", ")));
    }
    explain(&mut page, state.balances.values().any(|coins| *coins < 0), &charges.data, &history.data);
    if profile.tester {
        page.note(Tone::Warn, "This customer is a tester, so the app and this page show their sandbox books.");
    } else if visit.chosen.is_none()
        && !service.charges(&id, Some(Environment::Sandbox), &paging(None)).await?.data.is_empty()
    {
        page.note(Tone::Warn, "This customer has sandbox purchases, which give nothing in production.");
    }

    list_charges(
        page.heading("Charges"),
        &charges.data,
        ("creator", |charge| maybe(charge.creator.as_ref(), |id| link("creator", id))),
    );
    page.older("customer", &id, "charges", charges.next_cursor);
    page.note(
        Tone::Plain,
        "Is a purchase missing? Search for its transaction or order id: it may be pending, ownerless, or another id's.",
    );
    let reversed: Vec<_> =
        history.data.iter().filter(|it| it.entry.kind == EntryKind::SpendReversal).map(|it| it.entry.cause).collect();
    let row = |CoinChange { change, balance, entry }: &CoinChange| {
        let can_reverse = visit.is(Role::Support)
            && matches!(entry.kind, EntryKind::Spend | EntryKind::Gift)
            && !reversed.contains(&entry.cause);
        let reverse = |spend| {
            Value::Action(
                Form::post("customer", "Reverse").hidden("id", &id).hidden("action", "reverse").hidden("spend", spend),
            )
        };
        let (charge, to) = (
            purchase_link(entry.event.stream, entry.reference.as_ref()),
            maybe(entry.creator.as_ref(), |id| link("creator", id)),
        );
        let action = maybe(entry.cause.filter(|_| can_reverse), reverse);
        vec![
            moment(entry.recorded_at),
            kind_badge(entry.kind),
            charge,
            to,
            text(&entry.unit),
            number(change),
            number(balance),
            action,
        ]
    };
    let columns = ["recorded", "cause", "coins from", "creator", "wallet", "change", "balance", "action"];
    page.heading("Coins").table(&columns, history.data.iter().map(row), "No coins have moved.").older(
        "customer",
        &id,
        "entries",
        history.next_cursor,
    );
    if visit.is(Role::Support) {
        let wallets = service.catalog().await?.into_iter().flat_map(|catalog| catalog.wallets.into_keys());
        offer_actions(&mut page, &id, wallets.map(String::from).collect(), profile.tester);
    }
    visit.show(&page)
}

#[post("/customer")]
async fn act(mut visit: Visit) -> Shown {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Action {
        id: String,
        action: String,
        wallet: String,
        amount: i64,
        reason: String,
        name: String,
        until: Option<NaiveDate>,
        spend: Uuid,
        tester: bool,
    }
    let (Action { id, action, wallet, amount, reason, name, until, spend, tester }, context) =
        visit.form(&[Role::Support]).await?;
    let (service, name, expires_at) =
        (&visit.service, name.trim().to_owned(), until.map(|day| Time::end_of(day).plus(1)));
    match action.as_str() {
        "adjust" => _ = service.adjust(context, &id, Adjustment { wallet, amount, reason, paid: false }).await?,
        "promote" => {
            service.promote(context, &id, Promotion { wallet, amount, expires_at, reason: Some(reason) }).await?;
        }
        "entitle" => {
            let access =
                Complimentary { entitlement: name, expires_at: expires_at.unwrap_or_default(), reason: Some(reason) };
            service.entitle(context, &id, access).await?;
        }
        "alias" => _ = service.add_alias(context, &id, Alias { alias: name }).await?,
        "tester" => _ = service.mark_tester(context, &id, Tester { tester }).await?,
        "reverse" => _ = service.reverse_spend(context, spend).await?,
        _ => return Err(Code::InvalidField.in_field("action", "is not one that this page offers").into()),
    }
    Ok(redirect(&href("customer", &[("id", &id)])))
}
