//! Prints one value under one verb.

use super::number;
use super::spec::Spec;
use crate::limits::{Walk, check_length};
use crate::{Fault, Kind, Map, Object, Value};
use helmloupe_formats::go_syntax;
use helmloupe_text::{Artifact, Effect, Event, Origin, Text, TextBuilder};

#[derive(Default)]
pub struct Printer {
    pub out: TextBuilder,
    /// Go would have printed an address, private fields or the name of a struct.
    pub lacks_internals: bool,
}

type Printed = Result<(), Fault>;

impl Printer {
    pub fn argument(&mut self, value: &Value, spec: Spec) -> Printed {
        self.lacks_internals |=
            spec.verb == 'p' && matches!(value.kind_name(), "map" | "slice" | "ptr");
        match (spec.verb, &value.kind) {
            ('T', _) => {
                return self.string(value, &value.type_name().into(), Spec { verb: 's', ..spec });
            }
            ('v', Kind::Nil { .. }) => self.nil(value, "<nil>", spec),
            (_, Kind::Nil { .. }) => return self.bad_verb(value, spec),
            _ => return self.value(value, spec, &mut Walk::default()),
        }
        Ok(())
    }

    /// Prints the arguments that no verb took.
    pub fn extra(&mut self, values: &[Value]) -> Printed {
        let blamed = values.iter().flat_map(Value::origins).find(|origin| origin.path().is_some());
        self.marked(Artifact::BadVerb, blamed, |printer| {
            for (at, value) in values.iter().enumerate() {
                printer.out.push(if at == 0 { "%!(EXTRA " } else { ", " });
                printer.typed(value, Spec::of('v'))?;
            }
            printer.out.push(")");
            Ok(())
        })
    }

    /// Appends text whose bytes without an origin are Go's own doing, on account of `blamed`.
    pub fn artifact(&mut self, artifact: Artifact, blamed: Option<&Origin>, text: &Text) {
        let own = || Origin::after(blamed, Event::Formatted(artifact));
        self.out.push_mapped(text, |origin| origin.is_none().then(own));
    }

    fn marked(
        &mut self,
        artifact: Artifact,
        blamed: Option<&Origin>,
        print: impl FnOnce(&mut Self) -> Printed,
    ) -> Printed {
        let mut inner = Self::default();
        print(&mut inner)?;
        self.lacks_internals |= inner.lacks_internals;
        check_length(self.out.len() + inner.out.len())?;
        self.artifact(artifact, blamed, &inner.out.finish());
        Ok(())
    }

    fn nil(&mut self, value: &Value, spelling: &str, spec: Spec) {
        let origin = Origin::after(value.origin.as_ref(), Event::Formatted(Artifact::Nil));
        self.padded(&Text::with_origin(spelling, Some(origin)), spec);
    }

    fn bad_verb(&mut self, value: &Value, spec: Spec) -> Printed {
        let blamed = value.origins().find(|origin| origin.file().is_none());
        self.marked(Artifact::BadVerb, blamed, |printer| {
            printer.out.push(format!("%!{}(", spec.verb));
            printer.typed(value, spec.complaining())?;
            printer.out.push(")");
            Ok(())
        })
    }

    /// `string=text`, as Go's complaints show a value.
    fn typed(&mut self, value: &Value, spec: Spec) -> Printed {
        self.out.push(value.type_name());
        if value.is_nil() {
            return Ok(());
        }
        self.out.push("=");
        self.argument(value, spec)
    }

    fn value(&mut self, value: &Value, spec: Spec, walk: &mut Walk) -> Printed {
        let spelling = match &value.kind {
            Kind::Nil { .. } => {
                let spelling = if spec.is_go_syntax() { "interface {}(nil)" } else { "<nil>" };
                self.nil(value, spelling, Spec::default());
                return Ok(());
            }
            Kind::Bytes(text) if matches!(spec.verb, 's' | 'q' | 'x' | 'X') => {
                return self.string(value, text, spec);
            }
            Kind::String(text) => return self.string(value, text, spec),
            Kind::Bytes(bytes) if spec.is_bare_number() => return self.bytes(value, bytes),
            Kind::Bytes(_) | Kind::List(_) | Kind::Map(_) => {
                return self.collection(value, spec, walk);
            }
            Kind::Object(object) => return self.object(value, &**object, spec, walk),
            Kind::Bool(truth) => matches!(spec.verb, 't' | 'v').then(|| truth.to_string()),
            Kind::Float(float) => number::float(*float, spec),
            Kind::Int(int) | Kind::Int64(int) => number::integer((*int).into(), false, spec),
            Kind::Uint64(int) => number::integer((*int).into(), true, spec),
            Kind::Byte(int) => number::integer((*int).into(), true, spec),
        };
        let Some(spelling) = spelling else { return self.bad_verb(value, spec) };
        // The stage shows that `1.10` became `1.1`.
        let text =
            Text::with_origin(spelling, value.origin.clone()).staged("print", Effect::Change);
        // A number brings its own zeros, after its sign.
        let is_word = matches!(value.kind, Kind::Bool(_)) || matches!(spec.verb, 'c' | 'q');
        self.padded(&text, Spec { zero: spec.zero && is_word, ..spec });
        check_length(self.out.len())
    }

