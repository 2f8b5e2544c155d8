/** What pipelines call the report, the checkout folder, the lockfile or the branch of any project. */
const USUAL_WORDS =
  `results? reports? scans? scanner out output upload stdin export findings vulns? vulnerabilit(?:y|ies) security audit
   latest final new full data file tmp temp test ci gl code deps dependency check container image fs sast dast sca s?bom cdx
   json sarif xml csv gz txt trivy grype osv cyclonedx codeql semgrep snyk gitleaks bandit checkov gosec eslint nuclei zap burp
   npm scanning gitlab wazuh generic tfsec kics hadolint spotbugs detekt brakeman sonar lint analysis ndjson jsonl java javascript typescript python go cpp csharp ruby
   home runner vsts circleci jenkins agent drone opt atlassian pipelines? builds? work workspace s src source project app repo checkout
   target dist var lib mnt usr root [cd] package lock yarn pnpm yaml pom mod requirements poetry cargo gemfile composer dockerfile
   main master dev develop staging prod production nightly`.split(/\s+/);
const USUAL_WORD = new RegExp(`^(?:${USUAL_WORDS.join('|')})$`, 'i');

/** Whether a name such as `trivy-results.json` or `/drone/src` leaves it open which project the report is about. */
export function isGenericFileName(filename: string): boolean {
  return (filename.match(/\p{L}+/gu) ?? []).every((word) => USUAL_WORD.test(word));
}
