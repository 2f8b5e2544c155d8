const EXPLANATIONS: Record<string, string> = {
  EACCES: 'permission denied',
  EAI_AGAIN: 'the host name could not be looked up',
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  EISDIR: 'it is a folder, not a file',
  ENOENT: 'there is no such file or folder',
  ENOSPC: 'the disk is full',
  ENOTFOUND: 'the host name is unknown',
  ETIMEDOUT: 'the connection timed out',
  Z_BUF_ERROR: 'the compressed data is cut off',
  Z_DATA_ERROR: 'the compressed data is corrupt',
};

/** The code that Node gives a failure of the file system, the network or zlib. */
export function codeOf(error: unknown): string | null {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : null;
}

export function explain(error: unknown): string {
  const code = codeOf(error);
  return EXPLANATIONS[code ?? ''] ?? ((error as Partial<Error> | null)?.message || code || String(error));
}
