//! Times each route, page and command once the database is filled.

mod commands;
mod reads;
mod writes;

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use tillbook_simulator::{day, new_customer};

pub use self::commands::timed;
use crate::figures::{millis, percentile};
use crate::support::console::Visitor;
use crate::support::{API_KEY, Till, http};

const TIMES: usize = 3;

struct Tour<'a> {
    till: &'a Till,
    /// One who has bought coins and given many gifts.
    customer: &'a str,
    /// The first and last of some days with many sales.
    month: (NaiveDate, NaiveDate),
    http: reqwest::Client,
    visitor: Visitor,
    timings: Vec<(String, f64)>,
}

/// Each call with its milliseconds. It fails if the API has an operation that it leaves out.
pub async fn time_everything(till: &Till, customer: &str) -> Result<Vec<(String, f64)>> {
    let (visitor, month) = (Visitor::sign_in(till, API_KEY).await?, (day(-60).date_naive(), day(-30).date_naive()));
    let mut tour = Tour { till, customer, month, http: http(), visitor, timings: Vec::new() };
    tour.time_writes().await?;
    tour.time_reads().await?;
    tour.time_commands().await?;

    let document = till.get("/openapi.json").await?;
    for (path, operations) in document["paths"].as_object().context("the API has no paths")? {
        for method in operations.as_object().into_iter().flat_map(|operations| operations.keys()) {
            let route = format!("{} {path}", method.to_uppercase());
            ensure!(tour.timings.iter().any(|(call, _)| is_call_of(call, &route)), "{route} is not timed");
        }
    }
    Ok(tour.timings)
}

fn is_call_of(call: &str, route: &str) -> bool {
    let (called, route) = (call.split(['?', '#']).next().unwrap_or(call).split('/'), route.split('/'));
    called.clone().count() == route.clone().count() && called.zip(route).all(|(a, b)| a == b || b.starts_with('{'))
}

impl Tour<'_> {
    /// `call` is a method and a path, whose fragment is only a label. The request suits the API and the console alike.
    fn request(&self, call: &str) -> Result<RequestBuilder> {
        let (method, path) = call.split_once(' ').context("a call has a method")?;
        let url = format!("{}{}", self.till.instance.url(), path.replace("{customer}", self.customer));
        let request = self.http.request(Method::from_bytes(method.as_bytes())?, url).bearer_auth(API_KEY);
        Ok(request.header("cookie", &self.visitor.cookie).header("idempotency-key", new_customer()))
    }

    /// Notes the median time of an answer. What `prepare` does before each request is not counted.
    async fn time(&mut self, call: &str, prepare: impl AsyncFn(&Self) -> Result<RequestBuilder>) -> Result<()> {
        let mut runs = Vec::new();
        for _ in 0..TIMES {
            let (request, began) = (prepare(self).await?, Instant::now());
            let response = request.send().await?;
            let is_signed_out = response.headers().get("location").is_some_and(|to| to == "/console/sign-in");
            ensure!(!is_signed_out || call.ends_with("sign-out"), "{call} has lost its session");
            let (status, body) = (response.status(), response.bytes().await?);
            runs.push(millis(began.elapsed()));
            ensure!(status.as_u16() < 400, "{call} got {status}: {}", String::from_utf8_lossy(&body));
        }
        self.timings.push((call.into(), percentile(runs, 0.5)));
        Ok(())
    }

    /// One of Apple's financial reports, for these days.
    fn apple_report((first, last): (NaiveDate, NaiveDate)) -> String {
        let header = "Start Date,End Date,Vendor Identifier,Quantity,Partner Share,Extended Partner Share,\
            Partner Share Currency,Sales or Return,Country Of Sale,Customer Price,Customer Currency";
        format!("{header}\n{first},{last},pro.monthly,1,7.00,7.00,USD,S,US,9.99,USD\nTotal_Rows,1\n")
    }
}

fn text(value: &Value) -> Result<String> {
    value.as_str().map(String::from).context("the answer lacks an id")
}

/// Puts each value in the place of its `{name}`.
fn fill(template: &str, names: &[(&str, String)]) -> String {
    names.iter().fold(template.to_owned(), |text, (name, value)| text.replace(&format!("{{{name}}}"), value))
}
