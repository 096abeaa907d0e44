# Each takes the arguments of `sdkdrift check`, such as [git:HEAD:sdk/python, sdk/python].
- id: sdkdrift
  name: API changes
  description: Stop a commit that breaks the SDK's API. Builds sdkdrift from source on first use.
  entry: sdkdrift check
  language: rust
  pass_filenames: false
  types_or: [python, pyi, ts, javascript, json]
- id: sdkdrift-system
  name: API changes
  description: The same with the sdkdrift that is installed.
  entry: sdkdrift check
  language: system
  pass_filenames: false
  types_or: [python, pyi, ts, javascript, json]
