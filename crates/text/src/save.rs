//! Writing users' files so that nothing but their content changes, and never only a part of that.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Helm passes over a file in `templates/` whose name starts with a dot.
const TEMPORARY_PREFIX: &str = ".helmloupe";

/// As on Linux.
const MOST_LINKS: usize = 40;

/// Tells whether two paths lead to one file, through symbolic links or hard ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    #[cfg(unix)]
    pub fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).ok().map(|it| Self((it.dev(), it.ino())))
    }

    #[cfg(not(unix))]
    pub fn of(path: &Path) -> Option<Self> {
        fs::canonicalize(path).ok().map(Self)
    }
}

/// Fails for an existing file that [`write_atomically`] would refuse.
pub fn check_writable(path: &Path) -> io::Result<()> {
    open_existing(path).map(drop)
}

/// A rename would replace a read-only file, and root may open one, but its mode is a user's word.
fn open_existing(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(path)
}

/// Replaces a file's content in one step, or creates the file and its folders.
///
/// Symbolic and hard links, the owner, the mode and extended attributes are kept. Where no new file
/// can have them, the old one is overwritten. A read-only file is refused.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device, such as /dev/stdout, must not be replaced.
        return fs::write(path, bytes);
    }
    let target = behind_links(path)?;
    let folder = target.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let Some(existing) = existing else {
        fs::create_dir_all(folder)?;
        return Replacement::new(folder)?.finish(folder, &target, bytes);
    };
    let old = open_existing(&target)?;
    if is_more_than_content(&old, &existing) {
        return overwrite(old, existing.len(), bytes);
    }
    match Replacement::new(folder).and_then(|new| new.like(&existing)) {
        Ok(new) => new.finish(folder, &target, bytes),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            overwrite(old, existing.len(), bytes)
        }
        Err(error) => Err(error),
    }
    .or_else(|error| match error.kind() {
        // A file that is mounted by itself, as into a container, cannot be renamed over.
        io::ErrorKind::ResourceBusy => overwrite(open_existing(&target)?, existing.len(), bytes),
        _ => Err(error),
    })
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path = path.parent().unwrap_or(Path::new("")).join(next);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// The file grows first, so that a full disk leaves it as it was.
fn overwrite(mut file: File, old_length: u64, bytes: &[u8]) -> io::Result<()> {
    let (head, tail) = bytes.split_at(bytes.len().min(old_length as usize));
    file.seek(SeekFrom::Start(old_length))?;
    if let Err(error) = file.write_all(tail) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(bytes.len() as u64)
}

/// Whether it has a second name, or attributes such as an access control list.
#[cfg(unix)]
fn is_more_than_content(file: &File, metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1 || has_attributes(file)
}

#[cfg(not(unix))]
fn is_more_than_content(_: &File, _: &Metadata) -> bool {
    false
}

#[cfg(target_os = "linux")]
fn has_attributes(file: &File) -> bool {
    let mut names = [0; 1024];
    match rustix::fs::flistxattr(file, &mut names[..]) {
        // Every new file gets a security label from its folder.
        Ok(length) => names[..length]
            .split(|byte| *byte == 0)
            .any(|name| !name.is_empty() && name != b"security.selinux"),
        Err(error) => error == rustix::io::Errno::RANGE,
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
fn has_attributes(_: &File) -> bool {
    false
}

/// The file that is to take another's place.
enum Replacement {
    /// It has no name until it is complete, so a process that is killed leaves nothing behind.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    Named(NamedTempFile),
}

impl Replacement {
    fn new(folder: &Path) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if Path::new("/proc/self/fd").is_dir() {
            use rustix::fs::{Mode, OFlags};
            let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
            if let Ok(file) = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)) {
                return Ok(Self::Unnamed(file.into()));
            }
        }
        temporary_in(folder, |path| File::create_new(path)).map(Self::Named)
    }

    fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file,
            Self::Named(named) => named.as_file(),
        }
    }

    fn like(self, old: &Metadata) -> io::Result<Self> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let new = self.file().metadata()?;
            if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
                // In a user namespace, an owner from outside it is an invalid argument.
                fchown(self.file(), Some(old.uid()), Some(old.gid()))
                    .map_err(|cause| io::Error::new(io::ErrorKind::PermissionDenied, cause))?;
            }
        }
        self.file().set_permissions(old.permissions())?;
        Ok(self)
    }

    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    fn finish(self, folder: &Path, target: &Path, bytes: &[u8]) -> io::Result<()> {
        self.file().write_all(bytes)?;
        let named = match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => {
                use rustix::fs::{AtFlags, CWD, linkat};
                let own = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
                let link = |path: &Path| Ok(linkat(CWD, &own, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
                temporary_in(folder, link)?.into_temp_path()
            }
            Self::Named(named) => named.into_temp_path(),
        };
        Ok(named.persist(target)?)
    }
}

fn temporary_in<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::write_atomically;
    use crate::SourceFile;

    #[test]
    fn saving_keeps_the_link_the_permissions_and_the_encoding() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "\u{feff}a: 1\r\n").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();

        SourceFile::read(&link).unwrap().edited("a: 2\n").save().unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "\u{feff}a: 2\r\n");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_hard_link_sees_longer_and_shorter_content() {
        let folder = tempfile::tempdir().unwrap();
        let (one, twin) = (folder.path().join("one"), folder.path().join("twin"));
        fs::write(&one, "medium").unwrap();
        fs::hard_link(&one, &twin).unwrap();
        for content in ["a longer text", "short", ""] {
            write_atomically(&one, content.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&twin).unwrap(), content);
        }
    }

    #[test]
    fn a_link_to_a_file_that_is_gone_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        symlink("real", &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(folder.path().join("real")).unwrap(), b"new");
    }

    #[test]
    fn a_read_only_file_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("locked");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
        assert_eq!(write_atomically(&path, b"new").unwrap_err().to_string(), "it is read-only");
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}
