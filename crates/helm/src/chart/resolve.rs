//! From a chart and the user's values to the enabled subcharts and the values that they all see.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::assignment::Assignment;
use super::coalesce::{Coalescer, Nulls, Tier};
use super::imports::Imports;
use super::package::Package;
use super::table::empty;
use super::{Chart, Dependency, Helm, LoadError, UserValues, Warning, WarningKind};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Segment, Span, ValuePath};

/// A subchart that was switched off.
#[derive(Clone, Debug)]
pub struct Disabled {
    pub chart: Arc<Chart>,
    /// The condition or tag that did it.
    pub switch: ValuePath,
}

/// What Helm itself did with the values, outside any template.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    /// Every condition and tag that the `Chart.yaml` of an enabled chart names.
    pub switches: Vec<ValuePath>,
    pub disabled: Vec<Disabled>,
    /// What `import-values` copied from.
    pub imports: Vec<ValuePath>,
}

/// A chart that takes part in a render.
pub struct Enabled<'a> {
    pub chart: &'a Chart,
    pub subcharts: Vec<Enabled<'a>>,
    /// Those of its declared dependencies that are not switched off.
    pub dependencies: Vec<&'a Dependency>,
    defaults: Node,
}

impl<'a> Enabled<'a> {
    fn tier(&self) -> Tier<'a> {
        let below = self.subcharts.iter().map(Self::tier).collect();
        Tier { name: self.chart.name(), defaults: self.defaults.clone(), below }
    }

    /// This chart and those below it, parents first.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.subcharts.iter().flat_map(Self::all)).collect()
    }
}

pub struct Resolved<'a> {
    pub top: Enabled<'a>,
    pub values: Node,
    pub dependencies: Dependencies,
    pub warnings: Vec<Warning>,
}

/// Without `origins` the defaults are not stamped, which saves time.
pub fn resolve<'a>(
    chart: &'a Chart,
    user: &UserValues,
    helm: Helm,
    origins: bool,
) -> Result<Resolved<'a>, LoadError> {
    let run = |given: &Node| {
        let (dependencies, warnings, imported, aliased) = Default::default();
        Resolver { helm, origins, dependencies, warnings, imported, aliased }.resolve(chart, given)
    };
    let mut given = user.merged(helm)?;
    for together in user.experiments.chunk_by(|a, b| outermost_list(a) == outermost_list(b)) {
        if let Some(list) = together.first().and_then(outermost_list)
            && given.at_path(list).is_none()
            && let Some(default) = run(&given)?.values.at_path(list)
        {
            given = Assignment::of_stamped(list, default).apply(&given);
        }
        given = Assignment::apply_all(together, &given);
    }
    let mut resolved = run(&given)?;
    let files = user.layers().iter().filter_map(|layer| layer.values_file());
    resolved.warnings.extend(files.filter_map(|file| file.misreading(helm)));
    Ok(resolved)
}

fn outermost_list(assignment: &Assignment) -> Option<&ValuePath> {
    let is_item = |path: &&ValuePath| matches!(path.last(), Some(Segment::Index(_)));
    assignment.path.ancestors().filter(is_item).last()?.parent()
}

struct Resolver {
    helm: Helm,
    origins: bool,
    dependencies: Dependencies,
    warnings: Vec<Warning>,
    /// Where each dependency whose `import-values` were applied is declared.
    imported: FxHashSet<Span>,
    /// Where each alias that was applied is declared.
    aliased: FxHashSet<Span>,
}

