name: sdkdrift
description: Fail a pull request whose API changes need a higher version number, and write the summary
inputs:
  mode:
    description: "`check` gates a release. `impact` reviews the dependency bumps of a pull request"
    default: check
  dependencies:
    description: With `impact`, whether to also read the locked packages that depend on a bumped one
  allow-gaps:
    description: Whether to judge what was read, even if something could not be
  path:
    description: One SDK's folder, such as sdk/python, or with `impact` the program's. By default the whole repository
  old:
    description: The source to compare `path` with. By default the pull request's base, or else the last published release
  new-version:
    description: The version to be released, where the SDK holds a placeholder
  old-version:
    description: The same for the old source
  fail-on:
    description: The mildest change that counts as a break, which is breaking, risky or any
  config:
    description: The config file. By default the nearest sdkdrift.toml
  comment:
    description: Whether to keep the report as a comment on the pull request
    default: "true"
  token:
    description: The token for that comment
    default: ${{ github.token }}
outputs:
  reports:
    description: A folder with api.json, api.sarif and comment.md
    value: ${{ steps.check.outputs.reports }}
runs:
  using: composite
  steps:
    - id: check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run"'
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_DEPENDENCIES: ${{ inputs.dependencies }}
        INPUT_ALLOW_GAPS: ${{ inputs.allow-gaps }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_OLD: ${{ inputs.old }}
        INPUT_NEW_VERSION: ${{ inputs.new-version }}
        INPUT_OLD_VERSION: ${{ inputs.old-version }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        GH_TOKEN: ${{ github.token }}
