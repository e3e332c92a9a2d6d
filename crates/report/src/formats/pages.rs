//! The formats that go through tera: Markdown, HTML, and the user's own template.

use std::io::Write;

use serde_json::Value;
use tera::{Context, Kwargs, State, Tera};

use super::error::ReportError;
use super::look::Look;
use super::view::View;
use crate::{Report, escape};
use helmloupe_text::SourceFile;

/// GitHub refuses a comment of more than 65,536 characters. The rest is left for what a bot adds.
const LONGEST_COMMENT: usize = 60_000;

/// As much as fits in a comment on a pull request.
pub fn markdown(report: &Report, look: Look) -> Result<String, ReportError> {
    let tera = engine("report", include_str!("report.md.tera"))?;
    let mut most = 2048;
    loop {
        let page =
            tera.render("report", &Context::from_serialize(&View::of(report, look, most))?)?;
        if page.len() <= LONGEST_COMMENT || most == 0 {
            return Ok(escape::without_commands(page.trim_end()) + "\n");
        }
        most = most * 2 / 3;
    }
}

/// A page has room for everything, folded.
pub fn html(report: &Report, look: Look) -> Result<String, ReportError> {
    let view = View::of(report, Look { verbose: true, ..look }, usize::MAX);
    let mut context = Context::from_serialize(&view)?;
    context.insert("style", include_str!("report.css"));
    Ok(engine("report.html", include_str!("report.html.tera"))?.render("report.html", &context)?)
}

/// A template after `--template`. It sees the JSON document.
pub struct UserTemplate {
    name: String,
    tera: Tera,
}

impl UserTemplate {
    pub fn parse(file: &SourceFile) -> Result<Self, ReportError> {
        let name = file.name().to_owned();
        Ok(Self { tera: engine(&name, &String::from_utf8_lossy(file.bytes()))?, name })
    }

    /// The template may write commands for a CI runner. The text that it is given may not.
    pub fn render(&self, report: &Report) -> Result<String, ReportError> {
        let mut document = serde_json::to_value(report.document())?;
        disarm(&mut document);
        Ok(self.tera.render(&self.name, &Context::from_serialize(&document)?)?)
    }
}

fn disarm(value: &mut Value) {
    match value {
        Value::String(text) => *text = escape::without_commands(text),
        Value::Array(items) => items.iter_mut().for_each(disarm),
        Value::Object(fields) => fields.values_mut().for_each(disarm),
        _ => {}
    }
}

/// What is printed is escaped as the template's name calls for, with or without a last `.tera`.
fn engine(name: &str, source: &str) -> tera::TeraResult<Tera> {
    let mut tera = Tera::new();
    tera.autoescape_on([
        ".html",
        ".htm",
        ".xml",
        ".md",
        ".html.tera",
        ".htm.tera",
        ".xml.tera",
        ".md.tera",
    ]);
    tera.set_escape_fn(match name.trim_end_matches(".tera").ends_with(".md") {
        true => |text, out: &mut dyn Write| out.write_all(escape::markdown_prose(text).as_bytes()),
        false => |text, out: &mut dyn Write| out.write_all(escape::markup(text).as_bytes()),
    });
    let escapes = [
        ("markdown", escape::markdown_prose as fn(&str) -> String),
        ("code", escape::markdown_code),
        ("html", escape::html_prose),
    ];
    for (name, escape) in escapes {
        let filter =
            move |text: &str, _: Kwargs, _: &State| tera::Value::safe_string(&escape(text));
        tera.register_filter(name, filter);
    }
    tera.register_filter("fence", |text: &str, arguments: Kwargs, _: &State| {
        let language = arguments.get::<&str>("language")?.unwrap_or_default();
        tera::TeraResult::Ok(tera::Value::safe_string(&escape::markdown_block(text, language)))
    });
    tera.register_filter("json", |value: tera::Value, _: Kwargs, _: &State| {
        serde_json::to_string(&value).map_err(tera::Error::message)
    });
    tera.add_raw_template(name, source)?;
    Ok(tera)
}
