import { hashesOfQuery, shareInNames, termsOf } from '@trisage/server/catalog';
import fc from 'fast-check';
import { TopK } from './top-k';
import { matcherOf } from './matcher';

function share(query, record) {
  const blank = { title: null, description: null, products: [], cweIds: [], references: [] };
  const pool = termsOf({ record: { ...blank, ...record }, kev: null, exploits: [] });
  return shareInNames({ pool, start: 0, end: pool.length }, hashesOfQuery(query));
}

it.each([
  ['log4j', { description: 'Apache Log4j2 is flawed.' }, 0],
  ['log', { description: 'Apache Log4j2 is flawed.' }, null],
  ['postgres', { products: ['PostgreSQL'] }, 1],
  ['postgres', { description: 'PostgreSQL' }, null],
  ['Routers HEAP', { title: 'Acme router', description: 'A heap-based overflow in the router.' }, 0.5],
  ['overflow', { description: 'Two overflows.' }, 0],
  ['router stack', { title: 'Acme router' }, null],
  ['2.14.1', { description: 'Up to 2.14.1.' }, 0],
  ['2.14', { description: 'From 14.2 on.' }, null],
  ['securite', { description: 'La “Sécurité”—d’abord' }, 0],
  ['ошибка', { description: 'ОШИБКА в коде' }, 0],
  ['MS17-010', { references: [{ url: 'https://example.com/bulletins/ms17-010/' }] }, 0],
  ['bulletins', { references: [{ url: 'https://example.com/bulletins/ms17-010/' }] }, null],
  ['cwe-79', { cweIds: ['CWE-79'] }, 0],
])('looks for %s in %j', (query, record, expected) => expect(share(query, record)).toBe(expected));

it('finds any text by itself', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      fc.pre(hashesOfQuery(text).length > 0);
      expect(share(text, { title: text })).toBe(1);
    }),
    { seed: 1 },
  );
});

it('matches part of an id as the id is spelt', () => {
  const digits = fc.stringMatching(/^[012]{1,6}$/);
  fc.assert(
    fc.property(digits, digits, (number, part) => {
      const bonus = matcherOf(`cve-2024-${part}`, []).bonusOf({ key: 2024e10 + Number(number) });
      const spelt = String(Number(number)).padStart(4, '0');
      const isWholeId = part.length >= 4 && Number(part) === Number(number);
      expect(bonus !== null).toBe(spelt.startsWith(part) || isWholeId);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('keeps the same top entries as a full sort', () => {
  const ranks = fc.array(fc.nat(20), { minLength: 2_500, maxLength: 3_000 });
  fc.assert(
    fc.property(ranks, fc.integer({ min: 1, max: 300 }), (all, most) => {
      const top = new TopK(most);
      all.forEach((rank, key) => top.offer(key, rank));
      const sorted = [...all.keys()].sort((a, b) => all[b] - all[a] || b - a);
      expect(top.keys()).toEqual(sorted.slice(0, most));
    }),
    { seed: 1, numRuns: 10 },
  );
});
