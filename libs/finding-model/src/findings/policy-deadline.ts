import { SLA_POLICIES, type SlaPolicyId, type SlaSubject, type SlaTerm } from '@trisage/tris-scoring';
import type { Intel } from './assessment';
import { type BandClock, deadlineOf, hoursAfter } from './deadline';

const HOURS_PER_DAY = 24;

/** A deadline that a policy gives, where the bands do not. */
export interface PolicyTerm {
  /** Null when the policy sets no date. */
  hours: number | null;
  rule: string;
}

export interface Deadline {
  dueAt: string | null;
  /** Null when the bands' clocks give the deadline. */
  term: PolicyTerm | null;
}

export function slaCvesOf(cveIds: readonly string[], intel: Intel): SlaSubject['cves'] {
  return cveIds.map((id) => ({
    id,
    kevAddedOn: intel.signals.get(id)?.kev?.dateAdded ?? null,
    automatable: intel.ssvc?.get(id)?.automatable ?? null,
    technicalImpact: intel.ssvc?.get(id)?.technicalImpact ?? null,
  }));
}

/** The earliest deadline that any of the policies gives. */
export function deadlineUnder(
  policyIds: readonly SlaPolicyId[],
  subject: SlaSubject,
  clocks: readonly Omit<BandClock, 'importId'>[],
  clockStart: string,
): Deadline {
  const policies = policyIds.map((id) => SLA_POLICIES[id]);
  const byBand = policies.some(({ keepsBands }) => keepsBands) ? deadlineOf(clocks, clockStart) : null;
  const [first = { dueAt: null, term: null }, ...others]: Deadline[] = [
    ...(byBand ? [{ dueAt: byBand.dueAt, term: null }] : []),
    ...policies.flatMap((policy) => policy.terms(subject)).map((term) => deadlineOfTerm(term, clockStart)),
  ];
  return others.reduce(
    (earliest, one) =>
      one.dueAt !== null && (earliest.dueAt === null || one.dueAt < earliest.dueAt) ? one : earliest,
    first,
  );
}

function deadlineOfTerm({ days, notBefore, rule, assumed }: SlaTerm, clockStart: string): Deadline {
  const assumptions = assumed.length > 0 ? `. Assumed, because unknown: ${assumed.join(', ')}` : '';
  if (days === null)
    return { dueAt: null, term: { hours: null, rule: `${rule}: at the next upgrade${assumptions}` } };
  const listedAt = notBefore && `${notBefore}T00:00:00.000Z`;
  const [start, since] =
    listedAt && listedAt > clockStart ? [listedAt, 'it entered KEV'] : [clockStart, 'it was found'];
  const hours = days * HOURS_PER_DAY;
  return {
    dueAt: hoursAfter(start, hours),
    term: { hours, rule: `${rule}: ${days} days from when ${since}, on ${start.slice(0, 10)}${assumptions}` },
  };
}
