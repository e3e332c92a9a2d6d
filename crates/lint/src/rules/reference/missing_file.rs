use memchr::memmem;

use super::labels;
use super::words::words;
use crate::finding::{Draft, Report, Severity};
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_kube::{Container, Mounted, Objects, Pod, Resource};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

rule! {
    /// A container's command names a config file that no mount puts there.
    ///
    /// The file may be part of the image, so it is reported only if the pod has a file of that name
    /// in a volume that is not mounted or is mounted elsewhere, or if its folder is a ConfigMap or
    /// Secret without that key. A volume mounted at a file's path without `subPath` makes a folder
    /// of that name, and is reported too.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: api
    /// spec:
    ///   containers:
    ///     - name: api
    ///       image: api:1.4
    ///       args: [--config=/etc/api/api.yaml]
    ///       volumeMounts:
    ///         - {name: config, mountPath: /etc/api}
    ///   volumes:
    ///     - {name: config, configMap: {name: api}}
    /// ```
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: api
    /// data:
    ///   api.yml: "port: 8080"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: api
    /// data:
    ///   api.yaml: "port: 8080"
    /// ```
    pub struct MissingFile = "reference/missing-file";
}

/// How the names of variables end that hold the path of a config.
const CONFIG_VARIABLES: [&str; 5] = ["CONFIG", "CONFIG_FILE", "CONFIG_PATH", "CONF", "CONF_FILE"];

impl Rule for MissingFile {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        if !analysis.is_whole() {
            return;
        }
        let objects = analysis.objects();
        // An operator adds mounts of its own to the pods of a custom resource.
        for resource in analysis.resources.iter().filter(|it| it.is_built_in()) {
            let Some(pod) = resource.pod() else { continue };
            let volumes: Vec<_> =
                pod.mounted().into_iter().map(|it| Volume::of(&objects, resource, it)).collect();
            for container in pod.containers().filter(|_| !volumes.is_empty()) {
                let view = View { resource, pod, container, volumes: &volumes };
                view.check_folders(report);
                let is_config = |it: &&Node| {
                    string(it, "name")
                        .is_some_and(|name| CONFIG_VARIABLES.iter().any(|end| name.ends_with(end)))
                };
                let variables = container.list("env").iter().filter(is_config);
                for word in
                    container.command_line().chain(variables.filter_map(|it| it.get("value")))
                {
                    paths_in(word.text()).for_each(|path| view.check_path(word, &path, report));
                }
            }
        }
    }
}

fn string<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.get(key)?.as_str().filter(|it| !it.is_empty())
}

/// The absolute paths of files with an extension, but for those that a script tests or writes.
fn paths_in(text: &Text) -> impl Iterator<Item = Text> {
    let bytes = text.as_bytes();
    words(bytes, |it| matches!(it, b'/' | b'.' | b'_' | b'-')).filter_map(move |range| {
        let path = str::from_utf8(&bytes[range.clone()]).ok()?;
        let (folder, file) = path.rsplit_once('/').filter(|_| path.starts_with('/'))?;
        let is_whole =
            range.start.checked_sub(1).is_none_or(|at| b" \t\n=\"'".contains(&bytes[at]))
                && bytes.get(range.end).is_none_or(|it| !b"$*{?[%".contains(it));
        let is_optional = |sign: &&str| {
            let spellings = [format!("{sign}{path}"), format!("{sign}\"{path}")];
            spellings.iter().any(|it| memmem::find(bytes, it.as_bytes()).is_some())
        };
        (is_whole
            && !folder.is_empty()
            && file.trim_matches('.').contains('.')
            && !["[ -f ", "! -f ", "test -f ", "-e ", "-s ", "-r ", ">", "> "]
                .iter()
                .any(is_optional))
        .then(|| text.slice(range))
    })
}

/// A ConfigMap or Secret in a volume.
struct Volume<'a> {
    mounted: Mounted<'a>,
    /// The nodes that name its files. Empty if they are not known.
    files: Vec<&'a Node>,
}

impl<'a> Volume<'a> {
    fn of(objects: &'a Objects<'a>, from: &'a Resource, mounted: Mounted<'a>) -> Self {
        let items = mounted.source.get("items").map_or(&[][..], Node::items);
        let mut files: Vec<_> = items.iter().filter_map(|it| it.get("path")).collect();
        if files.is_empty() {
            let holders = objects.named(mounted.kind, &mounted.name.text().to_str(), from);
            let data = holders.into_iter().flat_map(|it| {
                ["data", "stringData", "binaryData"].map(|field| it.node.get(field))
            });
            files.extend(data.flatten().flat_map(Node::entries).map(|entry| &entry.key));
        }
        Self { mounted, files }
    }

    fn has(&self, file: &str) -> bool {
        self.files.iter().any(|it| it.text() == file)
    }

