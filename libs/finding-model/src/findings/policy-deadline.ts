import {
  type Band,
  DEFAULT_SLA_HOURS,
  durationOf,
  isByBand,
  SLA_POLICIES,
  type SlaChoice,
  type SlaSubject,
  type SlaTerm,
} from '@trisage/tris-scoring';
import type { Intel } from './assessment';
import { type BandClock, deadlineOf, HOUR_MS, hoursAfter } from './deadline';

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
    kevDueOn: intel.signals.get(id)?.kev?.dueDate ?? null,
    automatable: intel.ssvc?.get(id)?.automatable ?? null,
    technicalImpact: intel.ssvc?.get(id)?.technicalImpact ?? null,
  }));
}

/** SSVC's values are in the full records, which cost much more to read than the signals. */
export function needsSsvc(choices: readonly SlaChoice[]): boolean {
  return choices.some(({ policy }) => policy === 'bod-26-04');
}

/** The earliest deadline that any of the policies gives. If none says anything of the finding, the bands do. */
export function deadlineUnder(
  choices: readonly SlaChoice[],
  subject: SlaSubject,
  clocks: readonly Omit<BandClock, 'importId'>[],
  clockStart: string,
): Deadline {
  const given = choices.flatMap(({ policy, hours }): Deadline[] => {
    const own = hours && isByBand(hours) ? deadlineOf(clocks, clockStart, hours) : null;
    if (own) return [{ dueAt: own.dueAt, term: { hours: own.hours, rule: `Custom policy, ${own.rule}` } }];
    return SLA_POLICIES[policy].terms(subject, hours).map((term) => deadlineOfTerm(term, clockStart));
  });
  const keepsBands = given.length === 0 || choices.some(({ policy }) => SLA_POLICIES[policy].keepsBands);
  const byBand = keepsBands ? deadlineOf(clocks, clockStart) : null;
  const [first = { dueAt: null, term: null }, ...others] = byBand
    ? [{ dueAt: byBand.dueAt, term: null }, ...given]
    : given;
  return others.reduce(
    (earliest, one) =>
      one.dueAt !== null && (earliest.dueAt === null || one.dueAt < earliest.dueAt) ? one : earliest,
    first,
  );
}

interface BareCve extends Pick<SlaSubject, 'severity' | 'internetFacing'> {
  id: string;
  band: Band;
}

/** For a CVE with no finding, as if one had been found at `start`. */
export function deadlineOfCve(
  choices: readonly SlaChoice[],
  { id, band, severity, internetFacing }: BareCve,
  intel: Intel,
  start: string,
): { dueAt: string | null; slaHours: number | null; dueRule: string | null } {
  const clocks = [{ band, from: null }];
  const subject = { severity, internetFacing, cves: slaCvesOf([id], intel) };
  const { dueAt, term } = deadlineUnder(choices, subject, clocks, start);
  return term
    ? { dueAt, slaHours: term.hours, dueRule: term.rule }
    : { dueAt, slaHours: DEFAULT_SLA_HOURS[band], dueRule: deadlineOf(clocks, start)?.rule ?? null };
}

function deadlineOfTerm(term: SlaTerm, clockStart: string): Deadline {
  const { days, notBefore, since, dueOn, rule, assumed } = term;
  const assumptions = assumed.length > 0 ? `. Assumed, because unknown: ${assumed.join(', ')}` : '';
  if (dueOn) return datedDeadline(`${dueOn}T23:59:59.999Z`, `${rule}: due on ${dueOn}`, clockStart);
  if (days === null)
    return { dueAt: null, term: { hours: null, rule: `${rule}: at the next upgrade${assumptions}` } };
  const hours = Math.round(days * HOURS_PER_DAY);
  const ruleFrom = (event: string, start: string): string =>
    `${rule}: ${durationOf(hours)} from when ${event}, on ${start.slice(0, 10)}${assumptions}`;
  if (since) return datedDeadline(hoursAfter(since.day, hours), ruleFrom(since.event, since.day), clockStart);
  const listedAt = notBefore && `${notBefore}T00:00:00.000Z`;
  const [start, event] =
    listedAt && listedAt > clockStart ? [listedAt, 'it entered KEV'] : [clockStart, 'it was found'];
  return { dueAt: hoursAfter(start, hours), term: { hours, rule: ruleFrom(event, start) } };
}

/** No deadline precedes its finding, because breaches are told apart by when the clock started. */
function datedDeadline(dueAt: string, rule: string, clockStart: string): Deadline {
  if (dueAt < clockStart)
    return {
      dueAt: clockStart,
      term: { hours: 0, rule: `${rule}. It was already overdue when it was found` },
    };
  return { dueAt, term: { hours: Math.round((Date.parse(dueAt) - Date.parse(clockStart)) / HOUR_MS), rule } };
}
