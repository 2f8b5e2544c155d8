// Prints keys of as many accounts. It is bundled with the libraries, since the command would take a second for each.
import { ApiKeys } from '@trisage/intel/access';
import { withPlatform } from '@trisage/server/bootstrap';

const PLENTY = 2_000_000_000;

withPlatform(async ({ database, clock }) => {
  const issue = (_, n) =>
    new ApiKeys(database, clock).issue({
      email: `bench${n}@example.com`,
      tier: 'enterprise',
      perMinute: PLENTY,
      perDay: PLENTY,
    });
  console.log((await Promise.all(Array.from({ length: Number(process.argv[2]) }, issue))).join('\n'));
});
