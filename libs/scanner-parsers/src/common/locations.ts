const PYTHON_ECOSYSTEM = /^(?:pypi|python|python-pkg|pip|pipenv|poetry|uv|pylock)$/i;

/** `443/tcp`. Port 0 stands for the host as a whole. */
export function portLocation(port: number | null, protocol: string | null): string {
  if (!port) return '';
  return `${port}/${/\w+/.exec(protocol?.normalize('NFKC').toLowerCase() ?? '')?.[0] ?? 'tcp'}`;
}

/** Scanners spell one package differently: in letter case, and for Python in `-`, `_` and `.` too. */
export function packageLocation(name: string, ecosystem: string | null): string {
  const lowerCase = name.toLowerCase();
  return PYTHON_ECOSYSTEM.test(ecosystem ?? '') ? lowerCase.replace(/[-_.]+/g, '-') : lowerCase;
}

/** One spelling for a path, whichever system the scanner ran on. */
export function fileLocation(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(?:\.?\/)+/, '');
}

export function parseWebUrl(text: string | null): URL | null {
  return text !== null && /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : null;
}
