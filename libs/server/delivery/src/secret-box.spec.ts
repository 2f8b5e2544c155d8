import { SecretBox } from './secret-box';

const box = new SecretBox('key');

it('gives back a secret that it stores differently each time', () => {
  const sealed = box.seal('hush-é');
  expect(new SecretBox('key').open(sealed)).toBe('hush-é');
  expect(sealed.includes('hush')).toBe(false);
  expect(box.seal('hush-é')).not.toEqual(sealed);
});

it('opens nothing under another key, altered or cut short', () => {
  const sealed = box.seal('hush');
  expect(new SecretBox('other').open(sealed)).toBeNull();
  sealed.forEach((_byte, at) => {
    expect(box.open(Buffer.from(sealed.map((byte, i) => (i === at ? byte ^ 1 : byte))))).toBeNull();
    expect(box.open(sealed.subarray(0, at))).toBeNull();
  });
});
