// Makes fsync behave as on Windows, where it needs a handle with write access: directories and
// read-only descriptors get EPERM. Load it with NODE_OPTIONS=--require=<this file>.
const fs = require('node:fs');
const { openSync, fsyncSync } = fs;
const readOnly = new Map();

fs.openSync = (path, flags = 'r', mode) => {
  const fd = openSync(path, flags, mode);
  readOnly.set(fd, typeof flags === 'number' ? (flags & 3) === 0 : flags === 'r');
  return fd;
};

fs.fsyncSync = (fd) => {
  if (!readOnly.get(fd)) return fsyncSync(fd);
  throw Object.assign(new Error('EPERM: operation not permitted, fsync'), {
    code: 'EPERM',
    syscall: 'fsync',
  });
};
