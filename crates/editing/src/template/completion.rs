//! What may be typed inside an action.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::action::{KEYWORDS, action_around, word_around};
use super::functions::Signature;
use super::named::Named;
use super::uses::path_in;
use crate::catalog::Catalog;
use helmloupe_helm::chart::Chart;
use helmloupe_template::Template;
use helmloupe_text::{SourceFile, ValuePath};

const MARKER: &str = "helmloupemarker";
/// Helm's objects, by the fields that lead to each.
const OBJECTS: [(&str, &str); 7] = [
    ("", "Capabilities Chart Files Release Subcharts Template Values"),
    ("Capabilities", "APIVersions HelmVersion KubeVersion"),
    ("KubeVersion", "GitVersion Major Minor Version"),
    ("Chart", "Annotations AppVersion Description Home Name Type Version"),
    ("Files", "Get GetBytes Glob Lines"),
    ("Release", "IsInstall IsUpgrade Name Namespace Revision Service"),
    ("Template", "BasePath Name"),
];

pub struct Word {
    pub text: String,
    pub kind: WordKind,
}

pub enum WordKind {
    Value(ValuePath),
    Function(Signature),
    NamedTemplate,
    Field,
    Keyword,
}

/// The words that fit at an offset, and the range that each would replace. A file that is none of
/// the chart's templates is taken for one of the top chart.
pub fn words_at(
    file: &Arc<SourceFile>,
    at: usize,
    top: &Chart,
    catalog: &Catalog,
) -> Option<(Range<usize>, Vec<Word>)> {
    let action = action_around(file.bytes(), at).filter(|action| action.start + 2 <= at)?;
    let typed = String::from_utf8_lossy(&file.bytes()[action.start..at]);
    if typed.matches('"').count() % 2 == 1 {
        let (before, name) = typed.rsplit_once('"')?;
        ["include", "template"].iter().find(|it| before.trim_end().ends_with(*it))?;
        let defined =
            Named::all_of(top).into_iter().chain(Named::all_in(file)).filter(|it| it.is_definition);
        let names = BTreeSet::from_iter(defined.map(|it| it.name)).into_iter();
        return Some((
            at - name.len()..at,
            names.map(|text| Word { text, kind: WordKind::NamedTemplate }).collect(),
        ));
    }
    let word = word_around(file.bytes(), at);
    let before = String::from_utf8_lossy(&file.bytes()[action.start..word.start]);
    let Some(chain) = before.strip_suffix('.') else {
        let functions =
            Signature::all().map(|it| Word { text: it.name.into(), kind: WordKind::Function(it) });
        let keywords =
            KEYWORDS.split(' ').map(|it| Word { text: it.into(), kind: WordKind::Keyword });
        return (!before.ends_with('$')).then(|| (word, keywords.chain(functions).collect()));
    };
    let owns = |chart: &&Chart| chart.template_files().any(|it| it.name() == file.name());
    let chart = top.all().into_iter().find(owns).unwrap_or(top);
    let chain = chain.rsplit([' ', '(', '{', '|', '\t', '\n']).next().unwrap_or_default();
    let words = match keys_by_parsing(file, &action, &word).or_else(|| keys_by_eye(chain)) {
        Some(keys) => {
            let map = path_in(chart, &Vec::from_iter(keys.iter().map(String::as_str)));
            let value = |text: String| Word { kind: WordKind::Value(map.key(&text)), text };
            catalog.names(&map).into_iter().map(value).collect()
        }
        None => {
            let last = chain.rsplit_once('.').map_or("", |(_, last)| last);
            let (_, fields) = OBJECTS.iter().find(|(object, _)| *object == last)?;
            fields.split(' ').map(|it| Word { text: it.into(), kind: WordKind::Field }).collect()
        }
    };
    Some((word, words))
}

/// The keys from `.Values` to the word, through every `with` and variable.
fn keys_by_parsing(
    file: &SourceFile,
    action: &Range<usize>,
    word: &Range<usize>,
) -> Option<Vec<String>> {
    let text = file.bytes();
    let close: &[u8] = if text[action.clone()].ends_with(b"}}") { b"" } else { b" }}" };
    let mended = [
        &text[..word.start],
        MARKER.as_bytes(),
        &text[word.end..action.end],
        close,
        &text[action.end..],
    ];
    let template = Template::parse(file.name(), &file.edited(mended.concat())).ok()?;
    template.mentions().into_iter().filter(|it| it.route.is_rooted).find_map(|mention| {
        let keys = &mention.route.keys;
        Some(
            keys[..keys.iter().position(|key| *key == MARKER)?]
                .iter()
                .map(|it| it.to_string())
                .collect(),
        )
    })
}

fn keys_by_eye(chain: &str) -> Option<Vec<String>> {
    let mut keys = chain.split('.').skip_while(|it| *it != "Values");
    keys.next().map(|_| keys.map(Into::into).collect())
}
