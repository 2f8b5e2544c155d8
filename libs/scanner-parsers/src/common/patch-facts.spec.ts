import { patchFactsIn } from './patch-facts';

it.each([
  ['no output', null, {}],
  [
    'a rollup',
    'The remote host is missing one of the following rollup KBs : \n  - 7000001\n  - 7000002\n',
    { isRollup: true, kbs: ['7000001', '7000002'] },
  ],
  ['one update', '  KB : 7000003\n  - C:\\a.dll has not been patched.', { kbs: ['7000003'] }],
  ["Qualys's wording", 'KB7000004 is not installed\n%windir%\\a.exe Version is 1.2', { kbs: ['7000004'] }],
  ["a patch's own key", 'HKLM\\SOFTWARE\\Microsoft\\Updates\\KB700005 is missing', {}],
  [
    "OpenVAS's range",
    'Vulnerable range:  10.0.1.0 - 10.0.1.75\nFile checked: C:\\a.exe',
    { build: '10.0.1.75' },
  ],
  ['a missing value', 'The following registry key is missing:\n SOFTWARE\\A', { needsRegistryValue: true }],
  [
    'both',
    'C:\\a.dll has not been patched.\nThe following DWORD keys must be\ncreated with a value of 1',
    { needsRegistryValue: true, lacksUpdate: true },
  ],
])('reads %s', (_name, output, facts) => {
  expect(patchFactsIn(output)).toEqual(facts);
});

it('goes by the advice only where there is no output', () => {
  const solution = 'Apply Security Update KB7000100.';
  const advice = ['A registry value must be added to turn the fix on.', solution];
  expect(patchFactsIn(null, advice)).toEqual({ needsRegistryValue: true, lacksUpdate: true });
  expect(patchFactsIn('Should be : 10.0.1.2', advice)).toEqual({});
  expect(patchFactsIn(null, ['An attacker could read registry keys.', solution])).toEqual({});
});
