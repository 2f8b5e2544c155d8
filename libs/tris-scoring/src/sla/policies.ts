import { bodTerms } from './bod-26-04';
import { customTerms } from './custom';
import type { CustomHours, SlaSubject, SlaTerm } from './types';

export const SLA_POLICY_IDS = ['tris', 'fedramp-rev5', 'pci-dss-4', 'bod-26-04', 'kev', 'custom'] as const;
export type SlaPolicyId = (typeof SLA_POLICY_IDS)[number];

export interface SlaPolicy {
  name: string;
  summary: string;
  /** Whether the bands' own time limits apply beside its terms. */
  keepsBands: boolean;
  /** Only `custom` takes `hours`. */
  terms(subject: SlaSubject, hours?: CustomHours): SlaTerm[];
}

const FEDRAMP_RISKS = {
  critical: ['high', 30],
  high: ['high', 30],
  medium: ['moderate', 90],
  low: ['low', 180],
  info: ['low', 180],
} as const;

function fedrampTerms({ severity }: SlaSubject): SlaTerm[] {
  const [risk, days] = FEDRAMP_RISKS[severity ?? 'high'];
  return [
    {
      days,
      notBefore: null,
      rule: `FedRAMP Rev 5 (legacy), ${risk} risk`,
      assumed: severity ? [] : ['high risk'],
    },
  ];
}

/** Requirement 6.3.3 is about patches, so it sets no limit where there is none. */
function pciTerms(subject: SlaSubject): SlaTerm[] {
  if (subject.severity !== 'critical' || subject.hasPatch === false) return [];
  const term = { days: 30, notBefore: null, rule: 'PCI DSS 4.0.1, rated critical' };
  const day = subject.patchReleasedOn;
  return [
    day
      ? { ...term, since: { day, event: 'its patch was released' }, assumed: [] }
      : { ...term, assumed: ['its patch was released on that day'] },
  ];
}

function kevTerms({ cves }: SlaSubject): SlaTerm[] {
  return cves.flatMap(({ id, kevDueOn: dueOn }) =>
    dueOn ? [{ days: null, notBefore: null, dueOn, rule: `CISA KEV, ${id}`, assumed: [] }] : [],
  );
}

export const SLA_POLICIES: Readonly<Record<SlaPolicyId, SlaPolicy>> = {
  tris: {
    name: 'TRIS bands',
    summary: 'ACT 3 days, ATTEND 14, TRACK 60, MONITOR 180.',
    keepsBands: true,
    terms: () => [],
  },
  'fedramp-rev5': {
    name: 'FedRAMP Rev 5 (legacy)',
    summary:
      "By the scanner's rating: critical and high 30 days, medium 90, low 180. FedRAMP superseded these limits on 2026-12-07, with grace until 2027-03-07, by rules that include KEV's due dates.",
    keepsBands: false,
    terms: fedrampTerms,
  },
  'pci-dss-4': {
    name: 'PCI DSS 4.0.1',
    summary:
      "The bands' limits, and for what a scanner rates critical, no more than 30 days from the patch's release.",
    keepsBands: true,
    terms: pciTerms,
  },
  'bod-26-04': {
    name: 'CISA BOD 26-04',
    summary: 'From 3 days to the next upgrade, by KEV, exposure, automation and technical impact.',
    keepsBands: false,
    terms: bodTerms,
  },
  kev: {
    name: 'KEV due dates',
    summary:
      'The date that CISA gives a CVE in KEV. Other findings go by the other policies, or by the bands.',
    keepsBands: false,
    terms: kevTerms,
  },
  custom: {
    name: 'Custom policy',
    summary: "Your own time limits, by band or by the scanner's rating.",
    keepsBands: false,
    terms: customTerms,
  },
};

/** A policy for the assets with a tag, or with null for all. */
export interface SlaChoice {
  policy: SlaPolicyId;
  tag: string | null;
  /** For `custom` alone. */
  hours?: CustomHours;
}

/** The choices that cover an asset with these tags. One that none covers goes by the bands. */
export function choicesFor(choices: readonly SlaChoice[], tags: readonly string[]): SlaChoice[] {
  const chosen = choices.filter(({ tag }) => tag === null || tags.includes(tag));
  return chosen.length > 0 ? chosen : [{ policy: 'tris', tag: null }];
}

export function policiesFor(choices: readonly SlaChoice[], tags: readonly string[]): SlaPolicyId[] {
  return [...new Set(choicesFor(choices, tags).map(({ policy }) => policy))];
}
