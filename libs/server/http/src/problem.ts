import { HttpException } from '@nestjs/common';
import { messageOf, Refusal, type RefusalKind } from '@trisage/server/platform';

/** A failed request, before a server gives it the body that its contract asks for. */
export interface Problem {
  status: number;
  detail: string;
  field: string | null;
  fields?: object;
  retryAfterSeconds?: number;
}

const STATUSES: Readonly<Record<RefusalKind, number>> = {
  invalid: 400,
  unauthenticated: 401,
  upgrade: 402,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  busy: 429,
  unavailable: 503,
};

export function toProblem(error: unknown, requestId: string): Problem {
  if (error instanceof Refusal)
    return { status: STATUSES[error.kind], detail: error.message, field: error.field, ...error.more };
  const status =
    error instanceof HttpException
      ? error.getStatus()
      : (Object(error) as { statusCode?: number }).statusCode;
  if (status !== undefined && status >= 400 && status < 500) {
    // Neither contract has 414 or 415; both mean a malformed request.
    return { status: status === 414 || status === 415 ? 400 : status, detail: messageOf(error), field: null };
  }
  const outage = outageIn(error);
  if (outage) return { status: 503, detail: outage, field: null, retryAfterSeconds: 5 };
  return {
    status: 500,
    detail: `Something went wrong here. The log has it under ${requestId}.`,
    field: null,
  };
}

const DISK_FULL = /no space left on device|quota exceeded|file too large/i;
/** Node's codes for a lost connection or host, and PostgreSQL's for that, a shutdown, a start and too many clients. */
const DATABASE_AWAY =
  /^(ECONN(REFUSED|RESET)|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN|08...|57P0[123]|53300)$/;
const SAID_OF_DATABASE =
  /^(Connection terminated|Client .* is not queryable|timeout exceeded when trying to connect|The embedded database (stopped|was lost))/;

/** Faults that pass, or that the operator can mend, and that a client should try again after. */
function outageIn(error: unknown): string | null {
  const { code = '' } = Object(error) as { code?: string };
  if (code !== '' && DISK_FULL.test(messageOf(error)))
    return "The server's disk is full. Try again once there is room.";
  return DATABASE_AWAY.test(code) || SAID_OF_DATABASE.test(messageOf(error))
    ? 'The database does not answer. Try again shortly.'
    : null;
}
