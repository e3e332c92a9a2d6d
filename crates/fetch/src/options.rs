//! What the user chose, by flags and by the environment. A repository has no say in these.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

/// The default has no cache, no logins and no proxy.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Open no connection.
    pub offline: bool,
    /// Folders of `NAME-VERSION.tgz`, looked in before the cache and the network.
    pub chart_dirs: Vec<PathBuf>,
    /// Without one, or if it cannot be written, what is fetched lasts as long as the fetcher.
    pub cache_dir: Option<PathBuf>,
    /// Helm's `repositories.yaml`.
    pub repository_config: Option<PathBuf>,
    /// Helm's file of registry logins.
    pub registry_config: Option<PathBuf>,
    /// Docker's `config.json`, for the registries that Helm's file lacks.
    pub docker_config: Option<PathBuf>,
    /// Speak to every registry without TLS.
    pub plain_http: bool,
    pub tls: Tls,
    pub login: Option<Login>,
    pub proxies: Proxies,
    /// Where no version is given, take a prerelease too.
    pub devel: bool,
}

/// Helm's flags of these names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tls {
    pub ca_file: Option<PathBuf>,
    pub cert_file: Option<PathBuf>,
    pub key_file: Option<PathBuf>,
    pub insecure_skip_tls_verify: bool,
}

/// `--username` and `--password`.
#[derive(Clone, Default)]
pub struct Login {
    /// What the command line named: `--repo`, or else the chart. No other server gets the login.
    pub target: String,
    pub username: String,
    pub password: String,
    /// Also send it to another server that the repository's index names for an archive.
    pub pass_credentials: bool,
}

/// The variables `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`.
#[derive(Clone, Default)]
pub struct Proxies {
    pub http: Option<String>,
    pub https: Option<String>,
    pub except: String,
}

impl Options {
    pub fn from_environment() -> Self {
        Self::from_variables(&|name| std::env::var_os(name))
    }

    pub(crate) fn from_variables(lookup: &dyn Fn(&str) -> Option<OsString>) -> Self {
        let variable = |name: &str| lookup(name).filter(|value| !value.is_empty());
        let path = |name: &str| variable(name).map(PathBuf::from);
        let text = |name: &str| variable(name).map(|value| value.to_string_lossy().into_owned());
        let either_case = |name: &str| text(name).or_else(|| text(&name.to_lowercase()));
        let in_home = |folder| Some(path("HOME").or_else(|| path("USERPROFILE"))?.join(folder));
        let (caches, configs) = if cfg!(windows) {
            (path("LOCALAPPDATA"), path("APPDATA"))
        } else if cfg!(target_os = "macos") {
            (in_home("Library/Caches"), in_home("Library/Preferences"))
        } else {
            (in_home(".cache"), in_home(".config"))
        };
        let caches = path("XDG_CACHE_HOME").filter(|path| path.is_absolute()).or(caches);
        let helm = path("HELM_CONFIG_HOME")
            .or_else(|| Some(path("XDG_CONFIG_HOME").or(configs)?.join("helm")));
        let of_helm = |name, file| path(name).or_else(|| Some(helm.as_ref()?.join(file)));
        let is_on = |value: String| !["0", "false", "no", "off"].contains(&&*value.to_lowercase());
        let docker = path("DOCKER_CONFIG").or_else(|| in_home(".docker"));
        Self {
            offline: text("HELMLOUPE_OFFLINE").is_some_and(is_on),
            cache_dir: path("HELMLOUPE_CACHE_DIR").or_else(|| Some(caches?.join("helmloupe"))),
            repository_config: of_helm("HELM_REPOSITORY_CONFIG", "repositories.yaml"),
            registry_config: of_helm("HELM_REGISTRY_CONFIG", "registry/config.json"),
            docker_config: docker.map(|folder| folder.join("config.json")),
            proxies: Proxies {
                http: either_case("HTTP_PROXY"),
                https: either_case("HTTPS_PROXY"),
                except: either_case("NO_PROXY").unwrap_or_default(),
            },
            ..Self::default()
        }
    }
}

impl fmt::Debug for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Login").finish_non_exhaustive()
    }
}

/// A proxy's URL may hold a password.
impl fmt::Debug for Proxies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Proxies").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(variables: &[(&str, &str)]) -> Options {
        let value = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.into());
        Options::from_variables(&value)
    }

    #[test]
    fn any_value_but_a_no_means_offline() {
        for (value, offline) in [("1", true), ("yes", true), ("0", false), ("False", false)] {
            assert_eq!(options(&[("HELMLOUPE_OFFLINE", value)]).offline, offline, "{value}");
        }
        assert!(!options(&[("HELMLOUPE_OFFLINE", "")]).offline);
    }

    #[test]
    #[cfg(unix)]
    fn the_nearest_variable_names_a_folder() {
        let xdg = [("HOME", "/h"), ("XDG_CACHE_HOME", "/c"), ("XDG_CONFIG_HOME", "/x")];
        let found = options(&xdg);
        assert_eq!(found.cache_dir, Some("/c/helmloupe".into()));
        assert_eq!(found.repository_config, Some("/x/helm/repositories.yaml".into()));
        assert_eq!(found.docker_config, Some("/h/.docker/config.json".into()));
        let own = [("HELMLOUPE_CACHE_DIR", "/o"), ("HELM_CONFIG_HOME", "/m")];
        let found = options(&[&xdg[..], &own, &[("HELM_REPOSITORY_CONFIG", "/r")]].concat());
        assert_eq!(found.cache_dir, Some("/o".into()));
        assert_eq!(found.repository_config, Some("/r".into()));
        assert_eq!(found.registry_config, Some("/m/registry/config.json".into()));
        assert_eq!(options(&[]).cache_dir, None);
    }
}
