import { ArchiveError, messageOf } from '@trisage/server/platform';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder; name the files in it',
  EACCES: 'this user may not read it',
  ENOSPC: 'the disk is full',
};

export function describeFileError(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

/** For a `catch`: names the file in an error that is about it, and passes any other on. */
export function aboutFile(path: string): (error: unknown) => never {
  return (error) => {
    const { path: failed, syscall, code } = error as NodeJS.ErrnoException;
    // The database's sockets and files fail too, and a failed write names no path.
    const isAboutIt =
      error instanceof ArchiveError ||
      (failed?.startsWith(path) ?? (code === 'ENOSPC' && syscall !== undefined));
    if (!isAboutIt) throw error;
    throw new Error(`${path}: ${code === 'EACCES' ? 'this user may not open it' : describeFileError(error)}`);
  };
}
