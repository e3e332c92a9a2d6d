//! The pages of the `latent` family. Their examples are run with `--probe`.

rule! {
    /// A realistic value would reach its consumer changed.
    ///
    /// Today's value arrives intact, but `--probe` rendered the chart with another that does not, and
    /// nothing would fail until it is used. The finding gives that value, what the consumer reads, and
    /// the flags that reproduce it.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: grafana
    /// stringData:
    ///   grafana.ini: |
    ///     [smtp]
    ///     password = {{ .Values.password }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// password: changeme
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: grafana
    /// stringData:
    ///   grafana.ini: |
    ///     [smtp]
    ///     password = """{{ .Values.password }}"""
    /// ```
    pub struct ValueChanged = "latent/value-changed";
}

rule! {
    /// A realistic value would make a config unreadable for its program.
    ///
    /// Helm would install the release, and the program that reads the config would refuse to start.
    /// `--probe` rendered the chart with that value, and gives the consumer's error.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: hive
    /// data:
    ///   hive-site.xml: |
    ///     <configuration>
    ///       <value>{{ .Values.jdbcUrl }}</value>
    ///     </configuration>
    /// ```
    ///
    /// ```yaml values.yaml
    /// jdbcUrl: jdbc:postgresql://db:5432/metastore
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: hive
    /// data:
    ///   hive-site.xml: |
    ///     <configuration>
    ///       <value>{{ .Values.jdbcUrl | html }}</value>
    ///     </configuration>
    /// ```
    pub struct BreaksConfig = "latent/breaks-config";
}

rule! {
    /// A realistic value would make Helm or the API server refuse the release.
    ///
    /// It is only a note, because whoever sets that value is told at once. A chart that refuses a value
    /// on purpose, with `fail`, `required` or its schema, is not reported.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: backup
    /// data:
    ///   schedule: {{ .Values.schedule }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// schedule: 0 3 * * *
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: backup
    /// data:
    ///   schedule: {{ .Values.schedule | quote }}
    /// ```
    pub struct BreaksRelease = "latent/breaks-release";
}

rule! {
    /// A `false` or a `0` would be treated as not set.
    ///
    /// `default`, `coalesce`, `or`, `with` and `if` cannot tell them from a value that is not set, so
    /// this switch cannot be turned off, or this count cannot be zero.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: notifier
    /// data:
    ///   telemetry: {{ .Values.telemetry | default true | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// telemetry: true
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: notifier
    /// data:
    ///   telemetry: {{ .Values.telemetry | quote }}
    /// ```
    pub struct ValueDropped = "latent/value-dropped";
}
