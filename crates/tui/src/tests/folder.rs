//! A repository in a temporary folder, with a chart that has a little of everything.

use std::fs;
use std::path::PathBuf;

use flate2::write::GzEncoder;

use super::bench::Bench;
use helmloupe_project::{Configuration, Request};

const VALUES: &str = "\
adminUser: admin
# adminPassword: strong
database:
  # Where the data is kept. Set \"type\" to \"external\" or \"memory\".
  type: internal
# Where charts get their numbers from.
# One file for each kind.
sources: {}
#  main.yaml:
#    list:
#    - name: one # any name
#    others: []
#    - name: two
resources: {}
debug: \"false\"
alerting:
  route:
    receiver: nobody
  receivers:
    - name: nobody
";

const TEMPLATE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
  annotations:
    user: {{ .Values.adminUser | quote }}
    debug: {{ .Values.debug | quote }}
    motto: {{ .Values.motto | default `none` | quote }}
    sources: {{ toJson .Values.sources | quote }}
    {{- if eq .Values.database.type `external` }}
    database: {{ .Values.database.host | default `db` | quote }}
    {{- end }}
spec:
  containers:
    - name: main
      image: board:1
      resources: {{ toJson .Values.resources }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  annotations:
    helmloupe/consumers: board.ini=go-ini
data:
  board.ini: |
    owner = {{ .Values.adminUser }}
    {{- with .Values.apiToken }}
    token = {{ . }}
    {{- end }}
  alertmanager.yml: |
    {{- toYaml .Values.alerting | nindent 4 }}
  board.yaml: |
    owner: {{ .Values.adminUser }}
    contact: {{ .Values.adminUser }}
{{- if .Values.legacy }}{{ fail `legacy mode is gone` }}{{ end }}
";

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// With the chart `board`, and the archives of two versions. The second has renamed `debug`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write(".git/HEAD", "ref: refs/heads/main\n");
        fs::create_dir(folder.path("archives")).unwrap();
        for (version, debug) in [("2.0.0", "verbose"), ("1.0.0", "debug")] {
            folder.write(
                "board/Chart.yaml",
                &format!("apiVersion: v2\nname: board\nversion: {version}\n"),
            );
            folder.write("board/values.yaml", &VALUES.replace("debug", debug));
            folder.write("board/templates/all.yaml", &TEMPLATE.replace("debug", debug));
            let file =
                fs::File::create(folder.path(&format!("archives/board-{version}.tgz"))).unwrap();
            let mut archive = tar::Builder::new(GzEncoder::new(file, flate2::Compression::fast()));
            archive.append_dir_all("board", folder.path("board")).unwrap();
            archive.into_inner().unwrap().finish().unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn request(&self, values: &[&str]) -> Request {
        let values = values.iter().map(|name| self.path(name)).collect();
        let mut request =
            Request { values, configuration: Configuration::None, ..Request::default() };
        (request.fetch.offline, request.fetch.chart_dirs) = (true, vec![self.path("archives")]);
        request
    }

    pub fn open(&self, input: &str, values: &[&str]) -> Bench {
        Bench::open(&self.path(input), self.request(values))
    }

    /// The chart, with these values in `mine.yaml`.
    pub fn board(&self, values: &str) -> Bench {
        self.write("mine.yaml", values);
        self.open("board", &["mine.yaml"])
    }
}
