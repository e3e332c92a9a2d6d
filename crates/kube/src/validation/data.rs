//! ConfigMaps and Secrets.

use crate::Syntax::{DataKey, Json};
use crate::field::{Field, distinct};
use crate::refusal::{Bound, Measure};
use crate::syntax::base64;

const MOST_BYTES: f64 = 1_048_576.0;

/// Checks the keys, and the size of all values together.
fn entries(plain: Field<'_>, encoded: Field<'_>) {
    let mut bytes = 0;
    for (key, value) in plain.entries() {
        key.required().is(DataKey);
        bytes += value.text().len();
    }
    for (key, value) in encoded.entries() {
        key.required().is(DataKey);
        let is_replaced = plain.get(key.text()).written().is_some();
        bytes += base64(value.text()).filter(|_| !is_replaced).map_or(0, |it| it.len());
    }
    let holder = if plain.count() > 0 { plain } else { encoded };
    holder.bounded(Measure::Bytes, Some(bytes as f64), Bound::AtMost(MOST_BYTES));
}

pub fn config_map(map: Field<'_>) {
    entries(map.get("data"), map.get("binaryData"));
    distinct(map.all("data binaryData").flat_map(Field::entries).map(|(key, _)| key));
}

pub fn secret(secret: Field<'_>) {
    let (plain, encoded) = (secret.get("stringData"), secret.get("data"));
    entries(plain, encoded);
    let has = |key| [plain, encoded].iter().any(|map| map.get(key).written().is_some());
    let kind = secret.get("type");
    let require = |key| {
        let holder = if encoded.is_set() || !plain.is_set() { encoded } else { plain };
        holder.only_if(!has(key)).because(kind).required().get(key).required();
    };
    match kind.text() {
        "kubernetes.io/tls" => ["tls.crt", "tls.key"].into_iter().for_each(require),
        "kubernetes.io/basic-auth" if !has("username") => require("password"),
        "kubernetes.io/ssh-auth" => {
            require("ssh-privatekey");
            let key = plain.get("ssh-privatekey");
            let key = if key.written().is_some() { key } else { encoded.get("ssh-privatekey") };
            key.only_if(key.written().is_some()).required();
        }
        "kubernetes.io/service-account-token" => {
            let annotations = secret.at("metadata.annotations").because(kind).required();
            annotations.get("kubernetes.io/service-account.name").required();
        }
        "kubernetes.io/dockerconfigjson" | "kubernetes.io/dockercfg" => {
            let key =
                if kind.text().ends_with("json") { ".dockerconfigjson" } else { ".dockercfg" };
            require(key);
            logins(plain.get(key), encoded.get(key));
        }
        _ => {}
    }
}

fn logins(plain: Field<'_>, encoded: Field<'_>) {
    let (field, text) = match (plain.written(), encoded.written()) {
        (Some(_), _) => (plain, Some(plain.text().into())),
        (_, Some(_)) => (encoded, base64(encoded.text())),
        _ => return,
    };
    let is_json = text.is_none_or(|text: Vec<u8>| {
        let text = String::from_utf8_lossy(&text);
        Json.accepts(&text) && (text.trim_start().starts_with('{') || text.trim() == "null")
    });
    field.required().must(is_json, "must hold a JSON object");
}
