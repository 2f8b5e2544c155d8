// Runs Nx with its daemon, cloud and terminal UI off, the same way on every platform.
import { spawnSync } from 'node:child_process';

const env = { ...process.env, NX_DAEMON: 'false', NX_NO_CLOUD: 'true', NX_TUI: 'false' };
const shell = process.platform === 'win32';
process.exitCode =
  spawnSync('npx', ['nx', ...process.argv.slice(2)], { stdio: 'inherit', env, shell }).status ?? 1;
