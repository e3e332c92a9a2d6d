//! From where values land to the values worth trying.

use rustc_hash::{FxHashMap, FxHashSet};

use super::awkward;
use super::change::{Change, is_true};
use super::kind::{Kind, names_flags};
use super::landing::{Cover, Landing, landings};
use super::scenario::Scenario;
use helmloupe_dialects as dialects;
use helmloupe_template::Traces;
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Role, Site, Span, ValuePath};

/// One awkward value for one path.
#[derive(Clone, Debug)]
pub struct Trial {
    pub path: ValuePath,
    pub value: Node,
    pub kind: Kind,
    /// The path ends in a new key, and that is the awkward part.
    pub is_key: bool,
    /// The actions at which it is dangerous.
    pub sites: Vec<Span>,
}

impl Trial {
    pub fn new(path: &ValuePath, value: Node, kind: Kind, sites: Vec<Span>) -> Self {
        Self { path: path.clone(), value, kind, is_key: false, sites }
    }

    pub fn change(&self) -> Change {
        (self.path.clone(), self.value.clone())
    }

    /// What is awkward, as a user would type it.
    pub fn spelling(&self) -> String {
        match self.path.keys().next().filter(|_| self.is_key) {
            Some(key) => key.to_owned(),
            None => self.value.text().to_str().into_owned(),
        }
    }

    /// `false` and `0` switch things off, so they would hide other trials of the same render.
    pub fn is_falsy(&self) -> bool {
        !self.is_key && !is_true(Some(&self.value))
    }

    /// Whether users are likely enough to have such a value that it deserves a warning.
    pub fn is_likely(&self) -> bool {
        self.kind <= Kind::Name || matches!(self.kind, Kind::Switch | Kind::Size)
    }
}

/// The trials of one value, the shortest first.
pub type Series = Vec<Trial>;

/// What is known of a string value before anything is tried, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Safe,
    ToProbe,
    /// Config text, or it lands in a file that nobody is known to read.
    OutOfReach,
}

/// Plans each place once, in the first render that shows it.
#[derive(Default)]
pub struct Planner {
    planned: FxHashSet<(ValuePath, Option<Span>, Option<&'static str>, Cover)>,
    planned_falsy: FxHashSet<(ValuePath, Span)>,
    pub strings: FxHashMap<ValuePath, Standing>,
}

impl Planner {
    pub fn plan(&mut self, scenario: &Scenario<'_>) -> Vec<Series> {
        let analysis = scenario.analysis();
        let Some(rendered) = &analysis.rendered else { return Vec::new() };
        let (values, trace) = (&rendered.values, &rendered.trace);
        let (mut all, landings) = (Vec::new(), landings(analysis));
        let loops = loop_bounds(trace);
        for (path, places) in &landings {
            let node = values.at_path(path);
            let kind = kind_at(path, scenario.described(path), places);
            let (keys, places): (Vec<_>, Vec<_>) =
                places.iter().partition(|place| place.role() == Some(Role::Key));
            let places: Vec<_> = places.into_iter().filter(|it| self.is_new(path, it)).collect();
            let current = node.and_then(Node::as_str).unwrap_or_default();
            if !scenario.made_up(path) {
                self.note(path, kind, current, &places);
            }
            let mut series = with_strings(path, kind, current, &places);
            for place in
                places.iter().filter(|it| prints_a_float(kind, it) && !loops.contains(path))
            {
                add(&mut series, path, awkward::number(1_000_000), kind, place);
            }
            all.push(series);
            all.extend(
                node.into_iter().flat_map(|node| self.neighbours(path, node, &keys, &places)),
            );
        }
        // Of a switch that is off by default, nobody expects more than that it is left out.
        let is_switched_on = |path: &ValuePath| {
            scenario
                .changes
                .iter()
                .any(|(it, node)| it == path && node.kind() == Some(Type::Bool(true)))
        };
        let printed = |path: &ValuePath| landings.contains_key(path) && !is_switched_on(path);
        all.extend(self.falsy(values, trace, printed).into_iter().map(|trial| vec![trial]));
        all.retain(|series| !series.is_empty());
        all
    }

