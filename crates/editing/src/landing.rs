//! Where a value lands, and what is read there.

use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_text::{Origin, Role, Text, ValuePath};

/// Its texts may hold secrets.
pub struct Landing {
    /// `ConfigMap/mailer, grafana.ini, smtp.password`.
    pub place: String,
    /// The program, or else the dialect.
    pub reader: Option<String>,
    pub read: Text,
    pub is_intact: bool,
}

/// Of a value and all inside it, each in the innermost config that holds it.
pub fn landings(analysis: &Analysis, path: &ValuePath) -> Vec<Landing> {
    let is_it = |origin: &Origin| {
        origin.value().is_some_and(|it| it.role != Role::Key && it.path.starts_with(path))
    };
    let mut all = Vec::new();
    for (id, config) in analysis.configs().filter(|(_, config)| config.text.origins().any(is_it)) {
        let passed_on = analysis.passed_on(id);
        let place = |at| place(analysis, config, at);
        if config.consumer.is_none() && config.is_file() {
            let runs = config.text.runs().iter().filter(|run| is_it(&run.origin));
            all.extend(runs.map(|run| {
                let read = config.text.slice(run.range());
                Landing {
                    place: place(run.range().start),
                    reader: reader(config),
                    read,
                    is_intact: true,
                }
            }));
        }
        for arrival in analysis.arrivals(id).into_iter().filter(|it| is_it(&it.origin)) {
            let is_intact = !arrival.fate.is_damage();
            if !is_intact || !passed_on(arrival.range.start) {
                all.push(Landing {
                    place: place(arrival.range.start),
                    reader: reader(config),
                    read: arrival.read,
                    is_intact,
                });
            }
        }
    }
    all
}

fn reader(config: &Config) -> Option<String> {
    let consumer = config.consumer.as_ref()?;
    let parser = if config.parent.is_some() { consumer.dialect.name } else { "Kubernetes" };
    Some(consumer.program.as_deref().unwrap_or(parser).into())
}

fn place(analysis: &Analysis, config: &Config, at: usize) -> String {
    let resource = analysis.resource_of(config).map(|it| it.title());
    let name = config.parent.map(|_| config.name.clone());
    let mut settings = config.reading.documents.iter().map(|document| document.path_to(at));
    let setting = settings.find(|path| path.keys().next().is_some()).map(|path| path.to_string());
    Vec::from_iter(resource.into_iter().chain(name).chain(setting)).join(", ")
}
