//! `--check` in a repository and in a pipeline.
