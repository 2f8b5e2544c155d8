import { bodTerms } from './bod-26-04';
import type { SlaSubject, SlaTerm } from './types';

export const SLA_POLICY_IDS = ['tris', 'fedramp-rev5', 'pci-dss-4', 'bod-26-04'] as const;
export type SlaPolicyId = (typeof SLA_POLICY_IDS)[number];

export interface SlaPolicy {
  name: string;
  summary: string;
  /** Whether the bands' own time limits apply beside its terms. */
  keepsBands: boolean;
  terms(subject: SlaSubject): SlaTerm[];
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
    { days, notBefore: null, rule: `FedRAMP Rev 5, ${risk} risk`, assumed: severity ? [] : ['high risk'] },
  ];
}

/** ACT needs no term here, since its own limit is well within 30 days. */
function pciTerms({ severity }: SlaSubject): SlaTerm[] {
  return severity === 'critical'
    ? [{ days: 30, notBefore: null, rule: 'PCI DSS 4.0.1, rated critical', assumed: [] }]
    : [];
}

export const SLA_POLICIES: Readonly<Record<SlaPolicyId, SlaPolicy>> = {
  tris: {
    name: 'TRIS bands',
    summary: 'ACT 3 days, ATTEND 14, TRACK 60, MONITOR 180.',
    keepsBands: true,
    terms: () => [],
  },
  'fedramp-rev5': {
    name: 'FedRAMP Rev 5',
    summary: "By the scanner's rating: critical and high 30 days, medium 90, low 180.",
    keepsBands: false,
    terms: fedrampTerms,
  },
  'pci-dss-4': {
    name: 'PCI DSS 4.0.1',
    summary: "The bands' limits, and no more than 30 days for what a scanner rates critical.",
    keepsBands: true,
    terms: pciTerms,
  },
  'bod-26-04': {
    name: 'CISA BOD 26-04',
    summary: 'From 3 days to the next upgrade, by KEV, exposure, automation and technical impact.',
    keepsBands: false,
    terms: bodTerms,
  },
};

/** A policy for the assets with a tag, or with null for all. */
export interface SlaChoice {
  policy: SlaPolicyId;
  tag: string | null;
}

/** An asset that no choice covers goes by the bands. */
export function policiesFor(choices: readonly SlaChoice[], tags: readonly string[]): SlaPolicyId[] {
  const chosen = choices.filter(({ tag }) => tag === null || tags.includes(tag)).map(({ policy }) => policy);
  return chosen.length > 0 ? [...new Set(chosen)] : ['tris'];
}