    fn is_new(&mut self, path: &ValuePath, place: &Landing) -> bool {
        let dialect = place.dialect.map(|dialect| dialect.name);
        self.planned.insert((path.clone(), place.site.clone(), dialect, place.cover))
    }

    fn note(&mut self, path: &ValuePath, kind: Kind, current: &str, places: &[&Landing]) {
        for place in places.iter().filter(|place| place.role() == Some(Role::String)) {
            let standing =
                standing(kind, place, !awkward::strings(kind, current, place).is_empty());
            let known = self.strings.entry(path.clone()).or_insert(standing);
            *known = standing.max(*known);
        }
    }

    /// More entries beside the one at `path`, if a template prints whatever keys its map has: some
    /// with awkward keys, and one that is a password.
    fn neighbours(
        &mut self,
        path: &ValuePath,
        node: &Node,
        keys: &[&Landing],
        values: &[&Landing],
    ) -> [Series; 2] {
        let Some(map) = path.parent() else { return Default::default() };
        let (mut with_keys, mut password) = (Series::new(), Series::new());
        for place in keys.iter().filter(|it| it.cover != Cover::Safe && self.is_new(map, it)) {
            for key in awkward::keys(map, place) {
                add(&mut with_keys, &map.key(key), awkward::impersonal(node), Kind::Name, place);
            }
            let in_config = |it: &&&Landing| it.dialect == place.dialect && !it.is_in_manifest();
            let places: Vec<_> = values.iter().filter(in_config).copied().collect();
            password.extend(with_strings(&map.key("password"), Kind::Password, "", &places));
        }
        with_keys.iter_mut().for_each(|trial| trial.is_key = true);
        // Nothing says that this map is for passwords.
        password.iter_mut().for_each(|trial| trial.kind = Kind::Word);
        [with_keys, password]
    }

