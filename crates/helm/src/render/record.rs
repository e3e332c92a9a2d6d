//! Go structs that Helm hands to templates and that have nothing but fields.

use helmloupe_template::{Map, Object, Value};

/// A field's name in templates, its name in JSON, and its value. As in Go's tags, a JSON name that
/// ends in `?` is left out when the value is empty.
pub(super) type Field = (&'static str, &'static str, Value);

pub(super) struct Record {
    pub type_name: &'static str,
    pub fields: Vec<Field>,
}

impl Object for Record {
    fn type_name(&self) -> &'static str {
        self.type_name
    }

    fn fields(&self) -> Vec<(&'static str, Value)> {
        self.fields.iter().map(|(name, _, value)| (*name, value.clone())).collect()
    }

    fn field(&self, wanted: &str) -> Option<Value> {
        self.fields.iter().find(|(name, ..)| *name == wanted).map(|(.., value)| value.clone())
    }

    fn data(&self) -> Value {
        let kept =
            self.fields.iter().filter(|(_, name, value)| !name.ends_with('?') || value.is_true());
        let entries = kept.map(|(_, name, value)| (name.trim_end_matches('?'), value.clone()));
        entries.collect::<Map>().into()
    }
}
