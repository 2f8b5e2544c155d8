import { grantOf, groupsIn } from './group-mapping';

const MAPPINGS = [
  { group: 'staff', role: 'read', teams: null },
  { group: 'web', role: 'triage', teams: ['Web'] },
  { group: 'data', role: 'triage', teams: ['Data'] },
  { group: 'soc', role: 'triage', teams: null },
];

it.each([
  [['other'], null],
  [['web', 'data'], { role: 'triage', teams: ['Web', 'Data'] }],
  [['staff', 'web'], { role: 'triage', teams: ['Web'] }],
  [['web', 'soc'], { role: 'triage', teams: null }],
])('gives the groups %j %j', (groups, grant) => {
  expect(grantOf(groups, MAPPINGS)).toEqual(grant);
});

it.each([
  [{ groups: ['a', 7, 'b'] }, 'groups', ['a', 'b']],
  [{}, 'groups', []],
  [{ hd: 'example.com', email_verified: true }, 'hd', ['example.com']],
  [{ email: 'ann@example.com', email_verified: false }, 'email', []],
])('reads %j by %s as %j', (claims, claim, groups) => {
  expect(groupsIn(claims, claim)).toEqual(groups);
});
