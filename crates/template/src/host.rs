//! Programs other than Helm that run Go templates with Sprig, such as helmfile and Argo CD.

use crate::{Call, Fault, Outcome, Value};
use helmloupe_text::Text;

/// The names of the functions that a host has beside Sprig's, or in place of them.
pub type HostFunctions = &'static [&'static str];

/// A host has none of Helm's own functions unless it names them, and keeps `<no value>` in its
/// output.
pub trait Host {
    /// `include` and `tpl` are run by the evaluator, and all others by [`call`](Self::call).
    fn functions(&self) -> HostFunctions;

    fn call(&self, call: &Call) -> Outcome;

    /// What `.key` gives where there is no such key. `None` is Go's default.
    fn missing_key(&self, key: &Text) -> Result<Option<Value>, Fault>;

    /// May refuse what an `if`, a `with` or a `range` is about to go by.
    fn check_condition(&self, _condition: &Value) -> Result<(), Fault> {
        Ok(())
    }
}

/// Whether Helm adds a function to Sprig's.
pub(crate) fn is_helms_own(function: &str) -> bool {
    matches!(
        function,
        "fromJsonArray"
            | "fromToml"
            | "fromYaml"
            | "fromYamlArray"
            | "include"
            | "lookup"
            | "mustToToml"
            | "mustToYaml"
            | "required"
            | "toToml"
            | "toYaml"
            | "toYamlPretty"
            | "tpl"
    )
}
