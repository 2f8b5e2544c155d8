import { randomBytes } from 'node:crypto';
import { hashPassword, type InputType } from '@trisage/server/http';
import { invalid, Leases, type Platform } from '@trisage/server/platform';
import { recordInAudit } from '../audit/audit-log';
import type { InstallEntity } from '../entities';
import { readInstall, updateInstall } from '../install';
import { type Caller, COMMAND_LINE } from './caller';
import { isLoopback } from './local-mode';
import { LEASE_MS, TOKEN_PREFIX, waitForCachedTokens } from './named-tokens';

export const MODES = ['local', 'production'] as const;
export type Mode = (typeof MODES)[number];

type State = Pick<InstallEntity, 'mode' | 'tokenHash'>;

/** Only what every client can put in a header. */
export const accessToken: InputType<string> = {
  schema: { type: 'string', minLength: 16, maxLength: 512 },
  expected: `16 to 512 ASCII characters without spaces, not starting with ${TOKEN_PREFIX}`,
  read: (value) =>
    typeof value === 'string' && /^[!-~]{16,512}$/.test(value) && !value.startsWith(TOKEN_PREFIX)
      ? value
      : undefined,
};

/** Whether local-app asks for a token, and where it therefore may listen. */
export class Deployment {
  private readonly states = new Leases<null, State>(LEASE_MS);
  private lastMode: Mode = 'local';
  /** Chosen at the start, and kept until the next. */
  host = '127.0.0.1';

  private constructor(
    private readonly platform: Platform,
    /** TRISAGE_ACCESS_TOKEN's, which overrides what is stored. */
    private readonly fixed: State | null,
  ) {}

  static async open(platform: Platform): Promise<Deployment> {
    const { accessToken: token, host } = platform.settings;
    if (token && !accessToken.read(token))
      throw invalid('TRISAGE_ACCESS_TOKEN', `TRISAGE_ACCESS_TOKEN must be ${accessToken.expected}.`);
    const deployment = new Deployment(
      platform,
      token ? { mode: 'production', tokenHash: await hashPassword(token) } : null,
    );
    if ((await deployment.state()).mode === 'production' || isLoopback(host)) deployment.host = host;
    return deployment;
  }

  get isSetByEnvironment(): boolean {
    return this.fixed !== null;
  }

  async state(): Promise<State> {
    const state = this.fixed ?? (await this.states.get(null, () => readInstall(this.platform.database)));
    this.lastMode = state.mode;
    return state;
  }

  /** For the routes that must answer while the database does not. */
  lastKnownMode(): Mode {
    return this.lastMode;
  }

  /** Without a token, production mode goes on with the one that is stored. Local mode forgets it. */
  async change(caller: Caller, mode: Mode, token?: string): Promise<void> {
    if (this.fixed)
      throw invalid(
        'mode',
        'TRISAGE_ACCESS_TOKEN sets the mode and the token. Change or unset it, and restart.',
      );
    const { database, clock } = this.platform;
    const newHash = token && (await hashPassword(token));
    await database.transaction(async (sql) => {
      const before = await readInstall(sql, { forUpdate: true });
      const tokenHash = newHash ?? (mode === 'production' ? before.tokenHash : null);
      if (mode === 'production' && !tokenHash)
        throw invalid('accessToken', `Production mode needs an accessToken of ${accessToken.expected}.`);
      await updateInstall(sql, { mode, tokenHash });
      const after = { mode, tokenChanged: tokenHash !== before.tokenHash };
      await recordInAudit(sql, caller, clock.now(), [
        { action: 'deployment.update', subject: 'deployment', before: { mode: before.mode }, after },
      ]);
    });
    await waitForCachedTokens();
    await this.state();
  }
}

/** For whoever has the database but has lost the token. */
export async function resetAccessToken(platform: Platform): Promise<string> {
  const token = randomBytes(24).toString('hex');
  const deployment = await Deployment.open(platform);
  await deployment.change(COMMAND_LINE, 'production', token);
  return token;
}
