import { explain, headline, score } from './index';

const asOf = '2026-08-21';

it.each([
  [{ epss: 0.97 }, 'signals.epss must be an object with score (a number from 0 to 1)'],
  [{ epss: { score: 97 } }, 'signals.epss'],
  [{ epss: { score: '0.97' } }, 'signals.epss'],
  [{ cvss: 9.8 }, 'signals.cvss'],
  [{ cvss: { score: NaN } }, 'signals.cvss'],
  [{ kev: true }, 'signals.kev'],
  [{ kev: { dateAdded: new Date(0) } }, 'signals.kev'],
  [{ scanner: { severity: 'HIGH' } }, 'signals.scanner'],
  [{ exploit: 'poc' }, 'signals.exploit'],
  [{ actors: 'APT1' }, 'signals.actors must be a list'],
  [{ ransomware: 'Unknown' }, 'signals.ransomware must be true or false'],
  [{ detection: { category: 'backdoor' } }, 'signals.detection'],
  [{ exploitedReports: ['ENISA'] }, 'signals.exploitedReports'],
  [{ asOf: 'today' }, 'signals.asOf must be a day'],
])('refuses %j, and names the field', (signals, message) => {
  for (const call of [score, explain, headline]) expect(() => call({ asOf, ...signals })).toThrow(message);
});

it.each([
  [{ internet_facing: 'false' }, 'context.internet_facing must be one of false, true'],
  [{ asset_criticality: 'severe' }, 'context.asset_criticality must be one of low, medium, high, critical'],
])('refuses the context %j', (context, message) => {
  expect(() => score({ asOf }, context)).toThrow(message);
});

it.each([null, 'CVE-2021-44228', []])('refuses %j as signals', (signals) => {
  expect(() => score(signals)).toThrow('signals must be an object.');
});

it('takes null as unknown, and leaves fields that it does not know alone', () => {
  expect(score({ asOf, epss: null, fromANewerServer: 1 }, { reachable: null })).toEqual(score({ asOf }));
});
