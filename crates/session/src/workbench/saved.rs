//! The releases as the disk has them. Each keeps its number while others come and go.

use std::path::Path;

use super::opening::name_of;
use crate::target::target_of;
use helmloupe_project::{Problem, Project, Release, Survey};
use helmloupe_report::Target;

pub struct Entry {
    pub name: String,
    identity: String,
    /// `None` if it is gone.
    pub release: Option<Release>,
}

pub struct Saved {
    pub project: Project,
    pub entries: Vec<Entry>,
    /// Those that are not gone, by number, in the order in which they were found.
    pub listed: Vec<(usize, Target)>,
    pub survey: Survey,
    pub is_surveyed: bool,
}

impl Saved {
    pub fn new(
        project: Project,
        input: &Path,
        releases: Vec<Release>,
        survey: Option<Survey>,
    ) -> Self {
        let (is_surveyed, survey) = (survey.is_some(), survey.unwrap_or_default());
        let mut saved =
            Self { project, entries: Vec::new(), listed: Vec::new(), survey, is_surveyed };
        releases.into_iter().for_each(|release| saved.add(input, release, false));
        saved
    }

    /// Outside a list, a release that has kept its name is still the same one.
    pub fn renewed(
        &self,
        project: Project,
        input: &Path,
        releases: Vec<Release>,
        survey: Survey,
        is_list: bool,
    ) -> Self {
        let gone = |it: &Entry| Entry {
            name: it.name.clone(),
            identity: it.identity.clone(),
            release: None,
        };
        let entries = self.entries.iter().map(gone).collect();
        let mut saved = Self { project, entries, listed: Vec::new(), survey, is_surveyed: true };
        releases.into_iter().for_each(|release| saved.add(input, release, !is_list));
        saved
    }

    fn add(&mut self, input: &Path, release: Release, goes_by_name: bool) {
        let (name, identity) =
            (name_of(&self.project, input, &release), self.project.identity(&release));
        let is_it = |it: &Entry| {
            it.release.is_none() && (it.identity == identity || (goes_by_name && it.name == name))
        };
        let number = self.entries.iter().position(is_it).unwrap_or_else(|| {
            self.entries.push(Entry { name, identity, release: None });
            self.entries.len() - 1
        });
        self.listed.push((number, target_of(&self.project, &release, None)));
        self.entries[number].release = Some(release);
    }

    pub fn release(&self, number: usize) -> Result<Release, Problem> {
        let Entry { name, release, .. } = &self.entries[number];
        release.clone().ok_or_else(|| Problem::unusable(format!("`{name}` is no longer declared")))
    }
}
