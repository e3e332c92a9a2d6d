# The Helm plugin, in the form that both Helm 3 and Helm 4 load.
name: loupe
version: 0.1.0
usage: see what each program in a release will read from your values
description: Renders a chart, reads each generated config as its consumer would, and shows what did not arrive intact.
platformCommand:
  - command: $HELM_PLUGIN_DIR/packaging/helm-loupe.sh
platformHooks:
  install:
    - command: $HELM_PLUGIN_DIR/packaging/helm-install.sh
  update:
    - command: $HELM_PLUGIN_DIR/packaging/helm-install.sh
