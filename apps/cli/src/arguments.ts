import { type Day, isDay } from '@trisage/cve-model';
import { InvalidArgumentError } from 'commander';

const LARGEST_COUNT = 2 ** 31 - 1;

export function day(text: string): Day {
  if (!isDay(text)) throw new InvalidArgumentError('Give a day as YYYY-MM-DD.');
  return text;
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > LARGEST_COUNT) {
    throw new InvalidArgumentError(`Give a whole number from 1 to ${LARGEST_COUNT}.`);
  }
  return Number(text);
}

/** Taken in any letter case. */
export function oneOf<T extends string>(choices: readonly T[]): (text: string) => T {
  return (text) => {
    const choice = choices.find((known) => known.toLowerCase() === text.toLowerCase());
    if (!choice) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    return choice;
  };
}

export function webUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new InvalidArgumentError('Give an address such as http://127.0.0.1:3001, with no user name.');
  }
  return text;
}
