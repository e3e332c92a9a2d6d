//! Writing a template's output, each byte with its origin.

use super::no_value::NO_VALUE;
use super::{Evaluator, Scope};
use crate::limits::{check_count, check_length};
use crate::syntax::Extent;
use crate::{Fault, Kind, Value, format};
use helmloupe_text::{Event, Origin, Text, TextBuilder};

impl Evaluator<'_> {
    /// What `write` writes.
    #[inline]
    pub(super) fn captured(
        &mut self,
        write: impl FnOnce(&mut Self, &mut TextBuilder) -> Result<(), Fault>,
    ) -> Result<Text, Fault> {
        let mut out = self.spare_outputs.pop().unwrap_or_default();
        write(self, &mut out)?;
        let text = out.take();
        self.spare_outputs.push(out);
        Ok(text)
    }

    pub(super) fn write_text(
        &self,
        scope: &Scope,
        extent: Extent,
        out: &mut TextBuilder,
    ) -> Result<(), Fault> {
        self.make_room(extent.range().len(), out)?;
        if self.is_traced() {
            out.push_slice(scope.source, extent.range());
        } else {
            out.push(scope.spelling(extent));
        }
        Ok(())
    }

    pub(super) fn print(
        &self,
        scope: &Scope,
        action: Extent,
        value: &Value,
        out: &mut TextBuilder,
    ) -> Result<(), Fault> {
        let formatted;
        let text = match &value.kind {
            Kind::String(text) => text,
            Kind::Nil { .. } => {
                formatted = Text::with_origin(NO_VALUE, value.origin.clone());
                &formatted
            }
            _ => {
                self.arrive_at(action);
                self.context.note_whole_read(value);
                formatted = format::display(value)?;
                &formatted
            }
        };
        self.make_room(text.len(), out)?;
        if !self.is_traced() {
            out.push(text.as_bytes());
            return Ok(());
        }
        // A value that an `include` only fetched is best quoted by the action that prints it.
        let is_one_value = text.origins().any(Origin::is_placed)
            && text.origins().all(|origin| origin.file().is_none())
            && text.placements().take(2).count() == 1;
        out.push_mapped(text, |origin| {
            let settled = |o: &Origin| o.is_placed() && !(is_one_value && o.carries_value());
            (!origin.is_some_and(settled)).then(|| {
                Origin::after(
                    origin,
                    Event::Written { site: scope.site(action), via: self.frame.clone() },
                )
            })
        });
        Ok(())
    }

    fn make_room(&self, bytes: usize, out: &TextBuilder) -> Result<(), Fault> {
        check_length(out.len() + bytes)?;
        check_count(out.run_count())?;
        self.context.budget.spend_bytes(bytes)
    }
}
