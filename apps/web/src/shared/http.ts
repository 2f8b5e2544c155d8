import { inPageWords, labelOf } from './wording';

interface ErrorBody {
  error?: string;
  detail?: string;
  field?: string | null;
  upgrade_url?: string;
  code?: string;
}

/** A refusal from either server, or the failure to reach it (status 0). */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** The input to blame. */
    readonly field: string | null = null,
    /** Where to get a tier that would not refuse. */
    readonly upgradeUrl?: string,
    readonly code?: string,
  ) {
    super(message);
  }

  /** local-app explains itself in `error`; intel-api has a code there, and explains in `detail`. */
  static from(status: number, text: string): ApiError {
    let body: ErrorBody | null = null;
    try {
      body = JSON.parse(text) as ErrorBody | null;
    } catch {
      // A proxy's error page says nothing that the status does not.
    }
    return new ApiError(
      body?.detail ?? body?.error ?? `The server answered ${status}.`,
      status,
      body?.field,
      body?.upgrade_url,
      body?.code,
    );
  }

  static unreachable(): ApiError {
    return new ApiError('The server did not answer. Check that it is running, then try again.', 0);
  }
}

/** In the page's words. `subject` replaces the name of the input that a refusal begins with. */
export function messageOf(error: unknown, subject?: string): string {
  const message = error instanceof Error ? error.message : String(error);
  const field = error instanceof ApiError ? error.field : null;
  return inPageWords(
    field && message.startsWith(`${field} `)
      ? (subject ?? labelOf(field)) + message.slice(field.length)
      : message,
  );
}

export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.status === 409;
}

/** Whether a change may have been made although it failed. The browser's error for a cut-off body is a TypeError. */
export function isOutcomeUnknown(error: unknown): boolean {
  return error instanceof ApiError ? error.status === 0 || error.status >= 500 : error instanceof TypeError;
}

/** `fetch`, throwing an ApiError for anything but success. */
export async function fetchOrThrow(request: Request): Promise<Response> {
  const response = await fetch(request).catch((error: unknown) => {
    throw request.signal.aborted ? error : ApiError.unreachable();
  });
  if (!response.ok) throw ApiError.from(response.status, await response.text());
  return response;
}

/** The browser's own words for this are "network error" or "Failed to fetch". */
function brokeOff(): never {
  throw new ApiError('The answer broke off. Check that the server is running, then try again.', 0);
}

export function saveFile(content: Blob, name: string): void {
  const url = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Saves an answer under the name that the server gave it. */
export async function saveResponse(response: Response, fallbackName = 'download'): Promise<void> {
  const given = /filename="?([^";]+)/.exec(response.headers.get('content-disposition') ?? '')?.[1];
  saveFile(await response.blob().catch(brokeOff), given ?? fallbackName);
}

/** Calls `onText` with all of the text so far, whenever more arrives. */
export async function readStream(response: Response, onText: (text: string) => void): Promise<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  for (;;) {
    const part = await reader?.read().catch(brokeOff);
    if (!part || part.done) return text;
    onText((text += part.value));
  }
}
