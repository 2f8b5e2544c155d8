import type { CvssVector } from '@trisage/cve-model';
import { type Grant, GRANTS, type Requirement } from '../types';
import { isSevere } from './vectors';
import { SAYS } from './wording';

const cwes = (...numbers: number[]): ReadonlySet<string> => new Set(numbers.map((number) => `CWE-${number}`));

const WEAKNESSES = {
  codeExec: cwes(77, 78, 94, 95, 98, 434, 502, 917, 1336),
  highPriv: cwes(250, 266, 269),
  authBypass: cwes(287, 288, 290, 294, 305, 306, 640, 798, 1390, 1392),
  credentials: cwes(256, 259, 522, 798, 1392),
  internalAccess: cwes(918),
  fileWrite: cwes(434),
  pathTraversal: cwes(22, 23, 36, 73),
  dataFlaw: cwes(79, 89, 352, 611, 639, 862, 863),
};

export interface Gains {
  grants: Grant[];
  /** The text or a weakness names code execution; it is not just read off the impacts. */
  statesCodeExec: boolean;
}

export function gainsOf(
  vector: CvssVector | null,
  requires: Requirement | null,
  cweIds: readonly string[],
  text: string,
): Gains {
  const impact = vector?.impact;
  // A weakness says what kind of flaw it is, not how far it goes, so it counts only beside a vector.
  const has = (kind: keyof typeof WEAKNESSES): boolean =>
    vector !== null && cweIds.some((id) => WEAKNESSES[kind].has(id));
  const reads = impact?.confidentiality !== 'none';
  const writes = impact?.integrity !== 'none';
  const isTotal =
    impact?.confidentiality === 'high' && impact.integrity === 'high' && impact.availability === 'high';

  const statesCodeExec =
    (writes || impact?.confidentiality === 'high') &&
    ((has('codeExec') && isSevere(vector, impact?.integrity)) ||
      (SAYS.codeExec.test(text) && (isTotal || !SAYS.scripting.test(text))));
  const authBypass = (reads || writes) && (has('authBypass') || SAYS.authBypass.test(text));
  const credentials =
    reads &&
    ((has('credentials') && isSevere(vector, impact?.confidentiality)) || SAYS.credentials.test(text));
  const internalAccess = has('internalAccess') || SAYS.internalAccess.test(text);
  const highPriv =
    (isTotal && requires === 'low_priv' && vector?.attackVector === 'local') ||
    (has('highPriv') && isSevere(vector, impact?.integrity)) ||
    ((reads || writes) && SAYS.highPriv.test(text));
  const isTakeover = (): boolean =>
    isTotal &&
    !authBypass &&
    !credentials &&
    !internalAccess &&
    !has('dataFlaw') &&
    !SAYS.dataFlaw.test(text) &&
    (!highPriv || vector?.attackVector === 'local');

  const granted: Record<Grant, boolean> = {
    code_exec: statesCodeExec || isTakeover(),
    high_priv: highPriv,
    auth_bypass: authBypass,
    credentials,
    internal_access: internalAccess,
    file_write:
      writes &&
      (has('fileWrite') ||
        (has('pathTraversal') && impact?.integrity === 'high' && impact.confidentiality === 'none') ||
        SAYS.fileWrite.test(text)),
    info_disclosure: impact ? reads : SAYS.disclosure.test(text),
    tampering: impact !== undefined && writes,
    dos: impact ? impact.availability !== 'none' : SAYS.dos.test(text),
  };
  return { grants: GRANTS.filter((grant) => granted[grant]), statesCodeExec };
}
