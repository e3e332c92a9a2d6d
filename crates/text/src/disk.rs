//! Reading users' files within a limit, and writing them without a moment of damage.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::SourceFile;

/// The most that is read from one file of values, manifests or config, or from standard input.
pub const LARGEST_INPUT: u64 = 64 << 20;

/// Reads everything, or fails with [`io::ErrorKind::FileTooLarge`] past `limit` bytes.
pub fn read_at_most(reader: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

impl SourceFile {
    /// Reads and decodes a text file, or standard input if the path is `-`.
    pub fn read(path: &Path) -> io::Result<Arc<Self>> {
        let saved = Self::read_exactly(path)?;
        Ok(Self::decoded(saved.name(), saved.disk_path().map(Into::into), saved.bytes().into()))
    }

    /// As [`read`](Self::read), for bytes that need not be text.
    pub fn read_exactly(path: &Path) -> io::Result<Arc<Self>> {
        Ok(match path.to_str() {
            Some("-") => Self::new("<stdin>", read_at_most(io::stdin(), LARGEST_INPUT)?),
            _ => Self::on_disk(path, read_at_most(File::open(path)?, LARGEST_INPUT)?),
        })
    }

    /// Writes it to where it was read from, in the encoding that it had.
    pub fn save(&self) -> io::Result<()> {
        let path = self.disk_path().ok_or_else(|| io::Error::other("it is not a file on disk"))?;
        write_atomically(path, &self.encoding().encode(self.bytes()))
    }
}

/// A path as the user would type it.
pub fn typed_name(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned()
}

/// Replaces a file's content in one step, or creates the file and its folders. A symbolic link
/// stays a link, and permissions are kept.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = target.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device, such as /dev/stdout, must not be replaced.
        return fs::write(target, bytes);
    }
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".helmloupe").make_in(folder, create)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.persist(target)?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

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
}