    fn is_in(&self, mount: &Node) -> bool {
        string(mount, "name") == string(self.mounted.volume, "name")
    }

    fn title(&self) -> Text {
        text![self.mounted.kind, "/", self.mounted.name.text()]
    }
}

fn folder_of(mount: &Node) -> &str {
    string(mount, "mountPath").unwrap_or_default().trim_end_matches('/')
}

fn is_whole_volume(mount: &Node) -> bool {
    string(mount, "subPath").or(string(mount, "subPathExpr")).is_none()
}

/// The files as one container sees them.
struct View<'a> {
    resource: &'a Resource,
    pod: Pod<'a>,
    container: Container<'a>,
    volumes: &'a [Volume<'a>],
}

impl<'a> View<'a> {
    fn mounts(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.container.list("volumeMounts").iter()
    }

    fn is_in_command(&self, part: &str) -> bool {
        let values = self.container.list("env").iter().filter_map(|it| it.get("value"));
        self.container
            .command_line()
            .chain(values)
            .filter_map(Node::as_str)
            .any(|it| it.contains(part))
    }

    fn check_folders(&self, report: &mut Report<'_>) {
        for mount in self.mounts().filter(|it| is_whole_volume(it)) {
            let folder = folder_of(mount);
            let name = folder.rsplit('/').next().unwrap_or_default();
            let is_file = name.trim_matches('.').contains('.')
                && self.volumes.iter().any(|it| it.is_in(mount) && it.has(name))
                && !self.is_in_command(&format!("{folder}/"));
            if let Some(path) = mount.get("mountPath").filter(|_| is_file) {
                let message = text![
                    wording::quoted(path.text()),
                    " is mounted as a folder, with the file inside it"
                ];
                manifest::report_at(report, Severity::Warning, self.resource, path, message)
                    .help(format!("add `subPath: {name}`, or mount the folder above"));
            }
        }
    }

    fn check_path(&self, word: &Node, path: &Text, report: &mut Report<'_>) {
        let spelt = path.to_str();
        let Some((folder, file)) = spelt.rsplit_once('/') else { return };
        let is_above = |mount: &&Node| {
            spelt
                .strip_prefix(folder_of(mount))
                .is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        // In a longer script, the line may be one that does not run.
        let is_plain = !word.text().as_bytes().trim_ascii().contains(&b'\n');
        let above = self.mounts().filter(is_above).max_by_key(|it| folder_of(it).len());
        if let Some(mount) = above {
            let volume = self.volumes.iter().find(|it| {
                it.is_in(mount)
                    && it.mounted.volume.get("projected").is_none()
                    && !it.files.is_empty()
            });
            let is_direct = is_plain && is_whole_volume(mount) && folder_of(mount) == folder;
            if let Some(volume) = volume.filter(|it| is_direct && !it.has(file)) {
                let files = volume.files.iter().map(|it| it.text().clone());
                let help = text![
                    volume.title(),
                    " is mounted there, and has ",
                    labels::nearest(&file.into(), files)
                ];
                self.report(report, word, path)
                    .related(self.resource.span_of(mount), "mounted here")
                    .help(help);
            }
            return;
        }
        let holders = || self.volumes.iter().filter(|it| it.has(file));
        let elsewhere = holders().find_map(|volume| {
            let brings_it = |it: &&Node| {
                volume.is_in(it) && string(it, "subPath").is_none_or(|only| only == file)
            };
            Some((volume, self.mounts().find(brings_it)?))
        });
        let is_idle = |volume: &&Volume<'_>| {
            !self.pod.containers().flat_map(|it| it.list("volumeMounts")).any(|it| volume.is_in(it))
        };
        if let Some((volume, mount)) = elsewhere {
            // A command that knows of both places copies the file.
            if is_plain && !self.is_in_command(folder_of(mount)) {
                let help = text![volume.title(), format!(" is mounted at `{}`", folder_of(mount))];
                self.report(report, word, path)
                    .related(self.resource.span_of(mount), "mounted here")
                    .help(help);
            }
        } else if let Some(volume) = holders().find(is_idle) {
            self.report(report, word, path)
                .related(
                    self.resource.span_of(volume.mounted.volume),
                    "no container mounts this volume",
                )
                .help(text!["mount the volume with ", volume.title(), format!(" at `{folder}`")]);
        }
    }

    fn report<'r>(&self, report: &'r mut Report<'_>, word: &Node, path: &Text) -> Draft<'r> {
        let start = format!("no mount of the container `{}` supplies ", self.container.name());
        let place = path.written_at(0..path.len()).or_else(|| self.resource.span_of(word));
        let message = text![start, wording::quoted(path)];
        let finding = report.add(Severity::Warning, place, message).resource(self.resource, word);
        path.origins().find(|it| it.carries_value()).into_iter().fold(finding, Draft::origin)
    }
}
