//! Go templates between `<<` and `>>`.

use std::rc::Rc;

use memchr::memmem;

use crate::inserted;
use crate::kustomize::manifests::unlisted;
use crate::problem::Problem;
use crate::reader::documents_in;
use crate::templating::{self, from_json, no_such_key};
use helmloupe_template::{
    Call, Evaluator, Fault, Host, HostFunctions, Outcome, TemplateSet, Value,
};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, TextBuilder, ValuePath, text};

/// The same template with the usual delimiters, in which the braces that it had are plain text.
pub fn with_braces(template: &Text) -> Text {
    let (bytes, mut out, mut at) = (template.as_bytes(), TextBuilder::new(), 0);
    let find = |mark: &[u8], from: usize| memmem::find(&bytes[from..], mark).map(|it| from + it);
    loop {
        let start = find(b"<<", at).unwrap_or(bytes.len());
        for brace in memchr::memchr_iter(b'{', &bytes[at..start]).map(move |it| at + it) {
            if bytes.get(brace + 1) == Some(&b'{') || brace + 1 == start {
                out.push_slice(template, std::mem::replace(&mut at, brace + 1)..brace);
                out.push_for("{{`{`}}", template, brace);
            }
        }
        out.push_slice(template, at..start);
        if start == bytes.len() {
            return out.finish();
        }
        let end = find(b">>", start + 2);
        out.push_for("{{", template, start);
        out.push_slice(template, start + 2..end.unwrap_or(bytes.len()));
        let Some(end) = end else { return out.finish() };
        out.push_for("}}", template, end);
        at = end + 2;
    }
}

/// The objects of a template that has the usual delimiters, and the inputs that it spoils.
pub fn run(template: &Text, inputs: &Node) -> Result<(Vec<Node>, Vec<Problem>), Problem> {
    let inputs = Value::from_decoded(&inserted::followed(inputs, &ValuePath::default()));
    let functions = Functions { inputs };
    let no_files = TemplateSet::new([]);
    let output = Evaluator::new(&no_files, templating::settings(Rc::new(functions)))
        .evaluate(template, &Value::NIL)
        .map_err(templating::problem)?;
    Ok((
        unlisted(documents_in(&output)?),
        inserted::spoilt_by_template(&output, "the Flux Operator"),
    ))
}

struct Functions {
    inputs: Value,
}

impl Host for Functions {
    fn functions(&self) -> HostFunctions {
        &["fromJson", "inputs", "mustToYaml", "slugify", "toYaml"]
    }

    fn call(&self, call: &Call) -> Outcome {
        match call.name {
            "inputs" => Ok(self.inputs.clone()),
            "fromJson" => from_json(call),
            "slugify" => call.invoke(slugify),
            // Unlike Helm's, these keep the last line break.
            _ => Ok(text![call.pass_to("mustToYaml")?.to_text().unwrap_or_default(), "\n"].into()),
        }
    }

    fn missing_key(&self, key: &Text) -> Result<Option<Value>, Fault> {
        Err(no_such_key(key))
    }
}

/// Lower-case words with dashes between them, as many as fit into a label.
fn slugify(name: &Text) -> String {
    let name = name
        .to_str()
        .to_lowercase()
        .replace('&', "and")
        .replace('@', "at")
        .replace(['"', '\''], "");
    let words = name.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let mut slug = words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-");
    if slug.len() > 63 {
        slug.truncate(slug[..=63].rfind('-').unwrap_or(63));
    }
    slug.trim_matches(['-', '_']).into()
}
