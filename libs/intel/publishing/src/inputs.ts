import { type Day, isDay } from '@trisage/cve-model';
import { type InputType, text } from '@trisage/server/http';

export const day: InputType<Day> = {
  schema: { type: 'string', format: 'date' },
  expected: 'a day such as 2027-03-31',
  // PostgreSQL has no year 0.
  read: (value) => (typeof value === 'string' && isDay(value) && value >= '0001' ? value : undefined),
};

export const probability: InputType<number> = {
  schema: { type: 'number', minimum: 0, maximum: 1 },
  expected: 'a number from 0 to 1',
  read(value) {
    const isNumber = typeof value === 'string' && /^(\d+(\.\d*)?|\.\d+)(e-?\d+)?$/i.test(value);
    return isNumber && Number(value) <= 1 ? Number(value) : undefined;
  },
};

export const webUrl: InputType<string> = {
  schema: { type: 'string', format: 'uri' },
  expected: 'an http or https address with no user name',
  read(value) {
    const given = text(2_000).read(value);
    const url = given && URL.canParse(given) ? new URL(given) : null;
    return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? given : undefined;
  },
};
