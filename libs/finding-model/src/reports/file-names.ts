/** What pipelines call a report of any project. */
const USUAL_WORDS =
  `results? reports? scans? scanner out output upload stdin export findings vulns? vulnerabilit(?:y|ies) security audit
   latest final new full data file tmp temp test ci gl code deps dependency check container image fs sast dast sca s?bom cdx
   json sarif xml csv gz txt trivy grype osv cyclonedx codeql semgrep snyk gitleaks bandit checkov gosec eslint nuclei zap burp`.split(
    /\s+/,
  );
const USUAL_WORD = new RegExp(`^(?:${USUAL_WORDS.join('|')})$`, 'i');

/** Whether a file's name, such as `trivy-results.json`, leaves it open which project the report is about. */
export function isGenericFileName(filename: string): boolean {
  return (filename.match(/\p{L}+/gu) ?? []).every((word) => USUAL_WORD.test(word));
}
