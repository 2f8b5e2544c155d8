import { readValidatedChains } from '@trisage/chain-facts';
import { catalogServices } from '@trisage/server/catalog';
import type { Command } from 'commander';
import { createReadStream } from 'node:fs';
import { describeFileError } from '../file-errors';
import { count, oneLine, print } from '../output/terminal';
import { withPlatform } from '@trisage/server/bootstrap';

export function addChains(program: Command): void {
  const chains = program.command('chains').description('manage the chains that you have run in a lab');
  chains
    .command('import')
    .description('store chains, each with its evidence')
    .argument('<file>', 'JSON')
    .action(importChains);
  chains.command('remove').description('remove a chain').argument('<id>').action(removeChain);
}

async function importChains(path: string): Promise<void> {
  const chains = await readValidatedChains(createReadStream(path)).catch((error: unknown) => {
    throw new Error(`${path}: ${describeFileError(error)}`);
  });
  await withPlatform((platform) => catalogServices(platform).chains.saveValidated(chains));
  const lines = chains.map(({ id, steps }) => `${oneLine(id)}: ${steps.join(' → ')}\n`);
  await print(`${lines.join('')}${count(chains.length, 'validated chain')} stored.\n`);
}

async function removeChain(id: string): Promise<void> {
  const wasThere = await withPlatform((platform) => catalogServices(platform).chains.removeValidated(id));
  if (!wasThere) throw new Error(`There is no validated chain ${id}.`);
}
