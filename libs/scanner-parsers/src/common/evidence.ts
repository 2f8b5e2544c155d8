import { prose } from './texts';

export const MAX_EVIDENCE_CHARS = 500;

const ABOUT_SECRETS =
  /passw|passphrase|credential|communit(?:y|ies)|secret|sensitive|token|(?:api|access|private) key|default (?:account|login)|hash disclosure|\.env\b|session id|\bjwt\b|connection string|credit card|social security/i;

const REDACTIONS: readonly RegExp[] = [
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^]*/g,
  /((?:pass(?:word|wd|phrase)|\bpass|pwd|secret|token|(?:api|access|secret|private)[ _-]?key|community(?: name| string)?|authorization|cookie|session_?id)["']?[ \t]*[:=]\s*)[^\n]+/gi,
  /(\b(?:password|community(?: name| string)?) )(?:'[^'\n]*'|"[^"\n]*")/gi,
  /(:\/\/)[^\s/@:]*:[^\s/@]+(?=@)/g,
  /([?&;](?:key|sig|signature|auth|code|sid|phpsessid|jwt|x-amz-[a-z]+)=)[^\s&"']+/gi,
  /(\bBearer )[\w.~+/=-]{8,}/g,
  /()\beyJ[\w-]{8,}\.[\w.-]+/g,
  /(:)\$\w{1,4}\$[^\s:]+/g,
];

/**
 * A short excerpt of a check's output. A check that looks for secrets prints them in any wording, so
 * its output is dropped whole; in other output, whatever is labelled as a secret is masked.
 */
export function evidenceOf(output: unknown, checkTitle: string): string | null {
  if (typeof output !== 'string' || ABOUT_SECRETS.test(checkTitle)) return null;
  const excerpt = output.trim().slice(0, 2 * MAX_EVIDENCE_CHARS);
  const masked = REDACTIONS.reduce((text, pattern) => text.replace(pattern, '$1[redacted]'), excerpt);
  return prose(masked, MAX_EVIDENCE_CHARS);
}
