import { asNumber, asText } from '@trisage/text-streams';
import type { Confidence } from '@trisage/cve-model';
import { withDetection } from '../detection/detect';
import type { ScannerFinding } from '../types';
import { evidenceOf } from './evidence';
import { shortHash, stableText } from './hits';
import { fileLocation } from './locations';
import { type Advisory, NO_PACKAGE, packageFinding } from './package-finding';
import { isAbsolutePath, pathInCheckout } from './repository';
import { label, solutionText } from './texts';

export const SECRET_SOLUTION = 'Revoke the secret, then remove it from the file and its history.';

const SECRET_RULE = /(?:^|[._/-])secrets?[._/-]|hard.?coded.?(?:pass|secret|cred|key|token)/i;
const SECRET_CWES = ['CWE-259', 'CWE-321', 'CWE-798'];

export function isSecretRule(names: string, cweIds: readonly string[]): boolean {
  return SECRET_RULE.test(names) || cweIds.some((id) => SECRET_CWES.includes(id));
}

type Stated = 'file' | 'line' | 'column' | 'message' | 'code' | 'fingerprint' | 'solution';

export interface StatedHit extends Partial<Record<Stated, unknown>> {
  isSecret?: boolean;
  confidence?: Confidence | null;
}

/** A scanned file's path from the project's root, where the path shows that. */
export function sourcePath(file: unknown): { path: string; isAbsolute: boolean } {
  const written = label(file) ?? '';
  const path = fileLocation(written);
  const inCheckout = isAbsolutePath(written) ? pathInCheckout(path) : path;
  return { path: inCheckout ?? path, isAbsolute: inCheckout === null };
}

/** One hit of a rule in a file. Of a secret, neither the message nor a hash of the code is kept. */
export function sourceFinding(assetKey: string, rule: Advisory, stated: StatedHit): ScannerFinding {
  const base = packageFinding(assetKey, rule, NO_PACKAGE);
  const isSecret = stated.isSecret || (base.cveIds.length === 0 && isSecretRule(base.rule, base.cweIds));
  const { path, isAbsolute } = sourcePath(stated.file);
  const line = asNumber(stated.line);
  const message = isSecret
    ? null
    : evidenceOf(stated.message, `${base.title} ${label(stated.message) ?? ''}`);
  const code = isSecret ? null : label(stated.code)?.replace(/\s/g, '');
  const fingerprint = asText(stated.fingerprint);
  const finding: ScannerFinding = {
    ...base,
    location: path,
    solution: solutionText(stated.solution),
    evidence: evidenceOf([line && `Line ${line}`, message].filter(Boolean).join(': '), ''),
    hit: {
      line,
      ...(fingerprint && { fingerprint: shortHash(fingerprint) }),
      ...(code && { snippet: shortHash(code) }),
      shape: shortHash(`${asNumber(stated.column)} ${stableText(message)}`),
      ...(isAbsolute && { isPathAbsolute: true }),
    },
    ...(isSecret && {
      kind: 'secret',
      // Semgrep's ids start with the folders of their rules.
      title: `Exposed secret: ${base.rule.replace(/^(?:[\w-]+\.){2,}(?=\D)/, '')}`,
      description: null,
      solution: SECRET_SOLUTION,
    }),
  };
  return withDetection(finding, { method: 'source', confidence: stated.confidence, unrated: rule.unrated });
}
