//! Telling a key that nothing reads from one whose reader is switched off.

use std::cell::OnceCell;

use memchr::memmem;

use super::nearest_key::{self, Difference, Nearest};
use super::unread::Unread;
use helmloupe_analysis::{Analysis, Course, Naming, Namings, actions_in};
use helmloupe_helm::render::Rendered;
use helmloupe_text::data::Type;
use helmloupe_text::{Span, Text, ValuePath};

/// The keys that switch their neighbours on.
const SWITCHES: &[&str] = &["enabled", "enable", "create", "install", "deploy"];

/// What charts hand on to Kubernetes as it is. None of these needs another.
const INDEPENDENT: &[&str] = &[
    "affinity",
    "annotations",
    "hostAliases",
    "imagePullSecrets",
    "labels",
    "nodeSelector",
    "podAnnotations",
    "podLabels",
    "podSecurityContext",
    "priorityClassName",
    "resources",
    "securityContext",
    "tolerations",
    "topologySpreadConstraints",
];

/// What a switch holds.
pub enum State {
    Unset,
    Empty,
    Scalar(Text),
    Filled,
}

pub struct Dormant {
    /// The value that is to blame.
    pub switch: Option<(ValuePath, State)>,
    /// Whether it is part of a subchart or a feature that is switched off.
    pub is_disabled: bool,
    pub read_at: Option<Span>,
}

impl Dormant {
    /// Whether its switch is only a neighbour of `key`, as when a block was copied with its `if`.
    pub fn has_wrong_guard(&self, key: &ValuePath) -> bool {
        let is_field =
            |path: &ValuePath| path.keys().next().is_some_and(|name| INDEPENDENT.contains(&name));
        self.switch.as_ref().is_some_and(|(switch, state)| {
            matches!(state, State::Empty | State::Unset)
                && switch != key
                && switch.parent() == key.parent()
                && is_field(switch)
                && is_field(key)
        })
    }
}

pub struct Dormancy<'a> {
    analysis: &'a Analysis,
    rendered: &'a Rendered,
    namings: &'a Namings<'a>,
    course: Course<'a>,
    users_actions: OnceCell<Vec<u8>>,
}

impl<'a> Dormancy<'a> {
    pub fn of(analysis: &'a Analysis, rendered: &'a Rendered) -> Self {
        let (course, users_actions) = (Course::of(analysis, rendered), OnceCell::new());
        Self { analysis, rendered, namings: analysis.namings(), course, users_actions }
    }

    /// The positions of all the namings that can be of a path, and of few others.
    fn near(&self, path: &ValuePath) -> Vec<usize> {
        let charts = self.analysis.input.chart().map(|chart| chart.all()).unwrap_or_default();
        if charts.iter().any(|chart| chart.prefix().keys().eq(path.keys())) {
            return (0..self.namings.all.len()).collect();
        }
        let own = path.keys().take(1).filter_map(|key| self.namings.by_key.get(key));
        let around = path.keys().filter_map(|key| self.namings.by_map.get(key));
        let mut near = Vec::from_iter(own.chain(around).flatten().copied());
        near.sort_unstable();
        near
    }

    /// Why it was not read, if that is no fault of its key.
    pub fn excuse(&self, unread: &Unread, nearest: Option<&Nearest>) -> Option<Dormant> {
        let key = &unread.key.path;
        let disabled = &self.rendered.dependencies.disabled;
        let off = disabled.iter().find(|off| key.starts_with(off.chart.prefix()));
        let beside = off.map(|off| off.switch.clone()).or_else(|| self.switch_beside(key));
        // `enable: true` beside `enabled: false` is the fault, and no victim of it.
        let beside = beside.filter(|switch| {
            nearest.is_none_or(|meant| meant.path != *switch || self.is_documented(key))
        });
        let is_mistake = nearest.is_some_and(|it| it.difference <= Difference::Spelling)
            && !self.is_documented(key);
        let reader = self.unreached_reader(unread, is_mistake);
        if reader.is_none() && beside.is_none() && (is_mistake || !self.is_named_by_a_value(key)) {
            return None;
        }
        let before = reader.and_then(|naming| self.course.switch_before(naming)).cloned();
        let is_disabled = beside.is_some();
        let switch = before.or(beside).map(|path| (path.clone(), self.state(&path)));
        Some(Dormant { switch, is_disabled, read_at: reader.map(Naming::span) })
    }