impl Resolver {
    fn resolve<'a>(mut self, chart: &'a Chart, given: &Node) -> Result<Resolved<'a>, LoadError> {
        let top = self.enable(chart, given)?;
        if self.helm == Helm::V3 {
            self.note_helm_3_names(&top, false);
        }
        let mut coalescer = Coalescer::new(self.helm);
        let values = coalescer.chart(&top.tier(), given, Nulls::Remove)?;
        self.warnings.append(&mut coalescer.warnings);
        Ok(Resolved { top, values, dependencies: self.dependencies, warnings: self.warnings })
    }

    /// `given` is rooted at the top chart, however deep `chart` lies.
    fn enable<'a>(&mut self, chart: &'a Chart, given: &Node) -> Result<Enabled<'a>, LoadError> {
        let mut dependencies: Vec<_> = chart.metadata().declared().iter().collect();
        let mut subcharts: Vec<_> = chart.subcharts().iter().collect();
        let mut values = given.clone();
        if chart.heeds_dependencies() {
            // At this point Helm has applied the aliases of this chart, but none further down.
            let mut tier = self.unaliased(chart.name(), &chart.package, false);
            tier.below =
                subcharts.iter().map(|it| self.unaliased(it.name(), &it.package, true)).collect();
            values = Coalescer::new(self.helm).chart(&tier, given, Nulls::Remove)?;
            dependencies.retain(|dependency| {
                let Some(switch) = self.switched_off(chart, dependency, &values) else {
                    return true;
                };
                let off = subcharts.extract_if(.., |it| it.name() == dependency.used_name());
                let disabled =
                    off.map(|it| Disabled { chart: Arc::clone(it), switch: switch.clone() });
                self.dependencies.disabled.extend(disabled);
                false
            });
        }
        let subcharts = subcharts.into_iter().map(|subchart| self.enable(subchart, &values));
        let subcharts = subcharts.collect::<Result<_, _>>()?;
        let defaults = match self.origins {
            true => chart.defaults(self.helm).clone(),
            false => chart.package.defaults(self.helm),
        };
        self.warnings.extend(chart.package.warnings(self.helm));
        let mut enabled = Enabled { chart, subcharts, dependencies, defaults };
        if !enabled.dependencies.is_empty() {
            enabled.defaults = self.with_imports(&enabled)?;
        }
        Ok(enabled)
    }

    /// Helm 3 shares what lies inside a chart between its aliases. That is not reproduced.
    fn note_helm_3_names(&mut self, enabled: &Enabled, is_inside_alias: bool) {
        let chart = enabled.chart;
        let is_inside_alias = is_inside_alias || chart.name() != chart.metadata().name;
        let applied = enabled.dependencies.iter().filter(|_| chart.heeds_dependencies());
        for dependency in applied.filter(|it| !it.alias.is_empty()) {
            if !self.aliased.insert(dependency.span.clone()) {
                let message = format!(
                    "Helm 3 forgets this alias in `{}`, a second use of its chart; helmloupe \
                     applies it, as Helm 4 does",
                    chart.name()
                );
                let span = Some(dependency.span.clone());
                self.warnings.push(Warning::new(WarningKind::NotReproduced, message, span));
            }
        }
        for subchart in &enabled.subcharts {
            let inner = subchart.chart;
            let is_listed = chart.heeds_dependencies()
                && chart.metadata().declared().iter().any(|it| it.is_met_by(inner.metadata()));
            if is_inside_alias && !is_listed && inner.templates().iter().any(|it| !it.is_partial())
            {
                let message = format!(
                    "Helm 3 leaves the alias out of the path `{}`, and helmloupe does not; list \
                     `{}` under `dependencies`",
                    inner.path(),
                    inner.name()
                );
                let span = Some(Span::new(chart.chart_file(), 0..0));
                self.warnings.push(Warning::new(WarningKind::NotReproduced, message, span));
            }
            self.note_helm_3_names(subchart, is_inside_alias);
        }
    }

    fn unaliased<'a>(&self, name: &'a str, package: &'a Package, deep: bool) -> Tier<'a> {
        let below = package.subcharts.iter().filter(|_| deep);
        let below = below.map(|it| self.unaliased(&it.metadata.name, it, true)).collect();
        Tier { name, defaults: package.defaults(self.helm), below }
    }

    /// The first condition that holds a bool decides. Failing that, one true tag outweighs any
    /// number of false ones.
    fn switched_off(
        &mut self,
        parent: &Chart,
        dependency: &Dependency,
        values: &Node,
    ) -> Option<ValuePath> {
        let conditions = dependency.condition.trim().split(',').filter(|path| !path.is_empty());
        let conditions = conditions.map(|path| dotted(parent.prefix(), path));
        let tags = dependency.tags.iter().map(|tag| ValuePath::default().key("tags").key(tag));
        let conditions: Vec<_> = conditions.filter_map(|path| self.switch(path, values)).collect();
        let tags: Vec<_> = tags.filter_map(|path| self.switch(path, values)).collect();
        let deciding = conditions.first().or(tags.iter().find(|(_, on)| *on)).or(tags.first());
        deciding.filter(|(_, on)| !on).map(|(path, _)| path.clone())
    }

    fn switch(&mut self, path: ValuePath, values: &Node) -> Option<(ValuePath, bool)> {
        self.dependencies.switches.push(path.clone());
        let node = values.at_path(&path).filter(|node| !node.is_map() && !node.is_null())?;
        if let Some(Type::Bool(on)) = node.kind() {
            return Some((path, on));
        }
        let message = format!("`{path}` is not a bool, so it switches no subchart on or off");
        let span = node.origin().and_then(|origin| origin.value()?.span.clone());
        let span = span.or_else(|| node.text().spelt_at(0..node.text().len()));
        let warning = Warning::new(WarningKind::DependencyIgnored, message, span);
        self.warnings.push(Warning { value: Some(path), ..warning });
        None
    }

    /// A chart's defaults with those of its subcharts folded in, and under them what it imports.
    /// The user's values play no part in this.
    fn with_imports(&mut self, parent: &Enabled) -> Result<Node, LoadError> {
        let mut coalescer = Coalescer::new(self.helm);
        let defaults = coalescer.chart(&parent.tier(), &empty(), Nulls::Keep)?;
        let (prefix, mut imports) = (parent.chart.prefix(), Imports::new(defaults));
        for dependency in &parent.dependencies {
            // Helm 3 uses the list up, so a chart with two aliases imports only under the first.
            if self.helm == Helm::V3 && !self.imported.insert(dependency.span.clone()) {
                continue;
            }
            let name = parent.chart.name_of(dependency);
            for (child, target) in &dependency.imports {
                let source = format!("{name}.{child}");
                if !imports.add(&mut coalescer, &source, target) {
                    let message = format!("import-values finds no map at `{source}`");
                    let span = Some(dependency.span.clone());
                    self.warnings.push(Warning::new(WarningKind::DependencyIgnored, message, span));
                    continue;
                }
                self.dependencies.imports.push(dotted(prefix, &source));
            }
        }
        Ok(imports.finish(&mut coalescer))
    }
}

fn dotted(prefix: &ValuePath, keys: &str) -> ValuePath {
    let keys = keys.splitn(helmloupe_text::data::DEEPEST_NESTING, '.');
    keys.fold(prefix.clone(), |path, key| path.key(key))
}
