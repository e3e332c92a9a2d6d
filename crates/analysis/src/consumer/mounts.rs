//! Which containers get an entry of a ConfigMap or Secret, and under what name.

use rustc_hash::FxHashMap;

use super::sniff;
use helmloupe_kube::{Container, Mounted, Resource};
use helmloupe_programs::Mount;
use helmloupe_text::data::Node;

/// One way in which an entry reaches a container.
pub struct Use<'a> {
    pub container: Container<'a>,
    /// The file's path, or the variable's name.
    pub name: String,
    pub as_file: bool,
}

impl Use<'_> {
    pub fn file_name(&self) -> Option<&str> {
        self.name.rsplit('/').next().filter(|_| self.as_file)
    }

    /// Whether the container's command has `sh FILE`, `source FILE` or `. FILE`.
    pub fn is_run_by_shell(&self) -> bool {
        let command = || self.container.command_line().filter_map(Node::as_str);
        if !self.as_file || !command().any(|it| it.contains(&*self.name)) {
            return false;
        }
        let separates = |found: char| found.is_whitespace() || ";&|\"'".contains(found);
        let words: Vec<_> =
            command().flat_map(|it| it.split(separates)).filter(|it| !it.is_empty()).collect();
        let is_run = |at: usize| {
            let is_option = |word: &str| word.starts_with('-') && !word.contains('c');
            let program = words[..at].iter().rfind(|word| !is_option(word));
            program.is_some_and(|program| *program == "source" || sniff::is_shell(program))
        };
        (0..words.len()).any(|at| words[at] == self.name && is_run(at)) || self.is_dotted()
    }

    /// A `.` that does not start a statement is a folder, or jq's filter.
    fn is_dotted(&self) -> bool {
        let scripts = self.container.command_line().filter_map(Node::as_str);
        scripts.flat_map(|script| script.split(['\n', ';', '&'])).any(|statement| {
            let file = statement.trim().strip_prefix(". ");
            file.is_some_and(|file| file.trim_matches([' ', '"', '\'']) == self.name)
        })
    }
}

pub fn as_mounts<'a>(uses: &'a [Use<'_>]) -> Vec<&'a dyn Mount> {
    uses.iter().map(|used| used as &dyn Mount).collect()
}

impl Mount for Use<'_> {
    fn path(&self) -> Option<&str> {
        self.as_file.then_some(&self.name)
    }

    fn image(&self) -> &str {
        self.container.image()
    }

    fn command_line(&self) -> Vec<&str> {
        self.container.command_line().filter_map(Node::as_str).collect()
    }

    fn variable(&self, name: &str) -> Option<&str> {
        let variable =
            self.container.list("env").iter().rfind(|it| string(it, "name") == Some(name));
        string(variable?, "value")
    }

    fn named_by(&self) -> Vec<&str> {
        let (mut names, words) = (Vec::new(), self.command_line());
        for (at, word) in words.iter().enumerate() {
            match word.split_once('=') {
                Some((flag, path)) if path == self.name => names.push(flag),
                _ if *word == self.name && at > 0 => names.push(words[at - 1]),
                _ => {}
            }
        }
        for variable in self.container.list("env") {
            if variable.get("value").and_then(Node::as_str) == Some(&self.name) {
                names.extend(variable.get("name").and_then(Node::as_str));
            }
        }
        names
    }
}

enum Way<'a> {
    Mount { mounted: Mounted<'a>, mount: &'a Node },
    Variable { name: &'a str, key: &'a str },
    AllVariables,
}

impl<'a> Way<'a> {
    /// The only key that it can bring, where that is plain to see.
    fn only_key(&self) -> Option<&'a str> {
        match self {
            Self::Mount { mounted, mount } if mounted.source.get("items").is_none() => {
                string(mount, "subPath").filter(|path| !path.is_empty())
            }
            Self::Variable { key, .. } => Some(key),
            _ => None,
        }
    }
}

/// Every reference from a container to a ConfigMap or Secret.
#[derive(Default)]
pub struct Mounts<'a> {
    ways: Vec<(Container<'a>, Way<'a>)>,
    /// Positions in `ways`, by kind, name and [only key](Way::only_key).
    positions: FxHashMap<(&'a str, &'a str, Option<&'a str>), Vec<usize>>,
}

fn string<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.get(key).and_then(Node::as_str)
}

impl<'a> Mounts<'a> {
    pub fn of(resources: &'a [Resource]) -> Self {
        let mut mounts = Self::default();
        for pod in resources.iter().filter_map(Resource::pod) {
            let mounted = pod.mounted();
            for container in pod.containers() {
                mounts.add_files(container, &mounted);
                mounts.add_variables(container);
            }
        }
        mounts
    }

    fn add(
        &mut self,
        kind: &'a str,
        name: Option<&'a str>,
        container: Container<'a>,
        way: Way<'a>,
    ) {
        let target = (kind, name.unwrap_or_default(), way.only_key());
        self.positions.entry(target).or_default().push(self.ways.len());
        self.ways.push((container, way));
    }

    fn add_files(&mut self, container: Container<'a>, mounted: &[Mounted<'a>]) {
        for mount in container.list("volumeMounts") {
            for &mounted in
                mounted.iter().filter(|m| string(m.volume, "name") == string(mount, "name"))
            {
                self.add(
                    mounted.kind,
                    mounted.name.as_str(),
                    container,
                    Way::Mount { mounted, mount },
                );
            }
        }
    }

    fn add_variables(&mut self, container: Container<'a>) {
        for (kind, one, all) in [
            ("ConfigMap", "configMapKeyRef", "configMapRef"),
            ("Secret", "secretKeyRef", "secretRef"),
        ] {
            for variable in container.list("env") {
                if let Some(source) = variable.at(&["valueFrom", one])
                    && let (Some(name), Some(key)) =
                        (string(variable, "name"), string(source, "key"))
                {
                    self.add(kind, string(source, "name"), container, Way::Variable { name, key });
                }
            }
            for source in container.list("envFrom").iter().filter_map(|from| from.get(all)) {
                self.add(kind, string(source, "name"), container, Way::AllVariables);
            }
        }
    }

    pub fn uses(&self, resource: &'a Resource, key: &str) -> Vec<Use<'a>> {
        let targets = [None, Some(key)].map(|key| (resource.kind(), resource.name(), key));
        let positions = targets.iter().filter_map(|target| self.positions.get(target));
        let mut positions = Vec::from_iter(positions.flatten().copied());
        positions.sort_unstable();
        let use_of = |(container, way): &(Container<'a>, Way<'a>)| {
            let (name, as_file) = match way {
                Way::Mount { mounted, mount } => (path_of(key, mounted, mount)?, true),
                Way::Variable { name, .. } => ((*name).to_owned(), false),
                Way::AllVariables => (key.to_owned(), false),
            };
            Some(Use { container: *container, name, as_file })
        };
        positions.into_iter().filter_map(|at| use_of(&self.ways[at])).collect()
    }
}

fn path_of(key: &str, mounted: &Mounted<'_>, mount: &Node) -> Option<String> {
    let file = match mounted.source.get("items").map(Node::items) {
        None | Some([]) => key,
        Some(items) => string(items.iter().find(|item| string(item, "key") == Some(key))?, "path")?,
    };
    let folder = string(mount, "mountPath")?.trim_end_matches('/');
    match string(mount, "subPath").filter(|path| !path.is_empty()) {
        Some(only) => (only == file).then(|| folder.to_owned()),
        None => Some(format!("{folder}/{file}")),
    }
}
