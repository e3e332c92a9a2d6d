//! Charts and artifacts in OCI registries.

mod challenge;
mod login;
mod registry;

use std::path::PathBuf;

use flate2::read::MultiGzDecoder;

use self::registry::{Layer, Manifest, RegistryClient};
use crate::archive::{FetchedChart, Identity};
use crate::cache::{Record, Source};
use crate::context::Context;
use crate::digest::Digest;
use crate::error::{Error, ErrorKind};
use crate::reference::OciReference;
use crate::unpack::unpack;
use crate::version;

/// Today's, and that of Helm before 3.7.
const CHART_LAYERS: [&str; 2] =
    ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];

#[derive(Default)]
pub struct Registries(RegistryClient);

/// A pull of one layer.
struct Pull<'a> {
    client: &'a RegistryClient,
    context: &'a Context,
    reference: &'a OciReference,
    source: Source,
    is_chart: bool,
}

impl Registries {
    pub fn chart(
        &self,
        context: &Context,
        reference: &OciReference,
    ) -> Result<FetchedChart, Error> {
        let pull = Pull::new(&self.0, context, reference, true);
        let what = pull.described();
        let (name, (path, bytes)) = pull.run(
            |record| context.cache.blob(record),
            |_, bytes| {
                Identity::of(&bytes, &what)?;
                Ok((context.cache.put_blob(&pull.source, &[], &bytes)?, bytes))
            },
        )?;
        let label = if reference.digest.is_some() { reference.label() } else { name };
        Ok(Identity::of(&bytes, &what)?.into_chart(reference.name(), &label, path, bytes))
    }

    pub fn artifact(&self, context: &Context, reference: &OciReference) -> Result<PathBuf, Error> {
        let pull = Pull::new(&self.0, context, reference, false);
        let store = |digest: Digest, bytes: Vec<u8>| {
            context.cache.put_tree(&pull.source, &digest.hex(), |folder| {
                unpack(MultiGzDecoder::new(&*bytes), folder, &pull.described())
            })
        };
        Ok(pull.run(|record| context.cache.tree(&pull.source, &record.target), store)?.1)
    }
}

impl<'a> Pull<'a> {
    fn new(
        client: &'a RegistryClient,
        context: &'a Context,
        reference: &'a OciReference,
        is_chart: bool,
    ) -> Self {
        let source = Source::new(&[
            if is_chart { "oci chart" } else { "oci artifact" },
            if reference.is_for_flux { "flux" } else { "helm" },
            reference.registry.as_str(),
            &reference.path,
            reference.layer_media_type.as_deref().unwrap_or_default(),
        ]);
        Self { client, context, reference, source, is_chart }
    }

    /// What was asked for, as the cache names it.
    fn wanted(&self) -> String {
        let OciReference { version, digest, .. } = self.reference;
        digest.map_or_else(|| version.clone(), |digest| format!("{version}@{digest}"))
    }

    fn described(&self) -> String {
        version::described(self.reference, &self.wanted())
    }

    /// The tag that was chosen, and what `load` found in the cache or `store` put there.
    fn run<T>(
        &self,
        load: impl Fn(&Record) -> Option<T>,
        store: impl FnOnce(Digest, Vec<u8>) -> Result<T, Error>,
    ) -> Result<(String, T), Error> {
        let Self { client, context, reference, source, .. } = self;
        let Context { cache, options, .. } = context;
        let loaded = |record: Record| load(&record).map(|found| (record.name, found));
        let pinned = |name: &str| {
            let is_pinned = reference.digest.is_some() || version::is_pinned(name);
            cache.record(source, name).filter(|_| is_pinned).and_then(loaded)
        };
        let wanted = self.wanted();
        if let Some(found) = pinned(&wanted) {
            return Ok(found);
        }
        if options.offline {
            let may_choose = reference.is_range() || reference.is_for_flux;
            let best = cache.best_record(source, &wanted, |it| may_choose && reference.counts(it));
            return best.and_then(loaded).ok_or_else(|| Error::offline(self.described()));
        }

        let mut name = wanted.clone();
        if reference.digest.is_none() && reference.is_range() {
            name = self.highest_tag()?;
            if let Some(found) = pinned(&name) {
                return Ok(found);
            }
        }
        let manifest = match reference.digest {
            Some(digest) => self.manifest_with(digest)?,
            None => match client.manifest(context, reference, &name) {
                // Flux's range `1.2.3` also takes the tags `v1.2.3` and `1.2.3_build`.
                Err(error) if error.kind == ErrorKind::NotFound && reference.is_for_flux => {
                    name = self.highest_tag().map_err(|_| error)?;
                    client.manifest(context, reference, &name)?
                }
                other => other?,
            },
        };
        let digest = self.layer(&manifest)?.digest(reference)?;
        // A digest is only trusted to name something in the cache that this source sent before.
        let unchanged = cache.record(source, &name).filter(|it| it.target == digest.hex());
        let found = match unchanged.as_ref().and_then(&load) {
            Some(found) => found,
            None => store(digest, client.blob(context, reference, digest)?)?,
        };
        cache.put_record(source, &name, &digest.hex())?;
        if name != wanted && version::is_pinned(&wanted) {
            cache.put_record(source, &wanted, &digest.hex())?;
        }
        Ok((name, found))
    }

    fn highest_tag(&self) -> Result<String, Error> {
        let Self { client, context, reference, .. } = self;
        let tags = client.tags(context, reference)?;
        let versions = tags.iter().filter(|tag| reference.counts(tag));
        version::choose(&reference.version, versions, |tag| tag).cloned().ok_or_else(|| {
            let range = if reference.version.is_empty() { "*" } else { &reference.version };
            Error::new(ErrorKind::NotFound, format!("{reference} has no version in {range}"))
        })
    }

    /// Helm refuses a tag beside the digest that names something else. Flux ignores the tag.
    fn manifest_with(&self, digest: Digest) -> Result<Manifest, Error> {
        let Self { client, context, reference, .. } = self;
        if !reference.is_for_flux
            && !reference.is_range()
            && let Ok(tagged) = client.manifest(context, reference, &reference.version)
        {
            let (tag, found) = (&reference.version, tagged.digest);
            let message = || format!("{reference}:{tag} has the digest {found}, and not {digest}");
            return (found == digest)
                .then_some(tagged)
                .ok_or_else(|| Error::new(ErrorKind::Corrupt, message()));
        }
        client.manifest(context, reference, &digest.to_string())
    }

    fn layer<'m>(&self, manifest: &'m Manifest) -> Result<&'m Layer, Error> {
        let of_type = |wanted: &str| manifest.layers.iter().find(|it| it.media_type == wanted);
        let first = manifest.layers.first();
        let (layer, lacking) = match &self.reference.layer_media_type {
            Some(wanted) => (of_type(wanted), format!("layer of the type {wanted:?}")),
            None if self.is_chart => {
                let chart = CHART_LAYERS.into_iter().find_map(of_type);
                (chart.or(first.filter(|_| self.reference.is_for_flux)), "chart".into())
            }
            None => (first, "layer".into()),
        };
        let message = || format!("{} holds no {lacking}", self.described());
        layer.ok_or_else(|| Error::new(ErrorKind::NotFound, message()))
    }
}
