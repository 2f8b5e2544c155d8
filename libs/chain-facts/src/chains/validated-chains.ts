import { parseCveId } from '@trisage/cve-model';
import { asArray, asObject, asText, InputError, quoted } from '@trisage/text-streams';
import type { Chain } from '../types';
import { readJsonDocuments } from './json-documents';
import { evidenceOf } from './lab-evidence';

const MAX_ID_LENGTH = 200;

/** Reads the chains that an operator ran in a lab. One faulty chain refuses the whole file. */
export async function readValidatedChains(bytes: AsyncIterable<Uint8Array>): Promise<Chain[]> {
  const chains = new Map<string, Chain>();
  for (const value of (await readJsonDocuments(bytes)).flatMap(chainsIn)) {
    const id = asText(asObject(value)?.['id']);
    const place = `chain ${chains.size + 1}${id ? ` (${quoted(id)})` : ''}`;
    const chain = toChain(value, place);
    if (chains.has(chain.id)) throw new InputError(`the id ${quoted(chain.id)} is used twice`, place);
    chains.set(chain.id, chain);
  }
  if (chains.size === 0) throw new InputError('the file holds no chain');
  return [...chains.values()];
}

function chainsIn(document: unknown): unknown[] {
  const fields = asObject(document);
  return asArray(fields && 'chains' in fields ? fields['chains'] : document);
}

function toChain(value: unknown, place: string): Chain {
  const refuse = (reason: string): never => {
    throw new InputError(reason, place);
  };
  const fields = asObject(value) ?? refuse('it is not an object with "steps" and "evidence"');
  const optional = (name: string): string | null =>
    fields[name] === undefined || fields[name] === null || typeof fields[name] === 'string'
      ? asText(fields[name])
      : (asText(fields[name]) ?? refuse(`"${name}" must be a text`));

  const kind = optional('kind');
  if (kind && kind.toLowerCase() !== 'validated') {
    refuse(`"kind" is ${quoted(kind)}, but only validated chains can be imported`);
  }
  const steps = asArray(fields['steps']).map(
    (step, index) =>
      parseCveId(asText(asObject(step)?.['cve_id'] ?? step) ?? '') ??
      refuse(`step ${index + 1} is not a CVE id: ${quoted(step)}`),
  );
  if (new Set(steps).size < 2) refuse('"steps" must list two or more different CVE ids');
  const evidence = evidenceOf(fields['evidence']);
  if (evidence.length === 0) refuse('"evidence" is missing: say how the chain was validated, or link to it');

  const platform = optional('platform');
  const id = optional('id') ?? defaultId(steps, platform);
  if (id.length > MAX_ID_LENGTH) refuse(`give it an "id" of at most ${MAX_ID_LENGTH} characters`);
  return { id, kind: 'validated', platform, steps, evidence };
}

/** The same steps on another platform are another experiment. */
function defaultId(steps: readonly string[], platform: string | null): string {
  return ['validated', ...steps, ...(platform?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])].join('-');
}
