//! Vault's blocks and values, and what its storage and listeners need.

use super::Check;
use crate::check::{Checker, Setting};
use crate::table::Kind;
use crate::units;
use helmloupe_template::Duration;
use helmloupe_text::data::Type;

pub const CHECKS: &[Check] = &[
    Check::whole("vault-listeners", |checker, block, _| {
        let has_label = block.entries().all(|it| it.value.is_map());
        checker.value(&Kind::Type(if has_label { "listeners" } else { "typed-listener" }), block);
    }),
    Check::whole("vault-listener", |checker, listener, _| {
        checker.one_of(Setting { value: listener.key, ..listener }, "tcp,unix", true);
    }),
    Check::whole("vault-tcp", tcp),
    Check::whole("vault-typed", |checker, block, _| {
        if block.entries().all(|it| !it.value.is_map()) {
            checker.missing(block, "a type in quotes before its `{`");
        }
    }),
    Check::whole("vault-storage", |checker, storage, _| {
        if storage.value.is_map() {
            checker.one_of(Setting { value: storage.key, ..storage }, STORAGES, true);
            checker.pass_over(storage);
        }
    }),
    Check::whole("vault-mlock", |checker, server, _| {
        if checker.is_since("1.20") && !server.all_at("storage.raft").is_empty() {
            checker.needs_one(server, &["disable_mlock"]);
        }
    }),
    Check::whole("vault-leases", leases),
    Check::scalar("vault-switch", "true or false", |checker, setting, _| {
        if setting.value.kind().and_then(Type::number).is_none() {
            checker.value(&Kind::Bool, setting);
        }
    }),
    Check::scalar("vault-string", "a string", |checker, setting, _| {
        let fits = matches!(setting.value.kind(), Some(Type::String | Type::Int(_)));
        checker.expect(setting, fits, "a string, so this needs quotes");
    }),
    Check::text("vault-int", "a whole number", |text| {
        text.is_empty() || units::integer(text).is_some()
    }),
    Check::text("vault-duration", "a duration such as 30s, 768h or 32d, or seconds", |text| {
        text.is_empty() || seconds(text).is_some()
    }),
];

/// From command/commands.go.
const STORAGES: &str = "aerospike,alicloudoss,azure,cassandra,cockroachdb,consul,couchdb,\
    couchdb_transactional,dynamodb,etcd,file,file_transactional,foundationdb,gcs,inmem,inmem_ha,\
    inmem_transactional,inmem_transactional_ha,manta,mssql,mysql,oci,postgresql,raft,s3,spanner,swift,zookeeper";

const DAY: f64 = 86_400.0;
/// Of either limit, where it is 0 or not set.
const USUAL_LEASE: f64 = 32.0 * DAY;

fn seconds(text: &str) -> Option<f64> {
    let (number, unit) = text.strip_suffix('d').map_or((text, 1.0), |days| (days, DAY));
    let spelt_out = || Some(Duration::parse(text).ok()?.0 as f64 / 1e9);
    number.parse::<f64>().ok().map(|it| it * unit).or_else(spelt_out)
}

fn leases(checker: &mut Checker<'_>, server: Setting<'_>, _: &str) {
    let limits = ["default_lease_ttl", "max_lease_ttl"].map(|key| server.get(key));
    let length = |limit: Option<Setting<'_>>| {
        let given = limit.map_or(Some(0.0), |it| seconds(it.text()));
        given.map(|it| if it == 0.0 { USUAL_LEASE } else { it })
    };
    if let [Some(usual), Some(most)] = limits.map(length)
        && usual > most
        && let Some(limit) = limits[1].or(limits[0])
    {
        let why = "`default_lease_ttl` is above `max_lease_ttl`; each is 768h unless it is set";
        checker.conflict(limit.value, why);
    }
}

/// TLS is on unless it is turned off. A `type` inside the block goes before its label.
fn tcp(checker: &mut Checker<'_>, listener: Setting<'_>, _: &str) {
    let kind = listener.get_any_case("type").map_or(listener.name(), Setting::text);
    if !kind.eq_ignore_ascii_case("tcp") {
        return;
    }
    for key in ["address", "cluster_address"] {
        let address = listener.get_any_case(key);
        address.into_iter().for_each(|it| checker.value(&Kind::named("host-port"), it));
    }
    let is_false = |it: Setting<'_>| ["0", "f", "false"].contains(&&*it.text().to_lowercase());
    let mut files = ["tls_cert_file", "tls_key_file"].into_iter();
    if listener.get_any_case("tls_disable").is_none_or(is_false)
        && let Some(file) = files.find(|key| listener.get_any_case(key).is_none())
    {
        checker.missing(listener, format!("`{file}`, or `tls_disable = true`"));
    }
}
