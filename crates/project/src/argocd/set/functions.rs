//! What an ApplicationSet's Go templates can call beside Sprig's functions.

use super::unknown::depends_on_the_cluster;
use crate::templating::{from_json, is_computed_from_stand_in, no_such_key};
use helmloupe_formats::yaml;
use helmloupe_template::{Call, Fault, Host, HostFunctions, Outcome, Value};
use helmloupe_text::Text;

pub struct Functions {
    pub refuses_missing_keys: bool,
}

impl Host for Functions {
    fn functions(&self) -> HostFunctions {
        &["normalize", "slugify", "toYaml", "fromYaml", "fromYamlArray", "fromJson"]
    }

    fn call(&self, call: &Call) -> Outcome {
        match call.name {
            "normalize" => call.invoke(|name: &Text| normalize(&name.to_str())),
            "slugify" => call.invoke(slugify),
            "fromJson" => from_json(call),
            "toYaml" => call.pass_to("mustToYaml"),
            // Helm's functions of these names never fail.
            name => call.invoke(|text: &Text| match yaml::read_kubernetes_first(text).error {
                Some(error) => Err(Fault::new(error.message)),
                None => call.pass_to(name),
            }),
        }
    }

    fn missing_key(&self, key: &Text) -> Result<Option<Value>, Fault> {
        if self.refuses_missing_keys { Err(no_such_key(key)) } else { Ok(None) }
    }

    fn check_condition(&self, condition: &Value) -> Result<(), Fault> {
        match is_computed_from_stand_in(condition) {
            true => Err(Fault::limit(depends_on_the_cluster().message)),
            false => Ok(()),
        }
    }
}

/// A name with only the characters of a DNS name.
pub fn normalize(name: &str) -> String {
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    let name: String = name.to_lowercase().chars().map(allowed).take(253).collect();
    name.trim_matches(['-', '.']).into()
}

/// `slugify [LENGTH [CUT-BETWEEN-WORDS]] NAME`
fn slugify(arguments: &[Value]) -> Result<String, Fault> {
    let Some((name, options)) = arguments.split_last() else { return Ok(String::new()) };
    let name = name.as_text().ok_or_else(|| Fault::new("the name must be a string"))?;
    let longest = match options.first().map(Value::as_integer) {
        Some(Some(length)) => usize::try_from(length).unwrap_or(0),
        Some(None) => return Err(Fault::new("the length must be an integer")),
        None => 50,
    };
    let name = normalize(&name.to_str());
    let words: Vec<_> = name.split(['-', '.']).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-");
    if longest > 0 && slug.len() > longest {
        let between_words = options.get(1).is_none_or(Value::is_true);
        slug.truncate(slug[..=longest].rfind('-').filter(|_| between_words).unwrap_or(longest));
    }
    Ok(slug)
}
