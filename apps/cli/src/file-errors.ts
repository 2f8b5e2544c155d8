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
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (code === 'EACCES') throw new Error(`${path}: this user may not open it`);
    const isAboutIt = error instanceof ArchiveError || syscall !== undefined;
    throw isAboutIt ? new Error(`${path}: ${describeFileError(error)}`) : error;
  };
}
