const choices = (labels: Record<string, string>): { value: string; label: string }[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

const KEY_GROUPS = [
  {
    group: 'The asset',
    items: choices({ host: 'Host or site', address: 'IP address', image: 'Image', project: 'Project' }),
  },
  {
    group: 'Where on it',
    items: choices({ port: 'Port', protocol: 'Protocol', location: 'URL, path or file', package: 'Package' }),
  },
  { group: 'The flaw', items: choices({ title: 'Title', rule: 'Rule id', cves: 'CVEs' }) },
];

export const FIELD_GROUPS = [
  ...KEY_GROUPS,
  {
    group: 'Details',
    items: choices({
      severity: 'Severity',
      cvssScore: 'CVSS score',
      cvssVector: 'CVSS vector',
      cwes: 'CWEs',
      installedVersion: 'Installed version',
      fixedVersion: 'Fixed version',
      description: 'Description',
      solution: 'Solution',
      evidence: 'Evidence',
      firstSeen: 'First seen',
      status: 'Status',
    }),
  },
];

export const RATINGS = choices({
  '': 'Unknown',
  critical: 'Critical',
  high: 'High',
  medium: 'Medium',
  low: 'Low',
  info: 'Informational',
});

export const STATES = choices({
  open: 'Open',
  fixed: 'Fixed',
  accepted: 'Risk accepted',
  dismissed: 'False positive',
});

/** The server tells columns apart by their letters and digits alone. */
export function plainName(column = ''): string {
  return column.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** Whether the columns that identify a finding differ. */
export function isRekeyed(before: Record<string, string>, after: Record<string, string>): boolean {
  return KEY_GROUPS.some(({ items }) =>
    items.some(({ value }) => plainName(before[value]) !== plainName(after[value])),
  );
}
