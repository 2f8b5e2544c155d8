import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '@trisage/local/identity';
import { AddressGuard } from '@trisage/server/delivery';
import { invalid, Platform } from '@trisage/server/platform';
import { CREDENTIAL_NAMES, type Credentials, OPTION_NAMES } from './connector';
import { ConnectorStore } from './connector-store';
import type { Connector, ConnectorChanges } from './connector.dto';
import { ConnectorEntity, type ConnectorSettings } from './entities';
import { RunLog } from './run-log';
import { nextRunOf } from './schedule';
import { SERVICES } from './services';

const DEFAULTS = {
  schedule: 'daily',
  scope: null,
  ca: null,
  pinnedCertificate: null,
  loginUrl: null,
  detectionPath: null,
  knowledgeBasePath: null,
  alerts: null,
} satisfies Partial<ConnectorSettings>;

/** Making, changing and deleting connectors. */
@Injectable()
export class Connectors {
  constructor(
    private readonly platform: Platform,
    private readonly store: ConnectorStore,
    private readonly guard: AddressGuard,
    private readonly log: RunLog,
    private readonly audit: AuditLog,
  ) {}

  async list(): Promise<Connector[]> {
    return Promise.all((await this.store.all()).map((connector) => this.viewOf(connector)));
  }

  async get(id: number): Promise<Connector> {
    return this.viewOf(await this.store.get(id));
  }

  async create(caller: Caller, given: ConnectorChanges): Promise<Connector> {
    const { clock, database } = this.platform;
    const settings = await this.settingsFrom(null, given);
    const sealed = this.store.seal(credentialsFrom(settings, null, given));
    const id = await database.transaction(async (sql) => {
      const rows = sql.repository(ConnectorEntity);
      const nextRunAt = nextRunOf(settings.schedule, clock.now());
      const fresh = { position: {}, revision: 0, failures: 0, createdAt: clock.timestamp(), nextRunAt };
      const saved = await rows.save(rows.create({ ...settings, ...fresh, sealed }));
      await this.audit.record(
        caller,
        { action: 'connector.create', subject: saved.name, after: settings },
        sql,
      );
      return saved.id;
    });
    return this.get(id);
  }

  update(caller: Caller, id: number, changes: ConnectorChanges): Promise<Connector> {
    const { clock, database } = this.platform;
    return database.withLock('connector-settings', async () => {
      const held = await this.store.get(id);
      const before = settingsOf(held);
      const settings = await this.settingsFrom(before, changes);
      const stored = this.store.credentialsOf(held);
      // Credentials never follow a connector to another host.
      const kept = originsOf(before) === originsOf(settings) ? stored : null;
      const credentials = credentialsFrom(settings, kept, changes);
      const secretsChanged = CREDENTIAL_NAMES.filter((name) => credentials[name] !== stored?.[name]);
      // Other credentials may be another account's, of which nothing has been read yet.
      const startsAgain =
        secretsChanged.length > 0 ||
        (['url', 'scope', ...OPTION_NAMES] as const).some((name) => settings[name] !== before[name]);
      await database.transaction(async (sql) => {
        await sql.repository(ConnectorEntity).update(id, {
          ...settings,
          sealed: this.store.seal(credentials),
          ...(startsAgain && { position: {}, revision: held.revision + 1 }),
          ...(settings.schedule !== before.schedule && {
            nextRunAt: nextRunOf(settings.schedule, clock.now()),
          }),
        });
        const after = { ...settings, secretsChanged };
        await this.audit.record(
          caller,
          { action: 'connector.update', subject: settings.name, before, after },
          sql,
        );
      });
      return this.get(id);
    });
  }

  async delete(caller: Caller, id: number): Promise<Connector> {
    const held = await this.store.get(id);
    const view = await this.viewOf(held);
    await this.platform.database.transaction(async (sql) => {
      await sql.repository(ConnectorEntity).delete(id);
      const change = { action: 'connector.delete', subject: held.name, before: settingsOf(held) };
      await this.audit.record(caller, change, sql);
    });
    return view;
  }

  private async settingsFrom(
    held: ConnectorSettings | null,
    given: ConnectorChanges,
  ): Promise<ConnectorSettings> {
    const type = held?.type ?? given.type;
    if (!type)
      throw invalid('type', `type is required, and must be one of ${Object.keys(SERVICES).join(', ')}.`);
    if (given.type && given.type !== type)
      throw invalid('type', 'type cannot be changed. Add another connector.');
    const { credentials, options, urlForm } = SERVICES[type];
    const own: string[] = [...credentials, ...Object.keys(options ?? {})];
    const foreign = [...CREDENTIAL_NAMES, ...OPTION_NAMES].find((name) => given[name] && !own.includes(name));
    if (foreign) throw invalid(foreign, `${foreign} is not a field of a ${type} connector.`);

    const url = given.url ? await this.baseUrl('url', given.url) : held?.url;
    if (!url) throw invalid('url', 'url is required, and must be a whole URL, starting with https://.');
    if (urlForm && !urlForm.path.test(new URL(url).pathname))
      throw invalid('url', `url must look like ${urlForm.example}.`);
    if (options?.loginUrl && !held && !given.loginUrl && this.platform.settings.offline)
      throw invalid(
        'loginUrl',
        `loginUrl is required while TRISAGE_OFFLINE is on. It is usually ${options.loginUrl}.`,
      );
    const loginUrl = given.loginUrl && (await this.baseUrl('loginUrl', given.loginUrl));
    const sent = Object.entries({ ...given, url, loginUrl }).filter(
      ([name, value]) => value !== undefined && !CREDENTIAL_NAMES.some((secret) => secret === name),
    );
    const settings: ConnectorSettings = {
      name: new URL(url).host,
      type,
      url,
      ...DEFAULTS,
      ...options,
      ...held,
      ...Object.fromEntries(sent),
    };
    if (settings.ca && settings.pinnedCertificate)
      throw invalid('pinnedCertificate', 'Give either a private CA or a pinned certificate, not both.');
    return settings;
  }

  /** It is shown and audited, so it may hold nothing that could be a secret. */
  private async baseUrl(field: string, text: string): Promise<string> {
    const { origin, pathname, search } = new URL(await this.guard.validate(field, text));
    if (search) throw invalid(field, `${field} must have no query.`);
    return origin + pathname.replace(/\/+$/, '');
  }

  private async viewOf(connector: ConnectorEntity): Promise<Connector> {
    const { sealed, position, revision, ...shown } = connector;
    const [lastRun = null] = (await this.log.page(connector.id, { limit: 1 })).runs;
    return { ...shown, hasCredentials: this.store.credentialsOf(connector) !== null, lastRun };
  }
}

function settingsOf(connector: ConnectorEntity): ConnectorSettings {
  const { id, sealed, position, revision, createdAt, nextRunAt, succeededAt, failures, ...settings } =
    connector;
  return settings;
}

function originsOf({ url, loginUrl }: ConnectorSettings): string {
  return [url, loginUrl].map((one) => one && new URL(one).origin).join();
}

function credentialsFrom(
  { type }: ConnectorSettings,
  kept: Credentials | null,
  given: Credentials,
): Credentials {
  const credentials: Credentials = {};
  for (const name of SERVICES[type].credentials) {
    credentials[name] = given[name] ?? kept?.[name];
    if (!credentials[name])
      throw invalid(
        name,
        `${name} is required for a ${type} connector, and again whenever its host changes.`,
      );
  }
  return credentials;
}
