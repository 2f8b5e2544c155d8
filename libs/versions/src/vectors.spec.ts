import { readdirSync, readFileSync } from 'node:fs';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { compareVersions, schemeOf } from '.';

const FOLDER = sharedPath('versions');
const files = hasSharedData() ? readdirSync(FOLDER).filter((name) => name.endsWith('.txt')) : [];

const SIGNS: Record<string, number[]> = { '<': [-1], '=': [0], '>': [1], '!=': [-1, 1] };

/** Whether the line asks for something that no order can give. */
function isContradictory(scheme: string, a: string, operator: string, b: string): boolean {
  if (a === b) return operator !== '=';
  // Maven has 2.0 < 2.0-1 < 2.0.RC1 < 2.0.
  const release = /^([\d.]+\.0)\.[a-z]/i.exec(b)?.[1];
  return (
    scheme === 'maven' &&
    operator === '<' &&
    release !== undefined &&
    a.startsWith(`${release}-`) &&
    compareVersions(b, release, 'maven') < 0 &&
    compareVersions(release, a, 'maven') < 0
  );
}

(hasSharedData() ? describe : describe.skip)("the package managers' test vectors", () => {
  it.each(files.length > 0 ? files : ['*.txt'])('agrees with %s', (file) => {
    const scheme = schemeOf(file.replace(/^vers-/, '').split(/[-.]/)[0]);
    const lines = readFileSync(sharedPath('versions', file), 'utf8').trim().split('\n');
    const wrong = lines.filter((line) => {
      const [a = '', operator = '', b = ''] = line.split(' ');
      return (
        !SIGNS[operator]?.includes(compareVersions(a, b, scheme)) && !isContradictory(scheme, a, operator, b)
      );
    });
    expect(scheme).not.toBe('generic');
    expect(wrong).toEqual([]);
  });
});
