//! The files of a commit in a git repository.

mod program;
mod remote;
mod revision;

use std::path::PathBuf;
use std::sync::Arc;

use self::program::Git;
use self::remote::Remote;
use self::revision::Listing;
use crate::cache::Source;
use crate::context::Context;
use crate::error::{Error, ErrorKind};
use crate::http::Request;
use crate::once::OnceMap;
use crate::request::GitReference;
use crate::{address, version};

const SHALLOW_FETCH: [&str; 4] = ["fetch", "--quiet", "--no-tags", "--depth=1"];

#[derive(Default)]
pub struct GitRepositories {
    /// By URL: where it is after any redirect, and what it has.
    listings: OnceMap<String, Result<Arc<(Remote, Listing)>, Error>>,
    /// By URL and commit: the whole ID and the folder.
    trees: OnceMap<(String, String), Result<(String, PathBuf), Error>>,
}

impl GitRepositories {
    pub fn tree(
        &self,
        context: &Context,
        url: &str,
        reference: &GitReference,
    ) -> Result<PathBuf, Error> {
        let Context { cache, options, .. } = context;
        let remote = Remote::parse(url.trim())?;
        let source = Source::new(&["git", &remote.identity()]);
        let what = format!("{} at {}", remote.shown(), reference.to_string().escape_debug());
        let id = revision::commit_id(reference);
        match reference {
            GitReference::Semver(range) => version::check_range(range)?,
            GitReference::Commit(_) if id.is_none() => {
                return Err(Error::new(
                    ErrorKind::Invalid,
                    format!("{what}: that is not a commit ID"),
                ));
            }
            _ => {}
        }
        if let Some(tree) = cached(context, &source, reference) {
            return Ok(tree);
        }
        if options.offline {
            return Err(Error::offline(what));
        }

        let listed =
            self.listings.get(remote.url.clone(), || list(context, &remote).map(Arc::new))?;
        let (moved, listing) = &*listed;
        // A branch named like a whole ID does not stand in for that commit.
        let is_whole_id = id.as_deref().is_some_and(revision::is_whole_id);
        let (name, commit) = match (listing.resolve(reference).filter(|_| !is_whole_id), &id) {
            (Some(found), _) => found,
            (None, Some(id)) => (id.clone(), &**id),
            (None, None) => return Err(not_found(&what)),
        };
        let (commit, tree) = self.trees.get((remote.url.clone(), commit.into()), || {
            if let Some(tree) = cache.tree(&source, commit) {
                return Ok((commit.into(), tree));
            }
            let git = Git::new(context)?;
            let commit = fetch(&git, moved, &name, commit, &what)?;
            let tree =
                cache.put_tree(&source, &commit, |folder| git.export(&commit, folder, &what))?;
            Ok((commit, tree))
        })?;
        cache.put_record(&source, &name, &commit)?;
        Ok(tree)
    }
}

fn not_found(what: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("{what} does not exist"))
}

/// Commits and tags that are versions are pinned. Anything else is taken only when offline.
fn cached(context: &Context, source: &Source, reference: &GitReference) -> Option<PathBuf> {
    let Context { cache, options, .. } = context;
    let id = revision::commit_id(reference);
    if let Some(id) = id.as_deref().filter(|id| revision::is_whole_id(id)) {
        return cache.tree(source, id);
    }
    let is_pinned = |name: &String| name.strip_prefix("refs/tags/").is_some_and(version::is_pinned);
    let mut names = revision::full_names(reference);
    names.retain(|name| options.offline || is_pinned(name));
    names.extend(id);
    if let Some(range) = revision::range(reference).filter(|_| options.offline) {
        let records = cache.records(source);
        let tags = records.iter().filter_map(|record| record.name.strip_prefix("refs/tags/"));
        let versions = tags.filter(|tag| revision::counts(reference, tag));
        names.extend(version::choose_at_hand(range, versions, |it| it).map(revision::tag_name));
    }
    names.iter().find_map(|name| cache.tree(source, &cache.record(source, name)?.target))
}

fn list(context: &Context, remote: &Remote) -> Result<(Remote, Listing), Error> {
    let git = Git::new(context)?;
    let ask = |remote: &Remote| git.ask(remote, &["ls-remote"], &[]);
    if let Some(text) = ask(remote)? {
        return Ok((remote.clone(), Listing::parse(&text)));
    }
    let mut kind = ErrorKind::Unreachable;
    if remote.is_http {
        let (moved, status) = follow_redirects(context, remote)?;
        if let Some(text) = ask(&moved)? {
            return Ok((moved, Listing::parse(&text)));
        }
        kind = if status == 404 { ErrorKind::NotFound } else { kind };
    }
    let shown = remote.shown();
    let message =
        format!("git cannot read {shown} without asking; `git ls-remote {shown}` says why");
    Err(Error::new(kind, message))
}

/// Git would follow a redirect to any address, so it follows none. They are followed here, which
/// also tells why a server cannot be reached.
fn follow_redirects(context: &Context, remote: &Remote) -> Result<(Remote, u16), Error> {
    const ENDING: &str = "/info/refs";
    let mut url = remote.server.clone();
    url.set_path(&format!("{}{ENDING}", url.path().trim_end_matches('/')));
    url.set_query(Some("service=git-upload-pack"));
    let request = Request::get(&url, &context.options.tls, u64::MAX);
    let response = context.client.send(&request, &|_| Ok(()))?;
    let mut moved = match response.url.origin() == url.origin() {
        true => remote.server.clone(),
        false => address::without_login(&response.url),
    };
    moved.set_path(response.url.path().strip_suffix(ENDING).unwrap_or(remote.server.path()));
    moved.set_query(None);
    Ok((Remote::parse(moved.as_str())?, response.status.as_u16()))
}

/// Fetches a full name or a commit's ID, and returns the commit's whole ID.
fn fetch(
    git: &Git,
    remote: &Remote,
    name: &str,
    commit: &str,
    what: &str,
) -> Result<String, Error> {
    let is_id = name == commit;
    // By name, since not every server hands out a commit by its ID.
    if (!is_id || revision::is_whole_id(commit))
        && !name.contains([':', '*'])
        && git.ask(remote, &SHALLOW_FETCH, &[name])?.is_some()
        && let Some(found) = git.commit(if is_id { commit } else { "FETCH_HEAD" })?
    {
        return Ok(found);
    }
    let everything = ["refs/heads/*:refs/all/heads/*", "refs/tags/*:refs/all/tags/*"];
    if git.ask(remote, &SHALLOW_FETCH[..3], &everything)?.is_none() {
        return Err(Error::new(ErrorKind::Unreachable, format!("git could not fetch {what}")));
    }
    git.commit(commit)?.ok_or_else(|| not_found(what))
}
