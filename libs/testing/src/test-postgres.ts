import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { WORKSPACE_ROOT } from './workspace';

const script = (commands: string): string[] => ['-c', `set -e; source .ci/postgres.sh; ${commands}`];

/** Whether a PostgreSQL can be started here. CI demands it, so that its tests cannot be skipped unnoticed. */
export function hasPostgres(): boolean {
  const found = spawnSync('bash', script('test -n "$(postgres_bin)"'), { cwd: WORKSPACE_ROOT }).status === 0;
  if (!found && process.env['TRISAGE_TEST_REQUIRE_POSTGRES'])
    throw new Error('PostgreSQL is required, but is not installed.');
  return found;
}

/** A real PostgreSQL of a test's own, which it may crash. */
export class TestPostgres {
  private constructor(
    readonly url: string,
    private readonly folder: string,
  ) {}

  static async start(): Promise<TestPostgres> {
    const [url = '', folder = ''] = (
      await shell('start_postgres; echo $TRISAGE_TEST_DATABASE_URL $POSTGRES_DIR')
    ).split(/\s/);
    return new TestPostgres(url, folder);
  }

  /** Ends it with no checkpoint and no goodbye, and starts it again. */
  async crash(): Promise<void> {
    await shell('restart_postgres', this.folder);
  }

  async stop(): Promise<void> {
    await shell('stop_postgres', this.folder);
  }
}

async function shell(commands: string, folder = ''): Promise<string> {
  const env = { ...process.env, POSTGRES_DIR: folder };
  return (await promisify(execFile)('bash', script(commands), { cwd: WORKSPACE_ROOT, env })).stdout;
}
