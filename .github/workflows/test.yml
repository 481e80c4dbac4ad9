name: Test
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, run: .ci/run}
          - {os: macos-latest, run: go test ./...}
          # What depends on the system, and whole dossiers. Other tests use names and commands that Windows lacks.
          - os: windows-latest
            run: |
              go test ./internal/sys/{cache,change,git,llm,safefile,snapshot} ./internal/front/cli ./internal/harvest/journal
              go test ./cmd/dossier -run 'Golden|StoredData|Scripts/(platform|encodings|git_branches|git_clones|git_files|harvest_work)'
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: stable}
      - run: ${{ matrix.run }}
        shell: bash
