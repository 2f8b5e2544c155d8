import type { FormatId } from '@trisage/scanner-parsers';
import type { CredentialName, Credentials, OptionName, Position } from '../connector';
import type { ConnectorEntity } from '../entities';
import type { PulledReport } from '../pulled-report';
import type { ServiceClient, Throttle } from '../service-client';

/** Before any scan that a service still holds. */
const BEGINNING = '2000-01-01T00:00:00Z';

export interface Connection {
  connector: ConnectorEntity;
  credentials: Credentials;
  client: ServiceClient;
}

export interface Pull extends Connection {
  startedAt: Date;
  /** One that stays empty is not imported. */
  newReport(part?: PulledReport['part']): Promise<PulledReport>;
}

/** How one service is asked. It only fetches: its format's parser says what the data means. */
export interface Service {
  format: FormatId;
  credentials: readonly CredentialName[];
  /** Its own settings, with their defaults. */
  options?: Partial<Pick<ConnectorEntity, OptionName>>;
  urlForm?: { path: RegExp; example: string };
  /** Its data says how things stand now, with no time of a scan. */
  isUndated?: boolean;
  /** It lists only what is open, and a pull fetches all of that, so what a pull lacks is fixed. */
  isSnapshot?: boolean;
  /** By default, 429 with Retry-After. */
  throttleOf?: Throttle;
  /** Makes the smallest requests that show whether a pull would be allowed. */
  test(connection: Connection): Promise<void>;
  /** Writes what is new, and returns the next position. It must throw if any part is missing. */
  pull(pull: Pull): Promise<Position>;
}

/** For a pull of changes: the time to ask from, and the position that follows, which overlaps this pull. */
export function windowOf(
  { connector, startedAt }: Pull,
  overlapHours: number,
): { since: Date; next: Position } {
  return {
    since: new Date(connector.position['since'] ?? BEGINNING),
    next: { since: new Date(startedAt.getTime() - overlapHours * 3_600_000).toISOString() },
  };
}
