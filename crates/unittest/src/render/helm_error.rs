//! An error of a render in Helm 3's words, and the part of it that `failedTemplate` sees.

use std::sync::Arc;

use helmloupe_formats::go_syntax::quoted;
use helmloupe_helm::chart::{Chart, Helm, UserValues, resolve};
use helmloupe_helm::render::{ErrorKind, RenderError};
use helmloupe_template::Lack;
use helmloupe_text::{Span, Text, text};

pub struct HelmError {
    pub whole: Text,
    /// For an error while a template ran: the first file that it names, and its words after that.
    pub placed: Option<(String, Text)>,
}

impl HelmError {
    pub fn of(error: &RenderError, chart: &Chart, values: &UserValues) -> Self {
        let unplaced = |whole| Self { whole, placed: None };
        let Some((span, rendered)) = error.span.as_ref().zip(error.template.as_deref()) else {
            let schema = (error.kind == ErrorKind::Schema).then(|| of_schemas(chart, values));
            return unplaced(schema.flatten().unwrap_or_else(|| error.message.clone()));
        };
        let names = Names { chart, rendered };
        if error.kind == ErrorKind::Parse && error.includes.is_empty() && names.is_broken(span) {
            let place = format!("parse error at ({}:{}): ", names.file(span), span.start().line);
            return unplaced(text![place, &error.message]);
        }
        // Go reports each function that fails on the way, but `template` is no function.
        let (mut frames, mut running) = (Vec::new(), Text::from(rendered));
        for (called, call) in error.includes.iter().rev() {
            if !call.source().starts_with("{{") {
                frames.push((call, running, Some(called)));
            }
            running = called.clone();
        }
        frames.push((span, running, None));
        let first = frames[0].0;
        let (head, rest) = match error.kind {
            ErrorKind::Refused => (
                format!("execution error at ({}): ", names.place(first)).into(),
                error.message.clone(),
            ),
            _ => {
                let inner = frames.iter().enumerate().rev();
                let rest =
                    inner.fold(cause(error, span), |rest, (depth, (at, running, called))| {
                        let rest = match called {
                            Some(called) if **called == "tpl" => text![IN_TPL, rest],
                            Some(_) => text!["error calling include: ", rest],
                            None => rest,
                        };
                        if depth == 0 { rest } else { text![names.heading(at, running), rest] }
                    });
                (names.heading(first, &frames[0].1), rest)
            }
        };
        // Of a message of several lines, helm-unittest drops the first.
        let start = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(0);
        let breaks = rest.as_bytes()[start..].iter().take_while(|byte| **byte == b'\n').count();
        let seen = rest.slice(start + breaks..rest.len());
        Self { whole: text![head, rest], placed: Some((names.file(first), seen)) }
    }
}

const IN_TPL: &str = "error calling tpl: error during tpl function execution: ";

fn cause(error: &RenderError, span: &Span) -> Text {
    match &error.lack {
        Some(Lack::Definition(name)) if span.source().starts_with("{{") => {
            text!["template ", quoted(name), " not defined"]
        }
        Some(Lack::Definition(name)) => text![
            "error calling include: template: no template ",
            quoted(name),
            " associated with template \"gotpl\""
        ],
        _ => error.message.clone(),
    }
}

struct Names<'a> {
    chart: &'a Chart,
    /// The template that was being rendered.
    rendered: &'a str,
}

impl Names<'_> {
    fn is_broken(&self, span: &Span) -> bool {
        let mut templates = self.chart.all().into_iter().flat_map(Chart::templates);
        templates.any(|it| {
            Arc::ptr_eq(&it.file, &span.file)
                && it.parsed().map_or(true, |it| it.error_in(Helm::V3).is_some())
        })
    }

    /// A file of a chart with several aliases has several names.
    fn file(&self, span: &Span) -> String {
        let templates = self.chart.all().into_iter().flat_map(Chart::templates);
        let names =
            templates.filter(|it| Arc::ptr_eq(&it.file, &span.file)).map(|it| it.name.as_str());
        names.min_by_key(|name| *name != self.rendered).unwrap_or("gotpl").into()
    }

    /// Go counts columns in bytes from 0, and places `.a.b.c` at its second field.
    fn place(&self, span: &Span) -> String {
        let (source, line) = (span.source(), span.start().line);
        let is_chain = source.starts_with(['.', '$']) && !source.contains(' ');
        let second = is_chain.then(|| source[1..].find('.')).flatten().map_or(0, |at| at + 1);
        let column = span.range().start - span.file.line_range(line).start + second;
        format!("{}:{line}:{column}", self.file(span))
    }

    fn heading(&self, span: &Span, running: &Text) -> Text {
        let source = Text::of_file(&span.file).slice(span.range());
        let start = format!("template: {}: executing ", self.place(span));
        text![start, quoted(running), " at <", source, ">: "]
    }
}

fn of_schemas(chart: &Chart, values: &UserValues) -> Option<Text> {
    let resolved = resolve(chart, values, Helm::V3, true).ok()?;
    let start =
        "values don't meet the specifications of the schema(s) in the following chart(s):\n";
    let refusals = resolved.top.all().into_iter().filter_map(|enabled| {
        let own = resolved.values.at_path(enabled.chart.prefix())?;
        Some(text![
            enabled.chart.name(),
            ":\n",
            enabled.chart.schema()?.refusal_in_helms_words(own)?
        ])
    });
    Some(text![start, refusals.reduce(|all, next| text![all, next])?])
}
