export const REPORT_TYPES = [
  'executive',
  'findings',
  'roadmap',
  'attack-simulation',
  'patch-compliance',
  'board-narrative',
] as const;
export type ReportType = (typeof REPORT_TYPES)[number];

export interface ReportKind {
  name: string;
  audience: string;
  description: string;
  /** The period's length where no start is given. Null for a report that counts nothing over time. */
  usualDays: number | null;
  licence: 'paid' | 'pro';
}

export const REPORT_KINDS: Readonly<Record<ReportType, ReportKind>> = {
  executive: {
    name: 'Executive summary',
    audience: 'Security and IT leaders',
    description: 'How large the vulnerability risk is, which way it is moving, and what to do first.',
    usualDays: 30,
    licence: 'paid',
  },
  findings: {
    name: 'Findings report',
    audience: 'Engineers and analysts',
    description: 'The open findings in order of risk, each with its reasons, fix and deadline.',
    usualDays: null,
    licence: 'paid',
  },
  roadmap: {
    name: 'Remediation roadmap',
    audience: 'Those who plan the patching',
    description: "The fixes to make, in phases, with each owner's first steps.",
    usualDays: null,
    licence: 'paid',
  },
  'attack-simulation': {
    name: 'Attack simulation',
    audience: 'Defenders and penetration testers',
    description: 'How open findings could be chained on each asset, and who is known to use them.',
    usualDays: null,
    licence: 'pro',
  },
  'patch-compliance': {
    name: 'Patch compliance',
    audience: 'Auditors and compliance staff',
    description: 'Evidence of deadlines met and missed, scans, exceptions and what is overdue.',
    usualDays: 92,
    licence: 'paid',
  },
  'board-narrative': {
    name: 'Board briefing',
    audience: 'Directors',
    description: 'Our exposure to known vulnerabilities, in plain words.',
    usualDays: 92,
    licence: 'pro',
  },
};
