//! The few checks of programs that have no more: the registry, Thanos, RabbitMQ and NATS.

use std::net::IpAddr;

use super::Check;
use crate::check::Setting;
use crate::table::Kind;
use crate::units;
use helmloupe_text::data::Type;

pub const CHECKS: &[Check] = &[
    Check::whole("registry-storage", |checker, storage, _| {
        let shared = ["maintenance", "cache", "delete", "redirect", "tag"];
        let mut drivers = storage.entries().filter(|it| !shared.contains(&it.name()));
        let first = drivers.next().map(Setting::name);
        if let Some(second) = drivers.find(|it| Some(it.name()) != first) {
            checker.conflict(second.key, "`storage` has more than one driver");
        }
    }),
    Check::whole("registry-address", |checker, http, _| {
        if let Some(address) = http.get("addr")
            && http.get("net").is_none_or(|it| it.text() == "tcp")
        {
            checker.value(&Kind::named("host-port"), address);
        }
    }),
    Check::whole("registry-purging", |checker, purging, _| {
        if purging.get("enabled").is_none_or(|it| it.value.kind() != Some(Type::Bool(false))) {
            ["age", "interval", "dryrun"].iter().for_each(|key| checker.needs_one(purging, &[key]));
        }
    }),
    Check::text(
        "thanos-endpoint",
        "a host and perhaps a port, without a scheme or a path",
        |text| !text.trim_end_matches('/').contains('/'),
    ),
    Check::text("rabbitmq-float", "a number with a decimal point, such as 0.5 or 1.0", |text| {
        let parts = text.trim_start_matches(['-', '+']).split_once('.');
        parts.is_some_and(|(whole, rest)| !whole.is_empty() && rest.starts_with(char::is_numeric))
            && text.parse::<f64>().is_ok()
    }),
    Check::text("rabbitmq-bytes", "a number, perhaps with KB, MB or GB", |text| {
        let (number, unit) = units::number_and_unit(text.trim_start_matches(['-', '+']));
        !number.is_empty() && ["", "KB", "kb", "MB", "mb", "GB", "gb"].contains(&unit)
    }),
    Check::text("rabbitmq-size", "a size such as 500MB or 2GiB", |text| {
        let (number, unit) = units::number_and_unit(text.trim_start_matches(['-', '+']));
        let unit = unit.to_lowercase();
        let rest = unit.strip_prefix(['k', 'm', 'g', 't', 'p']);
        !number.is_empty() && (unit.is_empty() || matches!(rest, Some("" | "i" | "b" | "ib")))
    }),
    Check::text("ip-port", "an IP address and a port", |text| {
        text.rsplit_once(':').is_some_and(|(address, port)| {
            address.parse::<IpAddr>().is_ok() && port.parse::<u32>().is_ok()
        })
    }),
    // A key that the server does not know is a variable, as long as something uses it.
    Check::whole("nats-variable", |checker, setting, _| {
        if !checker.source.to_str().contains(&format!("${}", setting.name())) {
            checker.unknown_here(setting);
        }
    }),
];