    fn is_documented(&self, key: &ValuePath) -> bool {
        super::chart_default(self.analysis, key).is_some()
    }

    fn switch_beside(&self, key: &ValuePath) -> Option<ValuePath> {
        let candidates =
            key.ancestors().flat_map(|outer| SWITCHES.iter().map(|name| outer.key(name)));
        let is_off = |path: &ValuePath| {
            self.rendered
                .values
                .at_path(path)
                .is_some_and(|node| node.kind() == Some(Type::Bool(false)))
                && self.analysis.usage().uses(path)
        };
        candidates.filter(is_off).last()
    }

    fn state(&self, switch: &ValuePath) -> State {
        match self.rendered.values.at_path(switch).filter(|node| !node.is_null()) {
            None => State::Unset,
            Some(node) if !node.text().is_empty() => State::Scalar(node.text().clone()),
            Some(node) if node.items().is_empty() && node.entries().is_empty() => State::Empty,
            Some(_) => State::Filled,
        }
    }

    /// Whether any template has a key of this name, under whatever map.
    pub fn knows(&self, name: &str) -> bool {
        self.namings.by_key.contains_key(name)
    }

    /// The name in the templates that this one is a misspelling of.
    pub fn respelt(&self, name: &str) -> Option<&'a str> {
        let slips = self
            .namings
            .by_key
            .keys()
            .filter_map(|known| Some((nearest_key::slips(name, known)?, *known)));
        slips.min().map(|(_, known)| known)
    }

    /// A place that the render did not reach, and that names the key or uses a map around it.
    fn unreached_reader(&self, unread: &Unread, only_rooted: bool) -> Option<&'a Naming<'a>> {
        let mut keys: Vec<_> = unread.key.path.keys().collect();
        keys.reverse();
        let names_it = |naming: &&Naming<'_>| {
            let route = &naming.mention.route;
            if !route.is_rooted {
                return !only_rooted && may_lead_to(&route.keys, &keys, naming.mention.may_use_all);
            }
            // A library's templates see the values of whichever chart includes them.
            let is_library = naming.chart.metadata().is_library();
            let owner = naming
                .chart
                .prefix()
                .parent()
                .filter(|_| is_library)
                .unwrap_or(naming.chart.prefix());
            let depth = owner.keys().count();
            let shared =
                keys.iter().skip(depth).zip(&route.keys).take_while(|(a, b)| a == b).count();
            let is_on_the_way = shared == route.keys.len() && naming.mention.may_use_all;
            (depth + shared == keys.len() || is_on_the_way) && unread.key.path.starts_with(owner)
        };
        let readers = self
            .near(&unread.key.path)
            .into_iter()
            .map(|at| &self.namings.all[at])
            .filter(names_it)
            .filter(|naming| !self.course.always_reached(naming));
        readers.min_by_key(|naming| {
            (!naming.mention.route.is_rooted, self.course.switch_before(naming).is_none())
        })
    }

    /// Whether a template inside a value or a file, which only `tpl` would run, names the key.
    fn is_named_by_a_value(&self, key: &ValuePath) -> bool {
        let mut keys: Vec<_> = key.keys().take(2).collect();
        keys.reverse();
        let start = if keys.len() == 1 { ".Values" } else { "" };
        let spelling = format!("{start}.{}", keys.join("."));
        let layers = self.analysis.input.values().into_iter().flat_map(|it| it.layers());
        let users = self.users_actions.get_or_init(|| actions_in(layers.map(|it| it.file())));
        [self.namings.actions_in_files(), users].into_iter().any(|lines| {
            let mut ends = memmem::find_iter(lines, &spelling).map(|at| at + spelling.len());
            ends.any(|end| lines.get(end).is_some_and(|it| !it.is_ascii_alphanumeric()))
        })
    }
}

/// Whether a route from an unknown start can be the way to a key. Its first step may be a name that
/// the caller of an `include` made up.
fn may_lead_to(route: &[&str], keys: &[&str], may_use_all: bool) -> bool {
    let agrees = |route: &[&str], keys: &[&str]| {
        let pairs = route.iter().skip(1).rev().zip(keys.iter().rev());
        route.last() == keys.last() && pairs.into_iter().all(|(a, b)| a == b)
    };
    (1..=route.len()).any(|end| agrees(&route[..end], keys))
        || (may_use_all && (1..keys.len()).any(|end| agrees(route, &keys[..end])))
}
