//! Where templates name values.

use helmloupe_analysis::{Analysis, Naming};
use helmloupe_helm::chart::Chart;
use helmloupe_text::{Segment, Span, ValuePath};

/// An expression that fetches a value.
pub struct Use {
    pub path: ValuePath,
    pub span: Span,
}

/// The paths that can be told without a render.
pub fn named_values<'a>(
    namings: &'a [Naming<'a>],
) -> impl Iterator<Item = (ValuePath, &'a Naming<'a>)> {
    let rooted = namings.iter().filter(|it| it.mention.route.is_rooted);
    rooted.map(|naming| (path_in(naming.chart, &naming.mention.route.keys), naming))
}

/// What `.Values` and these keys stand for in a chart. A library runs with its caller's values.
pub(super) fn path_in(chart: &Chart, keys: &[&str]) -> ValuePath {
    let start = match chart.prefix().parent() {
        _ if keys.first() == Some(&"global") => ValuePath::default(),
        Some(caller) if chart.metadata().is_library() => caller.clone(),
        _ => chart.prefix().clone(),
    };
    keys.iter().fold(start, |path, key| path.key(key))
}

impl Use {
    /// Those that the templates spell out, reached or not, and those that the render came upon.
    pub fn all(analysis: &Analysis) -> Vec<Self> {
        let named = named_values(&analysis.namings().all);
        let mut all =
            Vec::from_iter(named.map(|(path, naming)| Self { path, span: naming.span() }));
        for trace in analysis.rendered.iter().map(|rendered| &rendered.trace) {
            let reads =
                trace.reads().iter().filter_map(|it| Some((it.origin.path()?.clone(), &it.site)));
            let misses = trace.misses().iter().map(|it| (it.map.key(&it.key.to_str()), &it.site));
            all.extend(
                reads
                    .chain(misses)
                    .filter_map(|(path, site)| Some(Self { path, span: site.span()? })),
            );
        }
        all
    }

    /// The value whose name is at an offset of a file, and that name.
    pub fn at(analysis: &Analysis, file: &str, at: usize) -> Option<Self> {
        let covers = |span: &Span| {
            span.file.name() == file && (span.range().start..=span.range().end).contains(&at)
        };
        Self::all(analysis).into_iter().filter(|it| covers(&it.span)).find_map(|found| {
            let mut names = found
                .path
                .ancestors()
                .filter_map(|path| Some(Self { path: path.clone(), span: found.name_of(path)? }));
            names.find(|name| covers(&name.span))
        })
    }

    /// Where it spells the last key of a path that it leads through. A `with` or a variable may
    /// have spelt that key instead.
    pub fn name_of(&self, path: &ValuePath) -> Option<Span> {
        let Some(Segment::Key(key)) = path.last().filter(|_| self.path.starts_with(path)) else {
            return None;
        };
        let later = self.path.ancestors().take_while(|it| *it != path);
        let namesakes = later.filter(|it| it.last() == path.last()).count();
        let (source, offset) = (self.span.source(), self.span.range().start);
        let is_whole = |at: &usize| {
            let (before, after) = (&source[..*at], &source[at + key.len()..]);
            (before.ends_with('"') && after.starts_with('"'))
                || (before.ends_with('.')
                    && !after.starts_with(|it: char| it.is_alphanumeric() || it == '_'))
        };
        let at = source.rmatch_indices(&**key).map(|(at, _)| at).filter(is_whole).nth(namesakes)?;
        Some(Span::new(&self.span.file, offset + at..offset + at + key.len()))
    }
}
