# Gates a merge request against its base, and a tag against the previous published release.
.sdkdrift:
  image: python:3.13
  variables:
    SDK: sdk/python
  # SDKDRIFT_WHEEL is the address or path of a wheel of sdkdrift.
  before_script: [pip install "$SDKDRIFT_WHEEL"]
  artifacts: { when: always, reports: { junit: api.xml } }

api:merge-request:
  extends: .sdkdrift
  rules: [{ if: $CI_MERGE_REQUEST_DIFF_BASE_SHA }]
  script:
    - git fetch --depth=1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - sdkdrift check "git:$CI_MERGE_REQUEST_DIFF_BASE_SHA:$SDK" "$SDK" --format table --format junit=api.xml

api:release:
  extends: .sdkdrift
  rules: [{ if: $CI_COMMIT_TAG }]
  script:
    - sdkdrift check "$SDK" --new-version "$CI_COMMIT_TAG" --format table --format junit=api.xml
