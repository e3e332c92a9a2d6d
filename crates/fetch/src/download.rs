//! What a URL names directly: a file, or a chart's archive.

use url::Url;

use crate::address;
use crate::archive::{FetchedChart, Identity, LARGEST_ARCHIVE};
use crate::cache::Source;
use crate::chart_dir::split_file_name;
use crate::context::Context;
use crate::digest::Digest;
use crate::error::Error;
use crate::http::Request;
use crate::repository::Access;

const LARGEST_FILE: u64 = 32 << 20;

/// Nothing pins a file, so the cached copy is only for a run that is offline. As with Helm, no
/// saved login is sent: a repository could otherwise have any private file read into its report.
pub fn file(context: &Context, url: &Url) -> Result<Vec<u8>, Error> {
    let Context { options, cache, client, .. } = context;
    let source = Source::new(&["file", address::without_login(url).as_str()]);
    if options.offline {
        let cached = cache.record(&source, "").and_then(|record| cache.blob(&record));
        return cached.map(|(_, bytes)| bytes).ok_or_else(|| Error::offline(address::shown(url)));
    }
    let request =
        Request { may_be_compressed: true, ..Request::get(url, &options.tls, LARGEST_FILE) };
    let bytes = client.bytes(&request)?.into_body()?;
    cache.put_blob(&source, &[""], &bytes)?;
    Ok(bytes)
}

fn pinned_name(url: &Url) -> Option<(String, String)> {
    let file_name = percent_encoding::percent_decode_str(url.path().rsplit('/').next()?);
    let file_name = file_name.decode_utf8().ok()?;
    split_file_name(&file_name).map(|(name, version)| (name.into(), version.into()))
}

/// The two halves of an archive's name in a folder of charts.
pub fn archive_name(url: &Url) -> (String, String) {
    let of_url = || Digest::of(address::without_login(url).as_str()).hex();
    pinned_name(url).unwrap_or_else(|| ("url".into(), of_url()))
}

/// A URL that ends in `NAME-VERSION.tgz` is pinned.
pub fn archive(context: &Context, url: &Url) -> Result<FetchedChart, Error> {
    let Context { options, cache, client, .. } = context;
    let source = Source::new(&["archive", address::without_login(url).as_str()]);
    let (shown, (name, label)) = (address::shown(url), archive_name(url));
    if (options.offline || pinned_name(url).is_some())
        && let Some((path, bytes)) = cache.record(&source, "").and_then(|it| cache.blob(&it))
    {
        return Ok(Identity::of(&bytes, &shown)?.into_chart(&name, &label, path, bytes));
    }
    if options.offline {
        return Err(Error::offline(shown));
    }
    let access = Access::to(context, url, None)?;
    let bytes = client.bytes(&access.request(url, LARGEST_ARCHIVE))?.into_body()?;
    let identity = Identity::of(&bytes, &shown)?;
    let path = cache.put_blob(&source, &[""], &bytes)?;
    Ok(identity.into_chart(&name, &label, path, bytes))
}
