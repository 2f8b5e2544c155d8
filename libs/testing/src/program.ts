import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ApiClient } from './api-client';
import { WORKSPACE_ROOT } from './workspace';

export interface Finished {
  /** Null when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  finished: Promise<Finished>;
  stop(signal?: NodeJS.Signals): Promise<Finished>;
}

export interface Servers extends Running {
  local: ApiClient;
  intel: ApiClient;
}

type Env = Record<string, string>;

/** A bundle in dist/, run with the given settings and none of the developer's own. */
export class Program {
  constructor(private readonly file: string) {}

  readonly spawn = (args: readonly string[], env: Env): Running => {
    const inherited = Object.entries(process.env).filter(
      ([name]) =>
        !/^(TRISAGE_|DATABASE_URL|REDIS_URL|NVD_|VULNCHECK_|FORCE_COLOR|(https?|no)_proxy$)/i.test(name),
    );
    const child = spawn(process.execPath, [join(WORKSPACE_ROOT, 'dist', this.file), ...args], {
      env: { ...Object.fromEntries(inherited), TRISAGE_OFFLINE: '1', ...env },
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
    // It may exit without reading its input.
    child.stdin.on('error', () => undefined);
    const finished = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
    return { child, output, finished, stop: (signal = 'SIGTERM') => (child.kill(signal), finished) };
  };

  readonly run = (args: readonly string[], env: Env, input: string | Buffer = ''): Promise<Finished> => {
    const { child, finished } = this.spawn(args, env);
    child.stdin.end(input);
    return finished;
  };

  /** Waits until the servers listen. The client of one that was not asked for reaches nothing. */
  readonly serve = async (
    env: Env,
    args: readonly string[] = ['serve'],
    wanted = args[1] ? [args[1]] : ['local-app', 'intel-api'],
  ): Promise<Servers> => {
    const running = this.spawn(args, env);
    const urlOf = (name: string): string | undefined =>
      new RegExp(`${name} is listening on (\\S+) `).exec(running.output.stdout)?.[1];
    await new Promise<void>((resolve, reject) => {
      running.child.stdout.on('data', () => wanted.every(urlOf) && resolve());
      void running.finished.then(({ stderr }) => reject(new Error(`The server did not start: ${stderr}`)));
    });
    return {
      ...running,
      local: new ApiClient(urlOf('local-app') ?? ''),
      intel: new ApiClient(urlOf('intel-api') ?? ''),
    };
  };
}

/** Only for the tests of projects that depend on `cli`, or Nx would not rerun them when it changes. */
export const { spawn: spawnTrisage, run: runTrisage, serve: serveTrisage } = new Program('trisage.js');
