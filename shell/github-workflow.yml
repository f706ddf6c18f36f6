# A workflow for GitHub Actions, for a Maven project that has the plug-in. Copy it to .github/workflows/,
# and set the variable JMLFUZZ_REPOSITORY to the owner/name of a repository that holds jmlfuzz.
name: Fuzz
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
          cache: maven

      # Leave these two steps out once the plug-in is in a Maven repository of yours.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.JMLFUZZ_REPOSITORY }}
          path: .jmlfuzz
      - run: .jmlfuzz/plugins/install --only maven

      - uses: actions/cache/restore@v4
        with:
          path: fuzzer-out
          key: fuzzer-out-${{ github.run_id }}
          restore-keys: fuzzer-out-
      # A build that fails before its search must not upload the report of an earlier one.
      - run: rm -f fuzzer-out/report.sarif fuzzer-out/summary.json fuzzer-out/details.json
      - run: mvn --batch-mode compile jmlfuzz:fuzz -Djmlfuzz.args='--time 5m'

      - if: ${{ !cancelled() && hashFiles('fuzzer-out/summary.json') != '' }}
        run: mvn --batch-mode jmlfuzz:report -Djmlfuzz.args='--format sarif'
      - if: ${{ !cancelled() && hashFiles('fuzzer-out/report.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: fuzzer-out/report.sarif
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: fuzzer-out
          key: fuzzer-out-${{ github.run_id }}
