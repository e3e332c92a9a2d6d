//! `.Files`. It answers from what was loaded with the chart, so no path can lead elsewhere.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use data_encoding::BASE64;

use crate::chart::{Asset, Glob};
use helmloupe_formats::yaml;
use helmloupe_template::{Call, Context, Fault, Kind, Map, MapType, Object, Outcome, Value};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style};

pub(super) struct Files {
    assets: Arc<[Arc<Asset>]>,
    by_path: OnceCell<Map>,
}

impl Files {
    pub fn value(assets: Arc<[Arc<Asset>]>) -> Value {
        Value::object(Self { assets, by_path: OnceCell::new() })
    }

    fn get(&self, path: &Text) -> Text {
        let asset = self.assets.iter().rfind(|asset| *path == *asset.path);
        asset.map(|asset| asset.text().clone()).unwrap_or_default()
    }

    /// To Helm, a malformed pattern matches everything.
    fn glob(&self, context: &Context, pattern: &Text) -> Result<Value, Fault> {
        context.budget.spend(self.assets.len().saturating_mul(pattern.len()))?;
        let glob = Glob::extended(&pattern.to_str());
        let matches = |asset: &&Arc<Asset>| glob.as_ref().is_none_or(|it| it.matches(&asset.path));
        Ok(Self::value(self.assets.iter().filter(matches).cloned().collect()))
    }

    fn lines(&self, context: &Context, path: &Text) -> Result<Vec<Text>, Fault> {
        let text = self.get(path);
        context.budget.spend(text.len())?;
        let mut start = 0;
        let lines = text.as_bytes().split_inclusive(|&byte| byte == b'\n').map(|line| {
            let end = start + line.strip_suffix(b"\n").unwrap_or(line).len();
            text.slice(std::mem::replace(&mut start, end + 1)..end)
        });
        Ok(lines.collect())
    }

    /// YAML for the `data` of a ConfigMap or a Secret.
    fn as_data(&self, context: &Context, spell: fn(&Text) -> Text) -> Result<Text, Fault> {
        context.budget.spend_bytes(self.assets.iter().map(|it| it.file.bytes().len()).sum())?;
        let named =
            self.assets.iter().map(|it| (it.path.rsplit('/').next().unwrap_or_default(), it));
        let string = |text| Node::string(text, Style::Plain, 0..0);
        let entries = BTreeMap::from_iter(named).into_iter();
        let entries =
            entries.map(|(name, it)| Entry::new(string(name.into()), string(spell(it.text()))));
        let yaml = yaml::emit(&Node::map(entries.collect(), 0..0));
        Ok(yaml.slice(0..yaml.len().saturating_sub(1)))
    }
}

impl Object for Files {
    fn type_name(&self) -> &'static str {
        "engine.files"
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        let base64 = |text: &Text| text.wrapped_as("b64enc", BASE64.encode(text.as_bytes()));
        Some(match name {
            "Get" => call.invoke(|path: &Text| self.get(path)),
            "GetBytes" => call.invoke(|path: &Text| Value::new(Kind::Bytes(self.get(path)))),
            "Glob" => call.invoke(|context: &Context, pattern: &Text| self.glob(context, pattern)),
            "Lines" => call.invoke(|context: &Context, path: &Text| self.lines(context, path)),
            "AsConfig" => call.invoke(|context: &Context| self.as_data(context, Text::clone)),
            "AsSecrets" => call.invoke(|context: &Context| self.as_data(context, base64)),
            _ => return None,
        })
    }

    fn is_true(&self) -> bool {
        !self.assets.is_empty()
    }

    fn underlying(&self) -> Option<Value> {
        let bytes = |asset: &Arc<Asset>| {
            (asset.path.clone(), Value::new(Kind::Bytes(asset.text().clone())))
        };
        let map = self.by_path.get_or_init(|| self.assets.iter().map(bytes).collect());
        Some(map.clone().typed(MapType::Bytes).into())
    }
}
