//! One render with all its readings, and experiments on it.
//!
//! An [`Analysis`] is immutable and `Send + Sync`. What only some callers need is worked out on
//! first use.

mod arrival;
pub mod consumer;
mod course;
mod definitions;
pub mod diff;
mod embedded;
mod experiment;
mod input;
mod intent;
mod kubernetes;
mod naming;
mod neighbours;
mod place;
mod scalars;
mod secrets;
mod settings;
mod usage;

use std::sync::{Arc, OnceLock};

pub use arrival::{Arrival, Embedded, arrivals, damage_in_yaml};
pub use course::Course;
pub use definitions::Definitions;
pub use helmloupe_programs::has_placeholder;
pub use input::{Input, PostRenderer, Subject};
pub use naming::{Naming, Namings, actions_in};
pub use neighbours::{Difference, Neighbours, Offer, Offers};
pub use place::Fate;
pub use scalars::Scalars;
pub use secrets::{MASK, Secrets, Spelt};
pub use settings::SettingFault;
pub use usage::Usage;

use crate::consumer::{Config, ConfigId, Found, Slot};
use helmloupe_helm::render::{self, Manifest, Rendered, ServedApis};
use helmloupe_kube::{Container, Resource};
use helmloupe_text::Text;
use helmloupe_text::cores::{self, Aside};

pub struct Analysis {
    pub input: Input,
    /// `None` for plain manifests.
    pub rendered: Option<Rendered>,
    pub resources: Vec<Resource>,
    /// Each manifest, followed by the configs inside it.
    pub configs: Vec<Config>,
    users_secrets: OnceLock<Secrets>,
    secrets: OnceLock<Arc<Secrets>>,
    landings: OnceLock<Arc<secrets::Landings>>,
    usage: OnceLock<Usage>,
    namings: Arc<OnceLock<naming::NamingsOfChart>>,
    damage: OnceLock<Vec<(ConfigId, Arrival)>>,
    settings: OnceLock<settings::Settings>,
    /// What the programs made of the configs of an earlier analysis.
    examined: Arc<settings::Examinations>,
    validation: OnceLock<kubernetes::Validation>,
    /// What an earlier analysis found to fit.
    fitted: Arc<kubernetes::Fitting>,
    experiments: experiment::Memo,
}

impl Analysis {
    pub fn of(input: Input) -> Self {
        Self::after(None, input)
    }

    /// What [`of`](Self::of) gives, but sooner, the more `input` shares with this one's.
    pub fn again(&self, input: Input) -> Self {
        Self::after(Some(self), input)
    }

    fn after(earlier: Option<&Self>, input: Input) -> Self {
        let discover = |manifests: &[Manifest], aside: &Aside<'_, '_>| {
            let parts = manifests.iter().map(|m| (m.template.as_str(), &m.text, &m.reading));
            let earlier = earlier.filter(|it| it.input.consumers == input.consumers);
            let earlier = earlier.map_or(&[][..], |it| &it.configs);
            consumer::discover_after(earlier, parts, &input.consumers, aside)
        };
        let (Found { resources, configs }, rendered) = match &input.subject {
            Subject::Chart { chart, values } => {
                let earlier = earlier.and_then(|earlier| earlier.rendered.as_ref());
                cores::beside(earlier.is_none(), |aside| {
                    aside.if_spare(|| kubernetes::prepare_own_definitions(chart));
                    let mut rendered = render::render_after(earlier, chart, values, &input.options);
                    input.post_render(&mut rendered);
                    if kubernetes::has_custom_kind(&rendered.manifests) {
                        aside.if_spare(|| kubernetes::prepare_definitions(chart));
                    }
                    (discover(&rendered.manifests, &aside), Some(rendered))
                })
            }
            Subject::Manifests(file) => {
                (discover(&Manifest::split(file.name(), &Text::of_file(file)), &Aside::HERE), None)
            }
            Subject::Built { name, text } => {
                (discover(&Manifest::split(name, text), &Aside::HERE), None)
            }
        };
        let has_same_chart =
            |it: &&Self| it.input.chart().map(Arc::as_ptr) == input.chart().map(Arc::as_ptr);
        Self {
            namings: earlier
                .filter(has_same_chart)
                .map(|it| it.namings.clone())
                .unwrap_or_default(),
            examined: earlier.map(Self::examinations).unwrap_or_default(),
            input,
            rendered,
            resources,
            configs,
            users_secrets: OnceLock::new(),
            secrets: OnceLock::new(),
            landings: OnceLock::new(),
            usage: OnceLock::new(),
            damage: OnceLock::new(),
            settings: OnceLock::new(),
            validation: OnceLock::new(),
            fitted: earlier.map(Self::fitting).unwrap_or_default(),
            experiments: experiment::Memo::default(),
        }
    }

