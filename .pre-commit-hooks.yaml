# Each takes the arguments of `sdkdrift check`, such as [--base, HEAD]. It always runs, as a commit may only delete files.
- id: sdkdrift
  name: API changes
  description: Stop a commit that breaks the SDK's API. Builds sdkdrift from source on first use.
  entry: sdkdrift check
  language: rust
  pass_filenames: false
  always_run: true
- id: sdkdrift-system
  name: API changes
  description: The same with the sdkdrift that is installed.
  entry: sdkdrift check
  language: system
  pass_filenames: false
  always_run: true
