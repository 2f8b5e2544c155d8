import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { flushDescriptor, flushPath } from './flush';

let folder, file, fsync;
const failure = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'trisage-test-'));
  fs.writeFileSync((file = join(folder, 'file')), 'x');
  fsync = jest.spyOn(fs, 'fsyncSync');
});
afterEach(() => {
  fsync.mockRestore();
  fs.rmSync(folder, { recursive: true });
});

it('flushes a file that is open only for reading through a second descriptor', () => {
  const readOnly = fs.openSync(file, 'r');
  fsync.mockImplementationOnce(failure('EPERM')).mockImplementationOnce((fd) => fs.writeSync(fd, 'y'));
  flushDescriptor(readOnly, () => file);
  expect(fs.readFileSync(readOnly, 'utf8')).toBe('y');
  fs.closeSync(readOnly);
});

it('passes over only the refusal to flush a directory', () => {
  fsync.mockImplementation(failure('EPERM'));
  expect(() => flushPath(folder)).not.toThrow();
  expect(() => flushPath(file)).toThrow('EPERM');
  fsync.mockImplementation(failure('EIO'));
  expect(() => flushPath(folder)).toThrow('EIO');
});
