import { X509Certificate } from 'node:crypto';
import type { ConnectionOptions } from 'node:tls';
import { RequestError, UNTRUSTED } from './request-error';

/** What one caller trusts, as PEM, in place of Node's own list of authorities. */
export interface Trust {
  ca?: string;
  /** The server's own certificate. No other is accepted, and the names in it are not checked. */
  pinnedCertificate?: string;
}

const NOT_PINNED = "the server's certificate is not the pinned one";

export function tlsOptionsOf({ ca, pinnedCertificate }: Trust): ConnectionOptions {
  if (pinnedCertificate === undefined) return { ca };
  const pinned = parsed(pinnedCertificate);
  return {
    ca: pinnedCertificate,
    allowPartialTrustChain: true,
    // Without this, a certificate that the pinned one has signed would pass too.
    checkServerIdentity: (_host, { raw }) =>
      raw.equals(pinned.raw) ? undefined : new RequestError('certificate', NOT_PINNED),
  };
}

/** NODE_EXTRA_CA_CERTS is no cure for a caller that brings its own trust. */
export function withOwnAdvice(error: RequestError, { ca, pinnedCertificate }: Trust): RequestError {
  if (error.message !== UNTRUSTED) return error;
  if (pinnedCertificate !== undefined) return new RequestError('certificate', NOT_PINNED);
  return ca ? new RequestError('certificate', "the server's certificate is not from the given CA") : error;
}

function parsed(pem: string): X509Certificate {
  try {
    return new X509Certificate(pem);
  } catch {
    throw new RequestError('certificate', 'the pinned certificate is not in PEM form');
  }
}
