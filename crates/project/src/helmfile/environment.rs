//! The state values of an environment.

use super::files::{Folder, maps_in, may_be_missing};
use super::layering::{is_fallback, state_values};
use super::template::{Environment, Scope};
use crate::fields::{Fields, empty_map, merged};
use crate::problem::Problem;
use crate::stand_in;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// `outer` under what `state` says of that environment. Its templates see only `outer`.
pub fn load(state: &Node, folder: &Folder, outer: &Environment) -> Result<Environment, Problem> {
    let mut environment = outer.clone();
    if let Some(settings) = state.at(&["environments", &outer.name]) {
        let mut values = values_in(settings, folder, outer, may_be_missing(&[settings]))?;
        for named in settings.list("secrets") {
            match secrets(folder, named, may_be_missing(&[settings, state]))? {
                Some(all) => values = all.iter().fold(values, |values, it| merged(&values, it)),
                None => environment.lacks_secrets = true,
            }
        }
        environment.values = state_values(&outer.values, &values);
        environment.kube_context = environment.kube_context.or(settings.string("kubeContext"));
    }
    environment.defaults = merged(&outer.defaults, &values_in(state, folder, outer, false)?);
    Ok(environment)
}

/// The files and maps of a list of `values`, as one map.
pub fn values_in(
    settings: &Node,
    folder: &Folder,
    outer: &Environment,
    may_be_missing: bool,
) -> Result<Node, Problem> {
    let mut values = empty_map();
    let add = |values: &Node, more: &Node| match is_fallback(settings) {
        true => state_values(more, values),
        false => merged(values, more),
    };
    if may_be_missing {
        folder.note_misspelt(settings.list("values"));
    }
    for item in settings.list("values") {
        if item.is_map() {
            values = add(&values, item);
            continue;
        }
        for file in folder.require(item, may_be_missing)? {
            if file.path.extension().is_some_and(|extension| extension == "hcl") {
                return Err(Problem::not_checked("values in HCL are not supported", item.place()));
            }
            let mut seen = outer.clone();
            if is_fallback(settings) {
                seen.defaults = merged(&values, &outer.defaults);
            }
            if let Some(more) = maps_in(&folder.inspect(Scope::new(&seen).text_of(&file)?))?.first()
            {
                values = add(&values, more);
            }
        }
    }
    Ok(values)
}

/// The maps of a file of secrets, with stand-ins for what SOPS has encrypted. `None` if the file is
/// kept elsewhere, or encrypted as a whole.
pub fn secrets(
    folder: &Folder,
    named: &Node,
    may_be_missing: bool,
) -> Result<Option<Vec<Node>>, Problem> {
    if named.is_map() {
        return Ok(Some(vec![stand_in::decrypted(named)]));
    }
    let files = match folder.find(named) {
        Ok(files) if may_be_missing || !files.is_empty() => files,
        _ => return Ok(None),
    };
    let mut all = Vec::new();
    for text in files.iter().map(|it| Text::of_file(&it.content.of_secrets())) {
        match maps_in(&text) {
            Ok(maps) => all.extend(maps.iter().map(stand_in::decrypted)),
            Err(problem) if text.to_str().contains("ENC[") => return Err(problem),
            Err(_) => return Ok(None),
        }
    }
    // What SOPS takes for binary data ends up under this one key.
    let is_opaque = |it: &Node| matches!(it.entries(), [one] if one.name() == "data" && one.value.text().has_stand_in());
    Ok(Some(all).filter(|all| !all.iter().any(is_opaque)))
}
