import type { Schemas } from '../api';

export type Context = Schemas['Asset']['context'];

const YES_OR_NO = [true, false];
const LEVELS = ['low', 'medium', 'high', 'critical'];

export const CONTEXT_FIELDS: { name: keyof Context; label: string; values: (string | boolean)[] }[] = [
  { name: 'internet_facing', label: 'Faces the internet', values: YES_OR_NO },
  { name: 'reachable', label: 'Reachable', values: YES_OR_NO },
  { name: 'compensating_controls', label: 'Compensating controls', values: YES_OR_NO },
  { name: 'asset_criticality', label: 'Criticality', values: LEVELS },
  { name: 'business_impact', label: 'Business impact', values: LEVELS },
  {
    name: 'data_classification',
    label: 'Data',
    values: ['public', 'internal', 'confidential', 'restricted'],
  },
];

export function contextWord(value: string | boolean | undefined): string {
  return typeof value === 'boolean' ? (value ? 'yes' : 'no') : (value ?? 'unknown');
}

export function contextSummary(context: Context): string {
  return CONTEXT_FIELDS.filter(({ name }) => context[name] !== undefined)
    .map(({ name, label }) => `${label}: ${contextWord(context[name])}`)
    .join(' · ');
}