    /// `false` or `0` for each value that a template may take for unset.
    fn falsy(
        &mut self,
        values: &Node,
        trace: &Traces,
        printed: impl Fn(&ValuePath) -> bool,
    ) -> Vec<Trial> {
        let conditions = trace.branches().iter().flat_map(|branch| {
            let guards = branch.depends_on.iter().filter_map(|origin| origin.path());
            guards
                .filter(|path| printed(path))
                .map(|path| (path, values.at_path(path), &branch.site))
        });
        let reads = trace.reads().iter().filter_map(|read| {
            let value =
                read.origin.value().filter(|it| matches!(it.role, Role::Bool | Role::Number))?;
            let may_fall_back = line_has(&read.site, &["default", "coalesce"])
                || printed(&value.path) && line_has(&read.site, &["or"]);
            may_fall_back.then(|| (&value.path, values.at_path(&value.path), &read.site))
        });
        let unset = trace.passed_over().iter().filter_map(|passed| {
            Some((passed.origin.path()?, passed.stand_in.as_ref(), &passed.site))
        });
        let mut trials: Vec<Trial> = Vec::new();
        for (path, like, site) in reads.chain(unset).chain(conditions) {
            let Some(like) = like.filter(|it| is_true(Some(it)) && it.kind() != Some(Type::String))
            else {
                continue;
            };
            let (value, kind) = match Kind::of(path, Some(like)) {
                _ if like.as_scalar().is_none() => continue,
                Kind::Switch => (awkward::switch(false), Kind::Switch),
                Kind::Size | Kind::Count => (awkward::number(0), Kind::Count),
                _ => continue,
            };
            let new =
                site.span().filter(|it| self.planned_falsy.insert((path.clone(), it.clone())));
            match (new, trials.iter_mut().find(|trial| trial.path == *path)) {
                (Some(site), Some(known)) => known.sites.push(site),
                (Some(site), None) => trials.push(Trial::new(path, value, kind, vec![site])),
                (None, _) => {}
            }
        }
        trials
    }
}

/// Where a value lands may say more than its name.
pub fn kind_at(path: &ValuePath, node: Option<&Node>, places: &[Landing]) -> Kind {
    let text = node.and_then(Node::as_str);
    let has_path = text.is_some_and(|it| it.trim_end_matches('/').matches('/').count() > 2);
    let is_word = |it: &Landing| it.is_unquoted_in_shell() && it.cover == Cover::Bare;
    match Kind::of(path, node) {
        Kind::Password | Kind::Word if places.iter().any(|it| it.is_json_file) => Kind::Json,
        Kind::Password | Kind::FreeText | Kind::Expression
            if places.iter().any(|it| it.is_reference) =>
        {
            Kind::Name
        }
        Kind::Fragment if names_flags(path) && places.iter().any(Landing::is_assigned) => {
            Kind::Flags
        }
        // Nothing is added to it, so it is a whole address and not the base of one.
        Kind::Endpoint if has_path && places.iter().any(is_word) => Kind::Url,
        kind => kind,
    }
}

fn standing(kind: Kind, place: &Landing, has_trials: bool) -> Standing {
    match (kind, place.cover) {
        (Kind::Password | Kind::FreeText | Kind::Expression | Kind::Json, Cover::Unknown) => {
            Standing::OutOfReach
        }
        _ if has_trials => Standing::ToProbe,
        (_, Cover::Safe | Cover::Block) => Standing::Safe,
        _ if place.dialect == Some(&dialects::KUBELET) => Standing::Safe,
        (Kind::Fragment | Kind::Flags, _) => Standing::OutOfReach,
        _ => Standing::Safe,
    }
}

fn with_strings(path: &ValuePath, kind: Kind, current: &str, places: &[&Landing]) -> Series {
    let mut series = Series::new();
    for place in places {
        for text in awkward::strings(kind, current, place) {
            add(&mut series, path, awkward::string(&text), kind, place);
        }
    }
    series.sort_by_key(|trial| trial.value.text().len());
    series
}

fn add(series: &mut Series, path: &ValuePath, value: Node, kind: Kind, place: &Landing) {
    let known = series.iter().position(|it| it.path == *path && it.value.means_the_same(&value));
    match known {
        Some(at) => series[at].sites.extend(place.site.clone()),
        None => series.push(Trial::new(path, value, kind, place.site.iter().cloned().collect())),
    }
}

/// Whether a million would be printed as `1e+06` where that is not read as a number.
fn prints_a_float(kind: Kind, place: &Landing) -> bool {
    let is_converted = |(function, _): (&str, _)| {
        ["int", "Yaml", "Json"].iter().any(|name| function.contains(name))
            && !function.starts_with("print")
    };
    let is_field = place.dialect == Some(&dialects::KUBERNETES_YAML) && place.cover == Cover::Bare;
    matches!(kind, Kind::Size | Kind::Count)
        && place.role() == Some(Role::Number)
        && !is_field
        && !place.origin.steps().any(is_converted)
}

/// The numbers that say how often something is done: a million of those would never end.
fn loop_bounds(trace: &Traces) -> FxHashSet<&ValuePath> {
    let loops = trace.branches().iter().filter(|branch| branch.keyword == "range");
    let repeats = trace.reads().iter().filter(|read| {
        read.origin.value().is_some_and(|value| value.role == Role::Number)
            && line_has(&read.site, &["until", "untilStep", "seq", "repeat", "randAlphaNum"])
    });
    let origins = loops.flat_map(|it| &it.depends_on).chain(repeats.map(|read| &read.origin));
    origins.filter_map(|origin| origin.path()).collect()
}

fn line_has(site: &Site, functions: &[&str]) -> bool {
    let line = &site.source.as_bytes()[site.source.line_around(site.range.start as usize)];
    let mut words = line.split(|byte| b" |(".contains(byte));
    words.any(|word| functions.iter().any(|function| word == function.as_bytes()))
}
