import type { ExploitMaturity } from '@trisage/cve-model';
import type { ScannerSeverity, Signals } from './types';

export const EXPLOIT_WORDS: Record<ExploitMaturity, string> = {
  poc: 'proof of concept',
  template: 'scanner template',
  weaponised: 'weaponised exploit',
};

export function finderOf({ scanner }: Signals): string {
  return scanner?.isPerson ? 'tester' : 'scanner';
}

export function severityWord(severity: ScannerSeverity): string {
  return severity === 'info' ? 'informational' : severity;
}

/** A forecast is never shown as impossible or certain. */
export function percent(probability: number): string {
  const value = probability * 100;
  if (value < 0.01) return '<0.01%';
  if (value > 99.9) return '>99.9%';
  // Two significant digits would round these up to 100.
  if (value > 99) return `${Number(value.toFixed(1))}%`;
  return `${Number(value.toPrecision(value < 0.1 ? 1 : 2))}%`;
}

/** "a", "a and b", "a, b and c". */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function uncapitalised(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}

/** Keeps the phrases that apply. */
export function present(phrases: readonly (string | false | null | undefined)[]): string[] {
  return phrases.filter((phrase): phrase is string => Boolean(phrase));
}
