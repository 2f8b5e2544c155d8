import type { BandHours, CustomHours, SlaSubject, SlaTerm } from './types';

/** Most urgent first. */
export const SLA_RATINGS = ['critical', 'high', 'medium', 'low'] as const;

export function isByBand(hours: CustomHours): hours is BandHours {
  return 'ACT' in hours;
}

/** Hours by band give no term, because they run on the bands' clocks. */
export function customTerms({ severity }: SlaSubject, hours?: CustomHours): SlaTerm[] {
  if (!hours || isByBand(hours)) return [];
  const rating = severity === 'info' ? 'low' : (severity ?? 'high');
  const assumed = severity ? [] : ['rated high'];
  return [{ days: hours[rating] / 24, notBefore: null, rule: `Custom policy, rated ${rating}`, assumed }];
}

/** In days where they are whole. */
export function durationOf(hours: number): string {
  const [amount, unit] = hours % 24 === 0 ? [hours / 24, 'day'] : [hours, 'hour'];
  return `${amount} ${unit}${amount === 1 ? '' : 's'}`;
}
