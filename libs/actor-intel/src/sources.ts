/** The labels under which the public sources are credited. */
export const SOURCES = {
  attack: 'mitre-attack',
  misp: 'misp-galaxy',
  ransomware: 'ransomware-vulnerability-matrix',
  ctidKev: 'ctid-kev',
  ctidCve: 'ctid-attack-to-cve',
  operator: 'operator',
} as const;
