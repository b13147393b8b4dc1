//! Reports, and reconciling the stores' files.

use actix_multipart::form::tempfile::TempFile;
use actix_multipart::form::text::Text;
use actix_multipart::form::{MultipartForm, MultipartFormConfig};
use actix_web::{FromRequest, get, post, web};
use serde::Deserialize;
use strum::VariantArray;
use tillbook_service::Code;
use tillbook_service::keys::Role;
use tillbook_service::reconcile::Reconcile;
use tillbook_service::reports::{ReportName, ReportQuery};

use super::session::{Shown, Visit};
use super::view::*;
use crate::api::csv;

/// A million rows of Google's earnings report are about 200 MB before they are zipped.
const MAX_UPLOAD_BYTES: usize = 512 << 20;

pub fn routes(config: &mut web::ServiceConfig) {
    let limits = MultipartFormConfig::default().total_limit(MAX_UPLOAD_BYTES);
    config.app_data(limits).service(reports).service(upload_page).service(reconcile);
}

#[get("/reports")]
async fn reports(mut visit: Visit) -> Shown {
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
        return visit.answer(csv(name, &report));
    }

    let mut page = Page::new(format!("Report: {}", words(name)));
    let others = ReportName::VARIANTS.iter().map(|it| {
        if *it == name { text(words(it)) } else { Value::Link(words(it), href("reports", &[("name", it.into())])) }
    });
    page.add(Block::Links(others.collect()));
    let day = |day: Option<chrono::NaiveDate>| day.map(|day| day.to_string()).unwrap_or_default();
    let mut form = Form::get("reports", "Show").hidden("name", name);
    if name.options().contains(&"from") {
        form = form.optional("date", "from", "From", day(query.from));
    }
    form = form.optional("date", "to", "To", day(query.to));
    if name == ReportName::Sales {
        let groupings =
            ["", "day", "month", "product", "store", "country", "month,product", "month,store", "month,country"];
        form = form.select("by", "By", groupings.map(String::from).into(), query.by.unwrap_or_default());
        form = form.optional("checkbox", "convert", "In the reporting currency", query.convert);
    }
    page.add(Block::Form(form)).report(&report, "Nothing in these days.");
    let download = format!("/console/reports?download=true&{}", visit.request.query_string());
    visit.show(page.add(Block::Links(vec![Value::Link("Download the CSV, with exact amounts".into(), download)])))
}

#[derive(MultipartForm)]
#[multipart(deny_unknown_fields, duplicate_field = "deny")]
struct Upload {
    csrf: Text<String>,
    /// Every form has it. Reconciling twice does no harm, so this one does not need it.
    #[multipart(rename = "once")]
    _once: Option<Text<String>>,
    files: Vec<TempFile>,
    book: Option<Text<bool>>,
    complete: Option<Text<bool>>,
}

fn upload_form() -> Block {
    let form = Form::post("reconcile", "Reconcile").required("file", "files", "The stores' reports");
    let form = form.optional("checkbox", "complete", "The files are whole, though they lack totals or rows", false);
    Block::Form(form.optional("checkbox", "book", "Also book the true-up", false))
}

#[get("/reconcile")]
async fn upload_page(visit: Visit) -> Shown {
    visit.caller.require(&[Role::Finance])?;
    let words = "Give Apple's financial reports and payment summary, or Google's earnings, as they were downloaded. \
        Give all of a period's files together.";
    visit.show(Page::new("Reconcile").note(Tone::Plain, words).add(upload_form()))
}

#[post("/reconcile")]
async fn reconcile(mut visit: Visit) -> Shown {
    visit.caller.require(&[Role::Finance])?;
    let upload = MultipartForm::<Upload>::from_request(&visit.request, &mut visit.payload).await;
    let Upload { csrf, files, book, complete, .. } = upload.map_err(|cause| Code::MalformedRequest.because(cause))?.0;
    visit.check_csrf(&csrf)?;
    let named = files.iter().map(|it| (it.file_name.clone().unwrap_or_default(), it.file.path().to_owned()));
    let is_booked = book.is_some_and(|book| book.0);
    let how = Reconcile { post: is_booked, complete: complete.is_some_and(|complete| complete.0) };
    let found = visit.service.reconcile(&visit.caller, &Vec::from_iter(named), how).await?;

    let mut page = Page::new("Reconciliation");
    match found.has_differences {
        true => page.note(Tone::Warn, "The reports differ from the books. Amounts are the report's less the books'."),
        false => page.note(Tone::Good, "The reports agree with the books."),
    };
    for note in &found.notes {
        page.note(Tone::Plain, note);
    }
    page.heading("Files").report(&found.files, "The files hold no rows.");
    page.heading("By cause").report(&found.causes, "There are no differences.");
    page.heading(if is_booked { "Booked" } else { "What the true-up would book" }).report(&found.true_ups, "Nothing.");
    page.heading("Differences").report(&found.differences, "There are none.");
    visit.show(page.heading("Again").add(upload_form()))
}
