export const CRITICAL_VECTOR = 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H';
export const DEFAULT_DAY = '2026-01-15';

/** A day or a time, as ISO 8601 in UTC. Like the publishers', a time with no zone is in UTC. */
export function toInstant(dayOrTime: string): string {
  const lacksZone = /T[\d:.]+$/.test(dayOrTime);
  return new Date(lacksZone ? `${dayOrTime}Z` : dayOrTime).toISOString();
}

export interface SsvcValues {
  exploitation?: string;
  automatable?: string;
  technicalImpact?: string;
}

export interface ReferenceValues {
  url: string;
  tags?: string[];
}
