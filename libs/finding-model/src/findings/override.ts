import { type Band, BAND_MINIMUMS, BANDS, reaches, type TrisScore } from '@trisage/tris-scoring';
import type { Assessment } from './assessment';
import { type BandClock, clocksAfter } from './deadline';
import type { Deadline } from './policy-deadline';

/** A person's band or deadline for a finding, in place of the computed one. */
export interface Override {
  band: Band | null;
  dueAt: string | null;
  reason: string;
  by: string;
  /** The second person, if `by` had to ask. */
  approvedBy?: string;
  at: string;
  /** What was in KEV when it was made. */
  knownKevIds: string[];
}

export interface OverrideView extends Omit<Override, 'knownKevIds'> {
  /** What the formula gives. */
  computedScore: number;
  computedBand: Band;
}

/** A new KEV entry ends an override, as it ends a decision, unless the override already says ACT. */
export function overrideInForce(
  override: Override | undefined,
  kevCveIds: readonly string[],
): Override | undefined {
  const holds = override?.band === 'ACT' || kevCveIds.every((id) => override?.knownKevIds.includes(id));
  return holds ? override : undefined;
}

/** The score moves to the nearest edge of the band, so that lists stay in order of band. */
export function withBand(assessment: Assessment, band: Band | null | undefined): Assessment {
  return band ? { ...assessment, band, exactScore: scoreWithin(band, assessment.exactScore) } : assessment;
}

/** The business layer takes the difference, so that the layers still add up. */
export function scoreWithBand(computed: TrisScore, band: Band | null | undefined): TrisScore {
  if (!band) return computed;
  const exact = scoreWithin(band, computed.exact);
  const score = Math.round(exact);
  const business = computed.layers.business + score - computed.score;
  return { score, exact, band, layers: { ...computed.layers, business } };
}

/** Under an override no clock is stricter than its band, and a stricter band's clock starts at the override. */
export function clocksUnder(
  override: Override | undefined,
  clocks: readonly BandClock[],
): readonly BandClock[] {
  const band = override?.band;
  if (!band) return clocks;
  const capped = clocks.map((clock) => (reaches(clock.band, band) ? { ...clock, band } : clock));
  return clocksAfter(capped, band, override.at, null);
}

/** Null if it sets none, or set it before the finding was fixed and came back with a new clock. */
export function deadlineOfOverride(override: Override | undefined, clockStart: string): Deadline | null {
  if (!override?.dueAt || override.at < clockStart) return null;
  const hours = Math.max(0, Math.round((Date.parse(override.dueAt) - Date.parse(clockStart)) / 3_600_000));
  const rule = `Override by ${authorsOf(override)} on ${override.at.slice(0, 10)}: ${override.reason}`;
  return { dueAt: override.dueAt, term: { hours, rule } };
}

export function overrideViewOf({ knownKevIds, ...override }: Override, computed: TrisScore): OverrideView {
  return { ...override, computedScore: computed.score, computedBand: computed.band };
}

/** The headline and the reasoning of a finding whose band was overridden. */
export function overrideWording(
  override: Override,
  computed: TrisScore,
  reasoning: string,
): { headline: string; reasoning: string } | null {
  const { band, at, reason } = override;
  if (!band) return null;
  const why = reason.replace(/\.$/, '');
  return {
    headline: `Override; TRIS gives ${computed.score}, ${computed.band}`,
    reasoning: `The band was set to ${band} by ${authorsOf(override)} on ${at.slice(0, 10)}, where TRIS gives ${computed.score} (${computed.band}): ${why}. ${reasoning}`,
  };
}

function authorsOf({ by, approvedBy }: Override): string {
  return approvedBy ? `${by}, approved by ${approvedBy},` : by;
}

function scoreWithin(band: Band, exact: number): number {
  const above = BANDS[BANDS.indexOf(band) - 1];
  const whole = Math.round(exact);
  if (whole < BAND_MINIMUMS[band]) return BAND_MINIMUMS[band];
  return above && whole >= BAND_MINIMUMS[above] ? BAND_MINIMUMS[above] - 1 : exact;
}
