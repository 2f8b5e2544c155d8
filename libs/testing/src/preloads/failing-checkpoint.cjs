// Fails the next flush of a table once the file named by FAIL_CHECKPOINT exists, and deletes that file.
const fs = require('node:fs');
const { openSync, fsyncSync } = fs;
const paths = new Map();

fs.openSync = (path, ...rest) => {
  const fd = openSync(path, ...rest);
  paths.set(fd, String(path));
  return fd;
};

fs.fsyncSync = (fd) => {
  if (!paths.get(fd)?.includes('/base/') || !fs.existsSync(process.env.FAIL_CHECKPOINT)) return fsyncSync(fd);
  fs.rmSync(process.env.FAIL_CHECKPOINT);
  throw Object.assign(new Error('EIO: i/o error, fsync'), { code: 'EIO', syscall: 'fsync' });
};
