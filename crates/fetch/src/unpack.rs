//! Unpacking a tar stream of a stranger's files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, ErrorKind};

pub const LARGEST_TREE: u64 = 1 << 30;
const MOST_FILES: usize = 500_000;
/// What a link points at instead, if it led out of the tree or nowhere. Reading it then fails,
/// where leaving it out would pass for a file that was never there.
const NOWHERE: &str = ".link-out-of-the-fetched-files";

/// Writes files, folders and links that stay inside `folder`, which must be empty. Nothing is
/// made executable.
pub fn unpack(stream: impl Read, folder: &Path, what: &str) -> Result<(), Error> {
    let mut archive = tar::Archive::new(stream.take(2 * LARGEST_TREE));
    write_entries(&mut archive, folder).map_err(|cause| match cause.kind() {
        io::ErrorKind::FileTooLarge => {
            let limit = LARGEST_TREE >> 30;
            let message = format!("{what} passes the limit of {limit} GiB or {MOST_FILES} files");
            Error::new(ErrorKind::TooLarge, message)
        }
        _ if cause.raw_os_error().is_some() => {
            Error::new(ErrorKind::Local, format!("{what} could not be unpacked: {cause}"))
        }
        _ => {
            let message = format!("{what} is not an archive of files below one folder");
            Error::new(ErrorKind::Corrupt, message)
        }
    })
}

fn write_entries(archive: &mut tar::Archive<impl Read>, folder: &Path) -> io::Result<()> {
    let (mut links, mut size) = (Vec::new(), 0_u64);
    for (count, entry) in archive.entries()?.enumerate() {
        let mut entry = entry?;
        size = size.saturating_add(entry.size());
        if size > LARGEST_TREE || count >= MOST_FILES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let (kind, path) = (entry.header().entry_type(), below(folder, &entry.path()?)?);
        if kind.is_dir() {
            fs::create_dir_all(&path)?;
        } else if kind.is_file() || kind.is_symlink() || kind.is_hard_link() {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let target = entry.link_name()?.unwrap_or_default().into_owned();
            if kind.is_symlink() {
                links.push((path, target));
            } else if kind.is_hard_link() {
                fs::hard_link(below(folder, &target)?, &path)?;
            } else if io::copy(&mut entry, &mut File::create(&path)?)? != entry.size() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
    }
    // Links come last, so that nothing is written through one.
    links.iter().try_for_each(|(path, target)| link(target, path))?;
    let inside = folder.canonicalize()?;
    let leaves = |path: &&PathBuf| !path.canonicalize().is_ok_and(|it| it.starts_with(&inside));
    let leaving: Vec<_> = links.iter().map(|(path, _)| path).filter(leaves).collect();
    for path in leaving {
        fs::remove_file(path)?;
        link(Path::new(NOWHERE), path)?;
    }
    Ok(())
}

fn below(folder: &Path, path: &Path) -> io::Result<PathBuf> {
    match path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        true => Ok(folder.join(path).components().collect()),
        false => Err(io::ErrorKind::InvalidData.into()),
    }
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// As git does where links need a privilege: a file that holds the target.
#[cfg(not(unix))]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    fs::write(path, target.as_os_str().as_encoded_bytes())
}
