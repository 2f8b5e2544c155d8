# Save as .github/workflows/trisage.yml. Set the variable TRISAGE_PACKAGE to the address
# of your tarball or clone of Trisage.
name: Trisage
on: pull_request
permissions:
  contents: read
  pull-requests: write
  security-events: write
jobs:
  gate:
    runs-on: ubuntu-latest
    env:
      TRISAGE_DATA_DIR: /tmp/trisage-data
    steps:
      - uses: actions/checkout@v5
        with:
          path: head
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install Trisage
        env:
          TRISAGE_PACKAGE: ${{ vars.TRISAGE_PACKAGE }}
        run: |
          npm install --prefix "$RUNNER_TEMP" "$TRISAGE_PACKAGE"
          echo "$RUNNER_TEMP/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Fetch the intelligence
        run: trisage sync --quick --ecosystems npm
      # Any scanner or SBOM tool can take npm's place.
      - name: Scan both sides
        run: |
          (cd base && npm sbom --sbom-format cyclonedx --package-lock-only) > base.json
          (cd head && npm sbom --sbom-format cyclonedx --package-lock-only) > head.json
      # An SBOM names no file, so code scanning is pointed at the asset's name.
      - name: Fail on what is new
        working-directory: head
        run: |
          trisage rank ../head.json --baseline ../base.json --asset package-lock.json --sarif > ../trisage.sarif
          trisage rank ../head.json --baseline ../base.json --asset package-lock.json --markdown --fail-on ATTEND > ../comment.md
      - if: ${{ !cancelled() && hashFiles('trisage.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: trisage.sarif
          checkout_path: head
      # A fork's token may not comment.
      - name: Comment
        if: ${{ !cancelled() && hashFiles('comment.md') != '' && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: gh pr comment "$PULL_REQUEST" --body-file comment.md --edit-last --create-if-none
