# Copy to .github/workflows/verify.yml, and put this project's repository in place of OWNER/derivation-verifier.
name: Mathematics
on: [push, pull_request]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/derivation-verifier@main
        with:
          args: audit . --output verify-report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: verify-report
          path: verify-report.html
