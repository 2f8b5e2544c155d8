import { Injectable } from '@nestjs/common';
import { RequestError } from '@trisage/http-client';
import { Estate } from '@trisage/local/estate';
import { SYSTEM } from '@trisage/local/identity';
import { Importer } from '@trisage/local/imports';
import { AddressGuard } from '@trisage/server/delivery';
import { openScratchFile, Platform, Refusal } from '@trisage/server/platform';
import { InputError } from '@trisage/text-streams';
import { PullError } from './connector';
import { ConnectorStore } from './connector-store';
import type { ConnectorRun, ConnectorTest } from './connector.dto';
import type { ConnectorEntity } from './entities';
import { PulledReport } from './pulled-report';
import { RunLog } from './run-log';
import { ServiceClient } from './service-client';
import { SERVICES } from './services';
import type { Connection } from './services/service';

/** An undated list that has not changed is imported again after this long, to show that its findings are still seen. */
const STILL_SEEN_MS = 7 * 86_400_000;
const TEST_TIMEOUT_MS = 20_000;
const LONGEST_ERROR = 600;
/** Masking a shorter value would garble ordinary words, and so give it away. */
const SHORTEST_MASKED = 4;

/** Fetches all that a service has, and only then imports it and moves the position. */
@Injectable()
export class Puller {
  constructor(
    private readonly platform: Platform,
    private readonly store: ConnectorStore,
    private readonly guard: AddressGuard,
    private readonly log: RunLog,
    private readonly importer: Importer,
    private readonly estate: Estate,
  ) {}

  async test(id: number): Promise<ConnectorTest> {
    const connector = await this.store.get(id);
    const limit = AbortSignal.timeout(TEST_TIMEOUT_MS);
    try {
      await SERVICES[connector.type].test(this.connect(connector, limit, false));
      return { success: true, error: null };
    } catch (error) {
      const late = `The service did not answer within ${TEST_TIMEOUT_MS / 1000} seconds.`;
      return { success: false, error: limit.aborted ? late : this.explain(connector, error) };
    }
  }

  async run(connector: ConnectorEntity, run: ConnectorRun, signal: AbortSignal): Promise<void> {
    const reports: PulledReport[] = [];
    try {
      const position = await SERVICES[connector.type].pull({
        ...this.connect(connector, signal, true),
        startedAt: new Date(run.startedAt),
        newReport: async (part) => {
          const report = new PulledReport(await openScratchFile(), part);
          reports.push(report);
          return report;
        },
      });
      for (const report of reports.filter(({ isEmpty }) => !isEmpty)) {
        signal.throwIfAborted();
        await this.importOnce(connector, run, report);
      }
      await this.log.succeed(run, connector, position);
    } catch (error) {
      await (signal.aborted ? this.log.interrupt(run) : this.log.fail(run, this.explain(connector, error)));
    } finally {
      await Promise.all(reports.map(({ file }) => file.close()));
    }
  }

  private connect(connector: ConnectorEntity, signal: AbortSignal, mayWait: boolean): Connection {
    const credentials = this.store.credentialsOf(connector);
    if (!credentials)
      throw new PullError('TRISAGE_SECRET_KEY has changed, so its credentials must be entered again.');
    const { clock, settings } = this.platform;
    const { throttleOf } = SERVICES[connector.type];
    const options = { clock, settings, addressRule: this.guard, signal, mayWait, throttleOf };
    return { connector, credentials, client: new ServiceClient(connector, options) };
  }

  /** The digest is committed with the import, so it holds even if the process ends before the position moves. */
  private async importOnce(
    connector: ConnectorEntity,
    run: ConnectorRun,
    report: PulledReport,
  ): Promise<void> {
    const { id, name, type, scope } = connector;
    if (!(await this.store.isCurrent(connector)))
      throw new PullError('The connector was changed during the pull.');
    const { format, isUndated, isSnapshot } = SERVICES[type];
    const origin = { source: ['connector', id, report.part?.id, scope].join('/'), digest: report.digest() };
    const last = await this.estate.readEdited(SYSTEM.scope).imports.latestFrom(origin.source);
    const isOutdated = isUndated && last && last.uploadedAt < this.platform.clock.timestamp(-STILL_SEEN_MS);
    if (last?.origin?.digest === origin.digest && !isOutdated) return;
    const result = await this.importer.importFile({ ...SYSTEM, name: `connector ${name}` }, report.file, {
      filename: report.part ? `${name}: ${report.part.name}` : name,
      scope: scope ?? undefined,
      format,
      complete: isSnapshot,
      origin,
      allowInventory: false,
    });
    await this.log.addImport(run.id, result);
  }

  private explain(connector: ConnectorEntity, error: unknown): string {
    let message = knownCauseOf(error);
    const level = message ? 'warn' : 'error';
    this.platform.log[level](
      { connectorId: connector.id, ...(!message && { err: error }) },
      'A connector failed',
    );
    message ??= "Trisage failed. The server's log has the cause.";
    // A service may quote what it was sent. The longest go first, because a password may hold the user's name.
    const secrets = Object.values(this.store.credentialsOf(connector) ?? {})
      .filter(({ length }) => length >= SHORTEST_MASKED)
      .sort((a, b) => b.length - a.length);
    for (const secret of secrets) message = message.replaceAll(secret, '***');
    return message.replaceAll('\0', '').slice(0, LONGEST_ERROR);
  }
}

function knownCauseOf(error: unknown): string | null {
  if (error instanceof PullError || error instanceof Refusal) return error.message;
  if (error instanceof InputError) return `The service's answer could not be read: ${error.message}.`;
  if (!(error instanceof RequestError)) return null;
  const advice =
    error.kind === 'certificate' ? ' A connector can be given a private CA or a pinned certificate.' : '';
  return `The request to the service failed: ${error.message}.${advice}`;
}
