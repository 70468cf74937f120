name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the API is compared with the release's
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      # The last JDK is the default one.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: |
            25
            17
      - run: HOTLENS_JDK25="$JAVA_HOME_25_X64" bash .ci/run
