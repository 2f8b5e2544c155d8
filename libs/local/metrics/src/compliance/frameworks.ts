import type { CheckId } from './checks';

export interface Control {
  id: string;
  title: string;
  checks: readonly CheckId[];
  /** How many of the checks, from the first, can each meet it. One by default. */
  mainChecks?: number;
}

export interface Framework {
  id: string;
  name: string;
  controls: readonly Control[];
}

export const FRAMEWORKS: readonly Framework[] = [
  {
    id: 'PCI-DSS',
    name: 'PCI DSS 4.0.1',
    controls: [
      { id: '6.3.1', title: 'Vulnerabilities are identified and ranked by risk', checks: ['ranking'] },
      {
        id: '6.3.3',
        title: 'Patches are installed in time',
        checks: ['critical_in_30_days', 'other_patches'],
        mainChecks: 2,
      },
      {
        id: '11.3.1',
        title: 'Internal scans every three months',
        checks: ['internal_scans', 'authenticated_scans', 'severe_deadlines'],
      },
      {
        id: '11.3.2',
        title: 'External scans by an approved vendor every three months',
        checks: ['vendor_scans', 'vendor_results'],
      },
    ],
  },
  {
    id: 'SOC2',
    name: 'SOC 2',
    controls: [
      { id: 'CC7.1', title: 'New vulnerabilities are detected', checks: ['scans', 'ranking'] },
      { id: 'CC8.1', title: 'Changes are tracked and carried out', checks: ['tickets', 'deadlines'] },
    ],
  },
  {
    id: 'HIPAA',
    name: 'HIPAA Security Rule',
    controls: [
      { id: '164.308(a)(1)(ii)(A)', title: 'Risk analysis', checks: ['scans', 'ranking'] },
      { id: '164.308(a)(1)(ii)(B)', title: 'Risk management', checks: ['deadlines'] },
      { id: '164.308(a)(8)', title: 'Periodic evaluation', checks: ['scans'] },
    ],
  },
  {
    id: 'NIST',
    name: 'NIST 800-53 Rev 5',
    controls: [
      {
        id: 'RA-5',
        title: 'Vulnerability monitoring and scanning',
        checks: ['scans', 'ranking', 'deadlines'],
      },
      { id: 'SI-2', title: 'Flaw remediation', checks: ['deadlines'] },
    ],
  },
  {
    id: 'ISO-27001',
    name: 'ISO 27001:2022',
    controls: [
      {
        id: 'A.8.8',
        title: 'Management of technical vulnerabilities',
        checks: ['deadlines', 'scans', 'ranking'],
      },
    ],
  },
];

const bare = (name: string): string =>
  name
    .toLowerCase()
    .replace(/iec|(?<=nist\W?)sp/, '')
    .replace(/[^a-z\d]/g, '');

/** By its name or the start of it, however it is spaced: `pci`, `SOC 2`, `NIST SP 800-53`. */
export function frameworkNamed(given: string): Framework | undefined {
  const start = bare(given);
  return start.length < 3 ? undefined : FRAMEWORKS.find(({ name }) => bare(name).startsWith(start));
}
