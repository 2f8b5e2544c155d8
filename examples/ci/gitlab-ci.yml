# Add to .gitlab-ci.yml. Set the variables TRISAGE_PACKAGE (the address of your tarball or clone of
# Trisage), TRISAGE_SERVER and TRISAGE_ACCESS_TOKEN (a token with the role `import`).
.trisage:
  image: node:22
  before_script:
    - npm install --prefix /tmp/trisage "$TRISAGE_PACKAGE"
    - export PATH="/tmp/trisage/node_modules/.bin:$PATH"
    # Any scanner or SBOM tool can take npm's place.
    - npm sbom --sbom-format cyclonedx --package-lock-only > scan.json

trisage-upload:
  extends: .trisage
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - trisage import scan.json --server "$TRISAGE_SERVER" --asset "$CI_PROJECT_PATH"

trisage-gate:
  extends: .trisage
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - trisage rank scan.json --server "$TRISAGE_SERVER" --asset "$CI_PROJECT_PATH" --new-only --markdown --fail-on ATTEND > trisage.md
  artifacts:
    when: always
    expose_as: Trisage
    paths: [trisage.md]
