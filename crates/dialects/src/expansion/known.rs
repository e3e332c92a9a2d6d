//! The ways in which programs expand, each as its source has it.

use std::sync::OnceLock;

use super::expander::{Expander, Stage};
use helmloupe_formats::{Dialect, Escaping, GO_YAML_V3, Respelling, Spelling};

const DOUBLED: Escaping = Escaping {
    advice: "double each dollar sign and quote it: `| replace \"$\" \"$$\" | quote`",
    special: &["a$b", "a$$b"],
    in_template: &[
        Spelling::Quote(r#"replace "$" "$$" | quote"#),
        Spelling::QUOTE,
        Spelling::DOUBLED_DOLLAR,
    ],
    in_values: &[Respelling::DOUBLED_DOLLAR, Respelling::Quoted("'", &[("'", "''"), ("$", "$$")])],
};

const NO_ESCAPE: Escaping = Escaping {
    advice: "no quoting or escape protects it here: pass the value in an environment variable, and refer to that",
    special: &["a$b", "a${b}", "a$(b)"],
    in_template: &[],
    in_values: &[],
};

const fn expander(
    name: &'static str,
    stage: Stage,
    escapes: &'static [&'static str],
    variable: &'static str,
) -> Expander {
    let escaping = if escapes.is_empty() { NO_ESCAPE } else { DOUBLED };
    Expander { name, stage, escapes, variable, compiled: OnceLock::new(), escaping }
}

/// A name in braces, one of the shell's special signs, or a bare name.
const GO: &str = r"\$(\{[^{}\n]*\}|[-*#$@!?{0-9]|\w+)";

/// Go's `os.ExpandEnv`, in which even `$$` is a variable.
static GO_ENV: Expander = expander("go", Stage::Values, &[], GO);
static GO_IN_TEXT: Expander = expander("go-in-text", Stage::Text, &[], GO);
static GO_DOUBLED: Expander = expander("go-doubled", Stage::Values, &["$$"], GO);
static BRACES: Expander = expander("braces", Stage::Values, &[], r"\$\{[^{}]+\}");
static BRACES_DOUBLED: Expander =
    expander("braces-doubled", Stage::Values, &["$$"], r"\$\{[^{}]+\}");
static PARENTHESES: Expander = expander("parentheses", Stage::Values, &[], r"\$\(\w+\)");

/// Argo CD first replaces a value that is `$key` from its Secret, and hands the rest to Dex.
static ARGO_CD: Expander = expander("argo-cd", Stage::ValuesButReferences, &[], GO);
/// It doubles each `$`, and Dex then drops both.
static ARGO_CD_ESCAPED: Expander =
    expander("argo-cd-escaped", Stage::ValuesButReferences, &[], r"\$");

static GRAFANA_BRACES: Expander =
    expander("grafana-braces", Stage::Text, &[], r"\$(__env|__file|__vault)?\{[^}]+\}");
static GRAFANA: Expander =
    expander("grafana", Stage::Values, &["$$"], r"\$((__\w+)?\{[^{}]*\}|[-*#@!?{0-9]|\w+)");

/// Python's `string.Template`, with dots in names.
pub static OSLO_TEMPLATE: Expander =
    expander("oslo", Stage::Values, &["$$", r"\$"], r"\$([A-Za-z_][\w.]*|\{[A-Za-z_][\w.]*\})");

/// drone/envsubst 1.0.3 leaves `$NAME` alone, but undoes backslashes before YAML does.
static DRONE: Expander = Expander {
    name: "drone-envsubst",
    stage: Stage::Text,
    escapes: &["$$", r"\\", r"\/"],
    variable: r"\$\{[^{}\n]*\}?",
    compiled: OnceLock::new(),
    escaping: Escaping {
        advice: "double each `$` and `\\` after quoting it: `| quote | replace \"\\\\\" \"\\\\\\\\\" | replace \"$\" \"$$\"`",
        special: &["a$$b", "a\\b", "a${b}"],
        in_template: &[Spelling::Quote(r#"quote | replace "\\" "\\\\" | replace "$" "$$""#)],
        in_values: &[Respelling::DOUBLED_DOLLAR],
    },
};

static A8M: Expander =
    expander("a8m-envsubst", Stage::Text, &["$$"], r"\$(\{[^{}\n]*\}?|[[:alnum:]]\w*|_\w+)");
/// To spare a rewrite's `$1`, it turns any `$` with digits into `$$1` first, also after a `$`.
static OAUTH2_PROXY: Expander = expander(
    "oauth2-proxy",
    Stage::Text,
    &["$$"],
    r"\$(\{[^{}\n]*\}?|[[:alpha:]]\w*|_\w+|[02-9]\d*|1\d+|\$\d\w*)",
);
static VECTOR: Expander =
    expander("vector", Stage::Text, &["$$"], r"\$([\w.]+|\{[\w.]+(:?[-?][^{}]*)?\})");

/// Telegraf leaves a variable that is not set as it is, unless it has a default.
static TELEGRAF: Expander = expander("telegraf", Stage::Text, &["$$"], r"\$\{\w+:?[-?][^{}\n]*\}");

pub fn expander_named(name: &str) -> Option<&'static Expander> {
    let all = [
        &GO_ENV,
        &GO_DOUBLED,
        &BRACES,
        &BRACES_DOUBLED,
        &PARENTHESES,
        &GO_IN_TEXT,
        &ARGO_CD,
        &ARGO_CD_ESCAPED,
        &GRAFANA_BRACES,
        &OAUTH2_PROXY,
        &GRAFANA,
        &DRONE,
        &A8M,
        &VECTOR,
        &TELEGRAF,
    ];
    all.into_iter().find(|expander| expander.name == name)
}

/// The one that is part of a dialect.
pub fn expander_of(dialect: &Dialect) -> Option<&'static Expander> {
    let own = [(GRAFANA_YAML.name, &GRAFANA), (OSLO_NAME, &OSLO_TEMPLATE)];
    own.into_iter().find_map(|(name, expander)| (name == dialect.name).then_some(expander))
}

pub const OSLO_NAME: &str = "oslo-config";

/// Grafana's provisioning files.
pub static GRAFANA_YAML: Dialect = Dialect {
    name: "grafana-yaml",
    escaping: Escaping { special: Escaping::DOUBLE_QUOTES.special, ..DOUBLED },
    read: |text| GRAFANA.read(text, &Default::default(), GO_YAML_V3.read),
    ..GO_YAML_V3
};
