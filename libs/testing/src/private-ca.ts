import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface PrivateCa {
  /** The CA's certificate, as PEM. */
  ca: string;
  /** The key and certificate of a server at 127.0.0.1, or at any name under `example.test`. */
  server: { key: string; cert: string };
}

let made: PrivateCa | undefined;

/** A certificate authority that nothing trusts. It is made once in each process. */
export function privateCa(): PrivateCa {
  if (made) return made;
  const cwd = mkdtempSync(join(tmpdir(), 'trisage-ca-'));
  const issue = (name: string, ...more: string[]): void => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=${name}`;
    const files = ['-keyout', `${name}.key`, '-out', `${name}.pem`];
    execFileSync('openssl', [...request.split(' '), ...files, ...more], { cwd, stdio: 'pipe' });
  };
  const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
  try {
    issue('ca');
    const names = 'subjectAltName=DNS:*.example.test,IP:127.0.0.1';
    issue('server', '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', names);
    return (made = { ca: read('ca.pem'), server: { key: read('server.key'), cert: read('server.pem') } });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
