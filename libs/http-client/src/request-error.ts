export type RequestErrorKind =
  'address_refused' | 'unresolved' | 'certificate' | 'proxy' | 'timeout' | 'connection';

/** A request that got no answer. The message is a clause that quotes no URL, since a URL can hold a secret. */
export class RequestError extends Error {
  override readonly name = 'RequestError';

  constructor(
    readonly kind: RequestErrorKind,
    message: string,
    /** The same request may well succeed a moment later. */
    readonly isTransient = false,
  ) {
    super(message);
  }
}

export const UNTRUSTED =
  "the server's certificate is not trusted. If a private CA or a proxy issued it, set NODE_EXTRA_CA_CERTS to that CA's PEM file";

/** The server may have acted on the request. */
export const CONNECTION_CUT = 'the connection was cut';

const CUT_CODES = ['ECONNRESET', 'ECONNABORTED', 'EPIPE', 'UND_ERR_SOCKET', 'UND_ERR_PRX_CONN'];
const SHORT_BODY_CODE = 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH';
const CONNECT_TIMEOUT_CODES = ['ETIMEDOUT', 'UND_ERR_CONNECT_TIMEOUT'];
const SILENCE_CODES = ['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT'];
const UNREACHABLE: Readonly<Record<string, string>> = {
  EAI_AGAIN: 'the host name could not be looked up',
  ENOTFOUND: 'the host name is unknown',
  ECONNREFUSED: 'the connection was refused',
  EHOSTUNREACH: 'there is no route to the host',
  ENETUNREACH: 'there is no route to the host',
};

/** What is wrong with a server's certificate, and the cure. Null for any other error of a TLS client. */
export function certificateProblem(error: unknown): string | null {
  // By the message, since some clients replace the code.
  const { message = '' } = Object(error) as Partial<Error>;
  if (/does not match certificate's altnames/.test(message))
    return "the server's certificate is for another host name";
  if (/certificate (has expired|is not yet valid)/.test(message))
    return "the server's certificate has expired, or this machine's clock is wrong";
  if (!/self.signed certificate|unable to (verify|get).* certificate|certificate signature/.test(message))
    return null;
  return UNTRUSTED;
}

export function toRequestError(error: unknown, proxy: URL | null, idleTimeoutMs: number): RequestError {
  if (error instanceof RequestError) return error;
  const { code = '', message = '', cause } = Object(error) as NodeJS.ErrnoException;
  const certificate = certificateProblem(error) ?? certificateProblem(cause);
  if (certificate) return new RequestError('certificate', certificate);

  // undici has the proxy's status nowhere but in the message.
  const status = Number(/^Proxy .*\((\d{3})\)/.exec(message)?.[1]);
  if (proxy && status) {
    const hint = [401, 407].includes(status) ? '. Put its user name and password in its URL' : '';
    return new RequestError('proxy', `the proxy at ${proxy.host} answered ${status}${hint}`, status >= 500);
  }
  if (SILENCE_CODES.includes(code))
    return new RequestError('timeout', `the server sent nothing for ${idleTimeoutMs / 1000} s`, true);
  if (CUT_CODES.includes(code) || code === SHORT_BODY_CODE || message.includes('Invalid EOF state'))
    return new RequestError('connection', CONNECTION_CUT, true);
  if (!code) return new RequestError('connection', 'the answer could not be read');

  const timedOut = CONNECT_TIMEOUT_CODES.includes(code);
  const reason = timedOut ? 'the connection timed out' : UNREACHABLE[code];
  if (!reason) return new RequestError('connection', `the connection failed with ${code}`);
  return proxy
    ? new RequestError('proxy', `the proxy at ${proxy.host} could not be reached: ${reason}`, timedOut)
    : new RequestError('connection', reason, timedOut);
}
