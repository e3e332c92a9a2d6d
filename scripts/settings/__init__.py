"""One generator a program. Each gives the program's types in every version, the oldest first."""

from collections.abc import Callable

from . import (
    brokers,
    coredns,
    databases,
    fluent_bit,
    go_programs,
    haproxy,
    kafka,
    nginx,
    prometheus,
    redis,
)
from .table import Sources, Versions

GENERATORS: dict[str, Callable[[Sources], Versions]] = {
    "alertmanager": prometheus.alertmanager,
    "blackbox-exporter": go_programs.blackbox_exporter,
    "coredns": coredns.coredns,
    "fluent-bit": fluent_bit.fluent_bit,
    "haproxy": haproxy.haproxy,
    "kafka": kafka.kafka,
    "loki": go_programs.loki,
    "mariadb": databases.mariadb,
    "mysql": databases.mysql,
    "nats": brokers.nats,
    "nginx": nginx.nginx,
    "openstack-cloud": go_programs.openstack_cloud,
    "opentelemetry-collector": go_programs.opentelemetry_collector,
    "postgresql": databases.postgresql,
    "prometheus": prometheus.prometheus,
    "rabbitmq": brokers.rabbitmq,
    "redis": redis.redis,
    "registry": go_programs.registry,
    "tempo": go_programs.tempo,
    "thanos": go_programs.thanos,
    "traefik": go_programs.traefik,
    "valkey": redis.valkey,
    "vsphere": go_programs.vsphere,
    "vsphere-csi": go_programs.vsphere_csi,
}
