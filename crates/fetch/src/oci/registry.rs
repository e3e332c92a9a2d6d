//! The three calls that pulling needs: tags, a manifest, and a blob.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use ureq::http::StatusCode;
use url::Url;

use super::challenge::Challenge;
use super::login::Logins;
use crate::archive::LARGEST_ARCHIVE;
use crate::context::Context;
use crate::digest::Digest;
use crate::error::{Error, ErrorKind};
use crate::http::{Request, Response};
use crate::once::OnceMap;
use crate::reference::OciReference;

const LARGEST_DOCUMENT: u64 = 4 << 20;
const MOST_PAGES: usize = 1000;
const MANIFEST_TYPES: &str = "application/vnd.oci.image.manifest.v1+json, \
    application/vnd.docker.distribution.manifest.v2+json";

#[derive(Default)]
pub struct RegistryClient {
    logins: Logins,
    /// These two are by the repository's URL.
    authorizations: Mutex<HashMap<Url, String>>,
    tags: OnceMap<Url, Result<Arc<[String]>, Error>>,
}

pub struct Manifest {
    pub digest: Digest,
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub media_type: String,
    digest: String,
}

fn url(reference: &OciReference, rest: &str) -> Url {
    let mut url = reference.registry.clone();
    url.set_path(&format!("/v2/{}/{rest}", reference.path));
    url
}

fn corrupt(reference: &OciReference, what: &str) -> Error {
    Error::new(ErrorKind::Corrupt, format!("{reference} answered with {what}"))
}

impl RegistryClient {
    fn get(
        &self,
        context: &Context,
        reference: &OciReference,
        request: Request,
    ) -> Result<Response<Vec<u8>>, Error> {
        let known = || self.authorizations.lock().unwrap_or_else(PoisonError::into_inner);
        let repository = url(reference, "");
        let authorization = known().get(&repository).cloned();
        let request = Request { authorization, ..request };
        let response = context.client.bytes(&request)?;
        // Only the registry itself may say where its login goes; not a server that it redirects to.
        let is_challenged = response.status == StatusCode::UNAUTHORIZED
            && response.url.origin() == reference.registry.origin();
        let challenge = response.headers("www-authenticate").find_map(Challenge::parse);
        let Some(challenge) = challenge.filter(|_| is_challenged) else { return Ok(response) };
        let Some(authorization) = self.logins.answer(context, reference, challenge)? else {
            return Ok(response);
        };
        known().insert(repository, authorization.clone());
        context.client.bytes(&Request { authorization: Some(authorization), ..request })
    }

    /// With `+` for `_`.
    pub fn tags(
        &self,
        context: &Context,
        reference: &OciReference,
    ) -> Result<Arc<[String]>, Error> {
        #[derive(Deserialize)]
        struct Page {
            tags: Option<Vec<String>>,
        }

        let mut page = url(reference, "tags/list");
        self.tags.get(page.clone(), || {
            let mut tags = Vec::new();
            for _ in 0..MOST_PAGES {
                let request = Request::get(&page, &context.options.tls, LARGEST_DOCUMENT);
                let response = self.get(context, reference, request)?;
                let link =
                    response.header("link").and_then(|it| it.strip_prefix('<')?.split_once('>'));
                let next = link.and_then(|(target, _)| page.join(target).ok());
                let found: Page = serde_json::from_slice(&response.into_body()?)
                    .map_err(|_| corrupt(reference, "no list of tags"))?;
                tags.extend(found.tags.iter().flatten().map(|tag| tag.replace('_', "+")));
                let Some(next) = next else { return Ok(tags.into()) };
                // Behind a proxy, a registry may not know its own name. The token stays here.
                page.set_path(next.path());
                page.set_query(next.query());
            }
            let message = format!("{reference} has more than {MOST_PAGES} pages of tags");
            Err(Error::new(ErrorKind::TooLarge, message))
        })
    }

    /// `name` is a tag or a digest.
    pub fn manifest(
        &self,
        context: &Context,
        reference: &OciReference,
        name: &str,
    ) -> Result<Manifest, Error> {
        #[derive(Deserialize)]
        struct Document {
            layers: Vec<Layer>,
        }

        let url = url(reference, &format!("manifests/{}", name.replace('+', "_")));
        let request = Request::get(&url, &context.options.tls, LARGEST_DOCUMENT);
        let response =
            self.get(context, reference, Request { accept: MANIFEST_TYPES, ..request })?;
        if response.status == StatusCode::NOT_FOUND {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("{reference} has no version {name}"),
            ));
        }
        let stated = Some(name).filter(|name| name.starts_with("sha256:"));
        let stated = stated.or(response.header("docker-content-digest")).and_then(Digest::parse);
        let bytes = response.into_body()?;
        if let Some(digest) = stated {
            digest.check(&bytes, format_args!("the manifest of {reference}"))?;
        }
        let Document { layers } = serde_json::from_slice(&bytes)
            .map_err(|_| corrupt(reference, "no manifest of layers"))?;
        Ok(Manifest { digest: Digest::of(&bytes), layers })
    }

    pub fn blob(
        &self,
        context: &Context,
        reference: &OciReference,
        digest: Digest,
    ) -> Result<Vec<u8>, Error> {
        let url = url(reference, &format!("blobs/{digest}"));
        let request = Request::get(&url, &context.options.tls, LARGEST_ARCHIVE);
        let bytes = self.get(context, reference, request)?.into_body()?;
        digest.check(&bytes, format_args!("a layer of {reference}"))?;
        Ok(bytes)
    }
}

impl Layer {
    pub fn digest(&self, reference: &OciReference) -> Result<Digest, Error> {
        Digest::parse(&self.digest)
            .ok_or_else(|| corrupt(reference, "a digest that is not SHA-256"))
    }
}
