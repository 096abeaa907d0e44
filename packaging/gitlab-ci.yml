# Gates a merge request against its base, and a tag against the release before it.
.sdkdrift:
  image: python:3.13
  # The whole history, with its tags.
  variables: { GIT_DEPTH: 0 }
  # SDKDRIFT_WHEEL is the address or path of a wheel of sdkdrift.
  before_script: [pip install "$SDKDRIFT_WHEEL"]
  artifacts: { when: always, reports: { junit: api.xml } }

api:merge-request:
  extends: .sdkdrift
  rules: [{ if: $CI_MERGE_REQUEST_DIFF_BASE_SHA }]
  script:
    - sdkdrift check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format table --format junit=api.xml

api:release:
  extends: .sdkdrift
  rules: [{ if: $CI_COMMIT_TAG }]
  script:
    - sdkdrift check --format table --format junit=api.xml
