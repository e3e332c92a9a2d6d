name: helmloupe
description: Check that the programs in your Helm releases read the values that you wrote
branding:
  icon: search
  color: blue
inputs:
  command:
    description: "`check`, or `test` to run the charts' helm-unittest suites, which takes only `arguments`"
    default: check
  arguments:
    description: More arguments, one on each line. Without any, every chart is taken.
    default: ""
  fail-on:
    description: The least severity that fails the step (error, warning, note or never)
    default: ""
  changed-since:
    description: Check only the charts that changes since this git revision may affect
    default: ""
  shard:
    description: Check only this share of the charts, such as 2/4
    default: ""
  sarif:
    description: Also write a SARIF report to this file
    default: ""
runs:
  using: composite
  steps:
    - name: Install helmloupe
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action-install.sh"'
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ github.token }}
    - name: Check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action-check.sh"'
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        FAIL_ON: ${{ inputs.fail-on }}
        CHANGED_SINCE: ${{ inputs.changed-since }}
        SHARD: ${{ inputs.shard }}
        SARIF: ${{ inputs.sarif }}