    /// Whether these APIs would give the same render.
    pub fn holds_under(&self, served: Option<&ServedApis>) -> bool {
        self.input.options.served_apis.iter().zip(served).all(|(own, new)| own.answers_as(new))
    }

    /// The same render among other releases, under whose APIs it [holds](Self::holds_under).
    pub fn among(self, neighbours: Neighbours, served: Option<ServedApis>) -> Self {
        let mut input = self.input;
        (input.neighbours, input.options.served_apis) = (neighbours, served);
        let (secrets, validation, experiments) = Default::default();
        Self { input, secrets, validation, experiments, ..self }
    }

    fn fitting(&self) -> Arc<kubernetes::Fitting> {
        Arc::clone(self.validation.get().map_or(&self.fitted, |it| &it.fitting))
    }

    /// Whether Helm would produce output: no template failed, and every manifest is YAML.
    pub fn renders(&self) -> bool {
        self.rendered.as_ref().is_none_or(|rendered| rendered.errors.is_empty())
            && self.manifests().all(|(_, manifest)| manifest.reading.error.is_none())
    }

    pub fn configs(&self) -> impl Iterator<Item = (ConfigId, &Config)> {
        self.configs.iter().enumerate()
    }

    /// The outermost configs.
    pub fn manifests(&self) -> impl Iterator<Item = (ConfigId, &Config)> {
        self.configs().filter(|(_, config)| config.parent.is_none())
    }

    /// The manifests and what they hold in base64: every byte of the output once.
    pub fn outputs(&self) -> impl Iterator<Item = (ConfigId, &Config)> {
        self.configs().filter(|(_, config)| match &config.holder {
            Some(holder) => config.slot == Slot::Entry && *holder.text() != config.text,
            None => true,
        })
    }

    pub fn containers(&self) -> impl Iterator<Item = (&Resource, Container<'_>)> {
        self.resources.iter().flat_map(|resource| {
            let containers = resource.pod().into_iter().flat_map(|pod| pod.containers());
            containers.map(move |container| (resource, container))
        })
    }

    /// The configs directly inside one.
    pub fn children(&self, id: ConfigId) -> impl Iterator<Item = (ConfigId, &Config)> {
        let after = self.configs().skip(id + 1);
        after
            .take_while(move |(_, c)| c.parent >= Some(id))
            .filter(move |(_, c)| c.parent == Some(id))
    }

    pub fn resource_of(&self, config: &Config) -> Option<&Resource> {
        self.resources.get(config.resource?)
    }

    /// The manifest that holds a resource of this analysis.
    pub fn manifest_of(&self, resource: &Resource) -> Option<ConfigId> {
        let holds =
            |config: &Config| std::ptr::eq(config.text.as_bytes(), resource.text.as_bytes());
        self.manifests().find(|(_, config)| holds(config)).map(|(id, _)| id)
    }

    /// What must be masked in anything shown of this analysis.
    pub fn secrets(&self) -> &Arc<Secrets> {
        self.secrets.get_or_init(|| Arc::new(Secrets::of(self)))
    }

    /// Enough to mask a text that has no origins, such as a name, and far less work.
    pub fn users_secrets(&self) -> &Secrets {
        self.users_secrets.get_or_init(|| Secrets::of_user(self))
    }

    /// Which values the render used.
    pub fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Usage::of(self))
    }

    /// What became of each value in one config.
    pub fn arrivals(&self, id: ConfigId) -> Vec<Arrival> {
        arrivals(&self.configs[id], self.passed_on(id), |_, _| true)
    }

    /// The values that did not arrive intact, each at the outermost config that spoilt it.
    pub fn damage(&self) -> &[(ConfigId, Arrival)] {
        let in_config = |(id, _)| self.damage_in(id).into_iter().map(move |it| (id, it));
        self.damage.get_or_init(|| self.configs().flat_map(in_config).collect())
    }

    fn damage_in(&self, id: ConfigId) -> Vec<Arrival> {
        arrival::damage(&self.configs[id], self.passed_on(id))
    }

    /// Tells whether the scalar at an offset of a config is itself a config, so that what it holds
    /// has further to go.
    pub fn passed_on(&self, id: ConfigId) -> impl Fn(usize) -> bool {
        move |at| {
            self.children(id).any(|(_, child)| {
                child.holder.as_ref().is_some_and(|holder| holder.range().contains(&at))
                    && (child.consumer.is_some() || child.is_file())
            })
        }
    }
}
