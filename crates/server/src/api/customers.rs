//! Customers: their coins, access, purchases and aliases.

use actix_web::{get, post, put};
use tillbook_service::commands::claims::{ClaimRequest, Claimed};
use tillbook_service::commands::customers::{Alias, Consent, Profile, Tester};
use tillbook_service::commands::grants::{Adjustment, Complimentary, Created, Promotion};
use tillbook_service::commands::spends::{Spend, Spent};
use tillbook_service::keys::Role::*;
use tillbook_service::reads::customers::CustomerState;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::Call;
use super::{ANYONE, At, Once, created, ok};
use crate::extract::Books;
use crate::problem::Reply;

pub fn routes(config: &mut ServiceConfig) {
    config.service(customer).service(spend).service(reverse_spend).service(grant);
    config.service(adjust).service(entitle).service(claim).service(add_alias);
    config.service(record_consent).service(mark_tester).service(profile);
}

/// Read a customer's balances and entitlements
#[utoipa::path(
    tag = "Customers",
    params(("id" = String, Path, min_length = 1), Books, At),
    responses((status = 200, description = "Empty objects for an unknown customer", body = CustomerState))
)]
#[get("/v1/customers/{id}")]
async fn customer(call: Call) -> Reply {
    let mut input = call.allow(ANYONE)?;
    let id = input.id()?;
    let environment = input.books()?;
    let At { at } = input.query()?;
    ok(input.service().await?.customer(&id, environment, at)).await
}

/// Spend coins, or give them to a creator
#[utoipa::path(
    tag = "Coins",
    params(("id" = String, Path, min_length = 1), Books, Once),
    request_body = Spend,
    responses((status = 201, description = "The spend and the balance after it", body = Spent))
)]
#[post("/v1/customers/{id}/spends")]
async fn spend(call: Call) -> Reply {
    let mut input = call.allow(&[App])?;
    let id = input.id()?;
    input.books()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    created(service.spend(context, &id, body)).await
}

/// Put a spend's coins back in their lots
#[utoipa::path(
    tag = "Coins",
    params(("id" = Uuid, Path), Books, Once),
    responses((status = 201, description = "The coins are back, once", body = Spent))
)]
#[post("/v1/spends/{id}/reversal")]
async fn reverse_spend(call: Call) -> Reply {
    let mut input = call.allow(&[App, Support])?;
    let id = input.uuid()?;
    input.books()?;
    let (service, context) = input.command().await?;
    created(service.reverse_spend(context, id)).await
}

/// Grant promotional coins
#[utoipa::path(
    tag = "Coins",
    params(("id" = String, Path, min_length = 1), Books, Once),
    request_body = Promotion,
    responses((status = 201, description = "The grant and the balance after it", body = Spent))
)]
#[post("/v1/customers/{id}/grants")]
async fn grant(call: Call) -> Reply {
    let mut input = call.allow(&[App, Support])?;
    let id = input.id()?;
    input.books()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    created(service.promote(context, &id, body)).await
}

/// Add or take coins, for a reason
#[utoipa::path(
    tag = "Coins",
    params(("id" = String, Path, min_length = 1), Books, Once),
    request_body = Adjustment,
    responses((status = 201, description = "The adjustment and the balance after it", body = Spent))
)]
#[post("/v1/customers/{id}/adjustments")]
async fn adjust(call: Call) -> Reply {
    let mut input = call.allow(&[Support])?;
    let id = input.id()?;
    input.books()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    created(service.adjust(context, &id, body)).await
}

/// Give an entitlement until a date
#[utoipa::path(
    tag = "Customers",
    params(("id" = String, Path, min_length = 1), Books, Once),
    request_body = Complimentary,
    responses((status = 201, description = "The grant", body = Created))
)]
#[post("/v1/customers/{id}/entitlements")]
async fn entitle(call: Call) -> Reply {
    let mut input = call.allow(&[App, Support])?;
    let id = input.id()?;
    input.books()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    created(service.entitle(context, &id, body)).await
}

/// Present a purchase as this customer's
#[utoipa::path(
    tag = "Customers",
    params(("id" = String, Path, min_length = 1), Books),
    request_body = ClaimRequest,
    responses((status = 200, description = "The outcome, and the customer with the purchase counted", body = Claimed))
)]
#[post("/v1/customers/{id}/claims")]
async fn claim(call: Call) -> Reply {
    let mut input = call.allow(&[App, Support])?;
    let id = input.id()?;
    input.books()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    ok(service.claim(context, &id, body)).await
}

/// Make another id the same customer, past and future
#[utoipa::path(
    tag = "Customers",
    params(("id" = String, Path, min_length = 1), Books),
    request_body = Alias,
    responses((status = 200, description = "The customer", body = Profile))
)]
#[post("/v1/customers/{id}/aliases")]
async fn add_alias(call: Call) -> Reply {
    let mut input = call.allow(&[App, Support])?;
    input.either_books()?;
    let id = input.id()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    ok(service.add_alias(context, &id, body)).await
}

/// Record whether consumption data may be shared with Apple
#[utoipa::path(
    tag = "Customers",
    params(("id" = String, Path, min_length = 1), Books),
    request_body = Consent,
    responses((status = 200, description = "The customer", body = Profile))
)]
#[put("/v1/customers/{id}/consent")]
async fn record_consent(call: Call) -> Reply {
    let mut input = call.allow(&[App, Support])?;
    input.either_books()?;
    let id = input.id()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    ok(service.record_consent(context, &id, body)).await
}

/// Make the sandbox a customer's default environment
#[utoipa::path(
    tag = "Customers",
    params(("id" = String, Path, min_length = 1), Books),
    request_body = Tester,
    responses((status = 200, description = "The customer", body = Profile))
)]
#[put("/v1/customers/{id}/tester")]
async fn mark_tester(call: Call) -> Reply {
    let mut input = call.allow(&[Support])?;
    input.either_books()?;
    let id = input.id()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    ok(service.mark_tester(context, &id, body)).await
}

/// Read a customer's aliases, consent and tester mark
#[utoipa::path(
    tag = "Customers",
    params(("id" = String, Path, min_length = 1), Books),
    responses((status = 200, description = "The customer", body = Profile))
)]
#[get("/v1/customers/{id}/profile")]
async fn profile(call: Call) -> Reply {
    let mut input = call.allow(ANYONE)?;
    input.either_books()?;
    let id = input.id()?;
    ok(input.service().await?.profile(&id)).await
}
