- id: helmloupe
  name: helmloupe
  description: Check the Helm charts that a commit affects. pre-commit builds helmloupe.
  entry: helmloupe --check --changed-files
  language: rust
  require_serial: true
  always_run: true
- id: helmloupe-system
  name: helmloupe
  description: Check the Helm charts that a commit affects, with the helmloupe on PATH.
  entry: helmloupe --check --changed-files
  language: system
  require_serial: true
  always_run: true
- id: helmloupe-test
  name: helmloupe test
  description: Run the helm-unittest suites of every chart. pre-commit builds helmloupe.
  entry: helmloupe test
  language: rust
  pass_filenames: false
- id: helmloupe-test-system
  name: helmloupe test
  description: Run the helm-unittest suites of every chart, with the helmloupe on PATH.
  entry: helmloupe test
  language: system
  pass_filenames: false
