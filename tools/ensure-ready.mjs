import { execSync } from 'node:child_process';

execSync('npm run -s pretest', { stdio: 'inherit' });
