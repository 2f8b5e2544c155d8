// Runs Nx with its daemon, cloud and terminal UI off, the same way on every platform.
import { spawnSync } from 'node:child_process';

const env = { ...process.env, NX_DAEMON: 'false', NX_NO_CLOUD: 'true', NX_TUI: 'false' };

// Nx compares with main, so on main with everything committed it would find nothing to test.
function isSameAsMain() {
  const git = (...args) => spawnSync('git', args, { encoding: 'utf8' });
  return (
    git('status', '--porcelain').stdout === '' &&
    git('rev-list', 'main..HEAD').stdout === '' &&
    git('rev-parse', 'main', 'HEAD~1').status === 0
  );
}
if (process.argv[2] === 'affected' && isSameAsMain()) env.NX_BASE ??= 'HEAD~1';

const shell = process.platform === 'win32';
process.exitCode =
  spawnSync('npx', ['nx', ...process.argv.slice(2)], { stdio: 'inherit', env, shell }).status ?? 1;
