//! Reports, and reconciling the stores' files.

use actix_web::{get, web};
use serde::Deserialize;
use strum::VariantArray;
use tillbook_service::keys::Role;
use tillbook_service::reports::{ReportName, ReportQuery};

use super::session::{Shown, Visit};
use super::view::*;
use crate::api::csv;

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(reports);
}

#[get("/reports")]
async fn reports(visit: Visit) -> Shown {
    #[derive(Deserialize)]
    struct Asked {
        name: Option<ReportName>,
        #[serde(default)]
        download: bool,
    }
    visit.caller.require(&[Role::Finance])?;
    let (Asked { name, download }, query): (_, ReportQuery) = (visit.query()?, visit.query()?);
    let name = name.unwrap_or(ReportName::Sales);
    let report = visit.service.report(name, visit.environment(), &query).await?;
    if download {
        return Ok(csv(name, &report));
    }

    let mut page = Page::new(format!("Report: {}", words(name)));
    let others = ReportName::VARIANTS.iter().map(|it| {
        if *it == name { text(words(it)) } else { Value::Link(words(it), href("reports", &[("name", it.into())])) }
    });
    page.add(Block::Links(others.collect()));
    let day = |day: Option<chrono::NaiveDate>| day.map(|day| day.to_string()).unwrap_or_default();
    let mut form = Form::get("reports", "Show").hidden("name", name);
    form = form.optional("date", "from", "From", day(query.from)).optional("date", "to", "To", day(query.to));
    if name == ReportName::Sales {
        let groupings =
            ["", "day", "month", "product", "store", "country", "month,product", "month,store", "month,country"];
        form = form.select("by", "By", groupings.map(String::from).into(), query.by.unwrap_or_default());
        form = form.optional("checkbox", "convert", "In the reporting currency", query.convert);
    }
    page.add(Block::Form(form)).report(&report, "Nothing in these days.");
    let download = format!("/console/reports?download=true&{}", visit.request.query_string());
    visit.show(page.add(Block::Links(vec![Value::Link("Download CSV".into(), download)])))
}
