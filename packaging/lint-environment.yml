# The linters of ./check, apart so that ./run does not wait for them.
name: histolens-lint
channels:
  - conda-forge
dependencies:
  - clang-tools 22.*
  - clang 22.*
  - ruff 0.*
  - jq 1.*
