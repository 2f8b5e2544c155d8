import type { SlaCve, SlaSubject, SlaTerm } from './types';

/** Days for: partial impact; total; automatable and partial; automatable and total. Null is the next upgrade. */
const DAYS = {
  listed: { exposed: [14, 3, 3, 3], internal: [14, 14, 14, 3] },
  unlisted: { exposed: [60, 14, 14, 3], internal: [null, null, 60, 60] },
} as const;

const NO_CVE = { id: null, kevAddedOn: null, automatable: null, technicalImpact: null };

/** A CVE in KEV has two terms: the one that ran from the start, and one from the day of its listing. */
export function bodTerms({ cves, internetFacing }: SlaSubject): SlaTerm[] {
  return (cves.length > 0 ? cves : [NO_CVE]).flatMap((cve) => [
    ...(cve.kevAddedOn ? [termOf(cve, internetFacing)] : []),
    termOf({ ...cve, kevAddedOn: null }, internetFacing, cve.kevAddedOn !== null),
  ]);
}

function termOf(cve: SlaCve | typeof NO_CVE, internetFacing: boolean | null, isListedSince = false): SlaTerm {
  const isListed = cve.kevAddedOn !== null;
  const isExposed = internetFacing ?? true;
  const isTotal = cve.technicalImpact !== 'partial';
  const column = (cve.automatable ? 2 : 0) + Number(isTotal);
  const days = DAYS[isListed ? 'listed' : 'unlisted'][isExposed ? 'exposed' : 'internal'][column] ?? null;
  const facts = [
    `${cve.id ?? 'no CVE,'} ${isListed ? 'in KEV' : isListedSince ? 'before it entered KEV' : 'not in KEV'}`,
    isExposed ? 'exposed' : 'not exposed',
    cve.automatable ? 'automatable' : 'not automatable',
    isTotal ? 'total impact' : 'partial impact',
    ...(isListed && isTotal && days === 3 ? ['with forensic triage'] : []),
  ];
  return {
    days,
    notBefore: cve.kevAddedOn,
    rule: `CISA BOD 26-04, ${facts.join(', ')}`,
    assumed: [
      ...(internetFacing === null ? ['exposed'] : []),
      ...(cve.automatable === null ? ['not automatable'] : []),
      ...(cve.technicalImpact === null ? ['total impact'] : []),
    ],
  };
}
