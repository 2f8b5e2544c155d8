// Installs the packages if any is missing or of another version, so that a fresh clone needs one command.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const manifestIn = (folder) =>
  existsSync(`${folder}/package.json`) ? JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')) : {};

const { dependencies, devDependencies } = manifestIn('.');
const isInstalled = ([name, version]) => manifestIn(`node_modules/${name}`).version === version;
if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled))
  execSync('npm ci --include=dev --ignore-scripts', { stdio: ['ignore', 2, 2] });
