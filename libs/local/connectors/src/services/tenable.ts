import {
  asArray,
  asObject,
  asText,
  asTexts,
  at,
  decodeText,
  type JsonPath,
  readJson,
} from '@trisage/text-streams';
import { PullError, unexpectedAnswer } from '../connector';
import type { PulledReport } from '../pulled-report';
import { type Pull, type Service, windowOf } from './service';
import { awaitExport, withApiKeys } from './tenable-api';

const ASSETS_PER_CHUNK = 500;
/** Tenable filters by when a flaw was seen, and stores a long scan's results hours after that. */
const OVERLAP_HOURS = 24;
const ALREADY_RUNNING = 409;

export const tenable: Service = {
  format: 'nessus',
  credentials: ['accessKey', 'secretKey'],

  async test(connection) {
    const { client } = connection;
    const answer = await client.json(client.url('/vulns/export/status'), withApiKeys(connection));
    if (at(answer, 'exports') === undefined) throw unexpectedAnswer("Tenable's list of exports");
  },

  async pull(pull) {
    const { since, next } = windowOf(pull, OVERLAP_HOURS);
    const path = `/vulns/export/${encodeURIComponent(await startExport(pull, since))}`;
    const ended = await awaitExport(pull, `${path}/status`, (answer) =>
      ['QUEUED', 'PROCESSING'].includes(asText(at(answer, 'status')) ?? ''),
    );
    const status = asText(at(ended, 'status'));
    if (!status) throw unexpectedAnswer("an export's status");
    if (status !== 'FINISHED') throw new PullError(`Tenable's export ended as ${status}.`);
    const lost = [...asArray(at(ended, 'chunks_failed')), ...asArray(at(ended, 'chunks_cancelled'))];
    if (lost.length > 0) throw new PullError(`Tenable could not export ${lost.length} of its chunks.`);

    const report = await pull.newReport();
    for (const id of asTexts(at(ended, 'chunks_available')).sort((a, b) => Number(a) - Number(b)))
      await copyChunk(pull, `${path}/chunks/${encodeURIComponent(id)}`, report);
    return next;
  },
};

async function startExport(pull: Pull, since: Date): Promise<string> {
  const filters = { since: Math.floor(since.getTime() / 1000), state: ['OPEN', 'REOPENED', 'FIXED'] };
  const answer = await pull.client.json(pull.client.url('/vulns/export'), {
    ...withApiKeys(pull, { num_assets: ASSETS_PER_CHUNK, filters }),
    allow: ALREADY_RUNNING,
  });
  const id = asText(at(answer, 'export_uuid') ?? at(answer, 'active_job_id'));
  if (!id) throw unexpectedAnswer("an export's id");
  return id;
}

async function copyChunk(pull: Pull, path: string, report: PulledReport): Promise<void> {
  const response = await pull.client.send(pull.client.url(path), withApiKeys(pull));
  const open = (place: JsonPath, kind: string): boolean => place.length === 0 && kind === 'array';
  for await (const items of readJson(decodeText(response.body(), {}), { open })) {
    const lines = items.map(({ value }) => {
      const { asset, plugin, ...others } = asObject(value) ?? {};
      if (!asset || !plugin) throw unexpectedAnswer("a chunk of Tenable's export");
      // These two tell the format, so no long output may come before them.
      return `${JSON.stringify({ asset, plugin, ...others })}\n`;
    });
    await report.write(lines.join(''));
  }
}
