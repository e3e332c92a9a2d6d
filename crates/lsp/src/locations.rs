//! Where the editor is sent for a place. What is not on disk gets a read-only copy.

use std::fs;
use std::hash::BuildHasher;
use std::io;
use std::path::{Component, Path, PathBuf};

use gen_lsp_types::{Location, Uri};
use rustc_hash::FxBuildHasher;
use tempfile::TempDir;

use crate::documents::{Document, absolute_path};
use crate::positions::Units;
use helmloupe_helm::chart::Chart;
use helmloupe_text::{SourceFile, Span, write_atomically};

/// A folder that only the user can read, and that goes when the server ends.
pub struct Copies(TempDir);

impl Copies {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("helmloupe-").tempdir().map(Self)
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn has(&self, uri: &Uri) -> bool {
        absolute_path(uri).is_some_and(|path| path.starts_with(self.folder()))
    }

    /// A file's name comes from a chart, so only its plain parts count.
    pub fn of(&self, name: &str, bytes: &[u8]) -> io::Result<Uri> {
        let mut path = self.folder().join(format!("{:x}", FxBuildHasher.hash_one(bytes)));
        let name = name.replace(':', "_");
        path.extend(Path::new(&name).components().filter(|it| matches!(it, Component::Normal(_))));
        if !path.exists() {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            write_atomically(&path, bytes)?;
            let mut permissions = fs::metadata(&path)?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions)?;
        }
        uri_of(&path).ok_or_else(|| io::ErrorKind::InvalidFilename.into())
    }
}

fn uri_of(path: &Path) -> Option<Uri> {
    let url = url::Url::from_file_path(path.canonicalize().ok()?).ok()?;
    Some(url.as_str().into())
}

#[derive(Clone, Copy)]
pub struct Locator<'a> {
    pub documents: &'a [Document],
    pub copies: &'a Copies,
    pub units: Units,
}

impl Locator<'_> {
    /// `None` for a file that the user cannot edit.
    pub fn own(&self, file: &SourceFile) -> Option<Uri> {
        let open = self.documents.iter().find(|it| it.file.name() == file.name());
        open.map(|it| it.uri.clone()).or_else(|| uri_of(file.disk_path()?))
    }

    pub fn locate(&self, span: &Span, chart: Option<&Chart>) -> Option<Location> {
        let source = || uri_of(&source_of(&span.file, chart?)?);
        // The argument of a flag is no file, and may be a secret.
        let is_in_chart = |chart: &Chart| {
            let mut files = chart
                .template_files()
                .chain(chart.values_file().map(|it| &it.file))
                .chain(chart.assets().iter().map(|it| &it.file))
                .chain([chart.chart_file()])
                .chain(chart.schema().map(|it| &it.file));
            files.any(|it| it.name() == span.file.name())
        };
        let copy = || {
            chart?.all().into_iter().find(|it| is_in_chart(it))?;
            self.copies.of(span.file.name(), span.file.bytes()).ok()
        };
        let uri = self.own(&span.file).or_else(source).or_else(copy)?;
        Some(Location { uri, range: self.units.range(span) })
    }
}

/// The file that a packed `file://` dependency's was made from.
fn source_of(file: &SourceFile, top: &Chart) -> Option<PathBuf> {
    let (archive, inside) = file.name().split_once(".tgz/")?;
    let (name, inside) = inside.split_once('/')?;
    let folder = Path::new(archive).parent()?.parent()?;
    let declared = top
        .all()
        .into_iter()
        .filter(|it| it.chart_file().disk_path().is_some())
        .flat_map(|it| it.metadata().declared());
    let mut sources = declared
        .filter(|it| it.name == name)
        .filter_map(|it| it.repository.strip_prefix("file://"));
    sources.find_map(|source| Some(folder.join(source).join(inside)).filter(|path| path.is_file()))
}