    fn string(&mut self, value: &Value, text: &Text, spec: Spec) -> Printed {
        let cut = |count| text.characters().nth(count).map_or(text.len(), |(range, _)| range.start);
        let shortened = spec.precision.map(|count| text.slice(0..cut(count)));
        let shown = shortened.as_ref().unwrap_or(text);
        match spec.verb {
            'q' if spec.sharp && fits_back_quotes(shown) => {
                self.padded(
                    &helmloupe_text::text!["`", shown, "`"].staged("printf", Effect::Encode),
                    spec,
                );
            }
            verb if verb == 'q' || spec.is_go_syntax() => {
                let quoted = go_syntax::quoted_with(shown, '"', spec.plus && verb == 'q');
                self.padded(&quoted.staged("printf", Effect::Encode), spec);
            }
            's' | 'v' => self.padded(shown, spec),
            'x' | 'X' => self.padded(&hexadecimal(text, spec), spec),
            _ => return self.bad_verb(value, spec),
        }
        check_length(self.out.len())
    }

    fn padded(&mut self, text: &Text, spec: Spec) {
        if spec.width == 0 {
            return self.out.push_text(text);
        }
        let missing = spec.width.saturating_sub(text.characters().count());
        let (before, after) = if spec.minus { (0, missing) } else { (missing, 0) };
        self.out.push(if spec.zero { "0" } else { " " }.repeat(before));
        self.out.push_text(text);
        self.out.push(" ".repeat(after));
    }

    /// A chart that prints `$` prints all of its files so, which is too much to do item by item.
    fn bytes(&mut self, value: &Value, bytes: &Text) -> Printed {
        let spellings: [String; 256] = std::array::from_fn(|byte| byte.to_string());
        let numbers = bytes.as_bytes().iter().map(|&byte| spellings[usize::from(byte)].as_str());
        let list = format!("[{}]", numbers.collect::<Vec<_>>().join(" "));
        self.artifact(Artifact::List, value.origin.as_ref(), &Text::plain(list));
        check_length(self.out.len())
    }

    fn collection(&mut self, value: &Value, spec: Spec, walk: &mut Walk) -> Printed {
        let is_nil = match &value.kind {
            Kind::List(list) => list.is_nil(),
            _ => value.as_map().is_some_and(Map::is_nil),
        };
        if is_nil && spec.is_go_syntax() {
            self.nil(value, &format!("{}(nil)", value.type_name()), Spec::default());
            return Ok(());
        }
        let (artifact, opening, entries): (_, _, Vec<_>) = match value.as_map() {
            Some(map) => {
                let entries = map.entries().into_iter().map(|(key, item)| (Some(key.into()), item));
                (Artifact::Map, "map[", entries.collect())
            }
            None => {
                let list = value.to_list();
                (
                    Artifact::List,
                    "[",
                    list.iter().flat_map(|l| l.iter()).map(|item| (None, item.clone())).collect(),
                )
            }
        };
        let (opening, separator, closing) = match spec.is_go_syntax() {
            true => (format!("{}{{", value.type_name()), ", ", "}"),
            false => (opening.to_owned(), " ", "]"),
        };
        walk.descend(entries.len(), |walk| {
            self.marked(artifact, value.origin.as_ref(), |printer| {
                printer.out.push(opening);
                for (at, (key, item)) in entries.iter().enumerate() {
                    printer.out.push(if at == 0 { "" } else { separator });
                    if let Some(key) = key {
                        printer.value(key, spec, walk)?;
                        printer.out.push(":");
                    }
                    printer.value(item, spec, walk)?;
                }
                printer.out.push(closing);
                Ok(())
            })
        })
    }

    fn object(
        &mut self,
        value: &Value,
        object: &dyn Object,
        spec: Spec,
        walk: &mut Walk,
    ) -> Printed {
        let is_textual = matches!(spec.verb, 'v' | 's' | 'q' | 'x' | 'X') && !spec.is_go_syntax();
        if let Some(text) = is_textual.then(|| object.display()).flatten() {
            let text = text.map_origins(|origin| value.origin.clone().filter(|_| origin.is_none()));
            return self.string(value, &text, spec);
        }
        let underlying = object.underlying();
        self.lacks_internals |= match &underlying {
            Some(underlying) => spec.is_go_syntax() && underlying.as_integer().is_none(),
            None => spec.is_go_syntax() || object.display().is_some(),
        };
        if let Some(underlying) = underlying {
            return self.value(&underlying.with_origin(value.origin.clone()), spec, walk);
        }
        self.marked(Artifact::Map, value.origin.as_ref(), |printer| {
            printer.out.push(if object.type_name().starts_with('*') { "&{" } else { "{" });
            for (at, (name, field)) in object.fields().iter().enumerate() {
                printer.out.push(if at == 0 { "" } else { " " });
                if !spec.has_plain_flags() && (spec.plus || spec.sharp) {
                    printer.out.push(format!("{name}:"));
                }
                printer.value(field, spec, walk)?;
            }
            printer.out.push("}");
            Ok(())
        })
    }
}

fn fits_back_quotes(text: &Text) -> bool {
    let fits = |c: char| c == '\t' || !(c.is_ascii_control() || matches!(c, '`' | '\u{FEFF}'));
    text.as_str().is_some_and(|text| text.chars().all(fits))
}

fn hexadecimal(text: &Text, spec: Spec) -> Text {
    let mut digits = String::new();
    for (at, byte) in text.as_bytes().iter().take(spec.precision.unwrap_or(usize::MAX)).enumerate()
    {
        digits += if spec.space && at > 0 { " " } else { "" };
        digits += if spec.sharp && (spec.space || at == 0) { "0x" } else { "" };
        digits += &data_encoding::HEXLOWER.encode(&[*byte]);
    }
    if spec.verb == 'X' {
        digits.make_ascii_uppercase();
    }
    text.wrapped_as("printf", digits)
}
