//! Says more about whatever the cursor is on: a finding, a byte's origin, a value, a config.

mod finding;
mod origin;
mod value;
mod writer;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use self::writer::Writer;
use crate::cached::Cached;
use crate::model::{Model, Target, Version};
use crate::paint::theme::{self, Mark};
use crate::paint::{Canvas, Heading};
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_report::counted;

#[derive(Default)]
pub struct Details {
    written: Cached<(Version, Target, Rect), (Line<'static>, Vec<Line<'static>>)>,
    top: usize,
}

impl Details {
    pub fn scroll(&mut self, by: isize) {
        self.top = self.top.saturating_add_signed(by);
    }

    pub fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        model: &Model,
        target: &Target,
    ) -> Heading {
        if self.written.known().is_some_and(|((_, known, _), _)| known != target) {
            self.top = 0;
        }
        let write = || {
            let mut writer = Writer::new(model, area);
            let title = match target {
                Target::Nothing => legend(&mut writer),
                Target::Finding(at) => finding::describe(&mut writer, &model.findings[*at]),
                Target::Byte(spot) => origin::describe(&mut writer, *spot),
                Target::Value(path) => value::describe(&mut writer, path),
                Target::Config(id) => config(&mut writer, *id),
            };
            (title, writer.finish())
        };
        let (title, lines) = self.written.get((model.version(), target.clone(), area), write);
        let beyond = lines.len().saturating_sub(area.height.into());
        self.top = self.top.min(beyond);
        canvas.rows(area, lines[self.top..].iter().cloned());
        let place = match (beyond, beyond - self.top) {
            (0, _) => "",
            (_, 0) => "K ↑",
            _ => "J ↓ more",
        };
        Heading { place: place.into(), ..Heading::titled(title.clone()) }
    }
}

fn legend(writer: &mut Writer<'_>) -> Line<'static> {
    for marks in Mark::ALL.chunks(3) {
        let entry = |mark: &Mark| {
            let gap = " ".repeat(10usize.saturating_sub(mark.name().len()));
            [mark.sign(), " ".into(), Span::styled(mark.name(), mark.style()), gap.into()]
        };
        writer.prose(marks.iter().flat_map(entry).collect());
    }
    writer.prose(vec![Span::styled("↪ ", theme::DIM), "the line above goes on".into()]);
    writer.gap();
    let advice = "Move to a value, a finding or a line of the output to see more about it here.";
    writer.prose(vec![Span::styled(advice, theme::DIM)]);
    "Marks".into()
}

fn config(writer: &mut Writer<'_>, id: ConfigId) -> Line<'static> {
    let model = writer.model;
    let config = &model.scene.analysis.configs[id];
    match &config.consumer {
        Some(consumer) => {
            let program = consumer.program.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
            let depth = if config.is_file() {
                format!(", {}", model.scene.analysis.depth_of(id))
            } else {
                String::new()
            };
            let basis = Span::styled(format!(" ({}{program}){depth}", consumer.basis), theme::DIM);
            writer.field("read by", vec![Span::styled(consumer.dialect.name, theme::BOLD), basis]);
        }
        None if config.is_file() => {
            writer.field("read by", vec!["an unknown program, so it is not checked".into()])
        }
        None => {}
    }
    let lines = config.text.line_at(config.text.len().saturating_sub(1));
    writer.field(
        "size",
        vec![format!("{}, {}", counted(lines, "line"), counted(config.text.len(), "byte")).into()],
    );
    let start = config.text.len() - config.text.as_bytes().trim_ascii_start().len();
    if let Some(span) = config.text.written_at(start..start + 1) {
        writer.source(&span, theme::PLAIN, None);
    }
    model.name(model.scene.title(id)).into()
}
