import { asObjects, asText, at, decodeText, readXml, type XmlChoice } from '@trisage/text-streams';
import { PullError, unexpectedAnswer } from '../connector';
import type { PulledReport } from '../pulled-report';
import type { Connection, Pull, Service } from './service';
import { awaitExport, withApiKeys } from './tenable-api';

interface Scan {
  id: string;
  name: string;
  modified: string;
}

/** The position holds the time at which each imported scan was last modified. */
export const nessus: Service = {
  format: 'nessus',
  credentials: ['accessKey', 'secretKey'],

  async test(connection) {
    await completedScans(connection);
  },

  async pull(pull) {
    const { position } = pull.connector;
    const scans = await completedScans(pull);
    for (const scan of scans.filter(({ id, modified }) => position[id] !== modified)) {
      await download(pull, scan, await pull.newReport(scan));
      // The export of a scan that was launched again meanwhile holds only what that has found so far.
      const isSame = (await completedScans(pull)).some(
        ({ id, modified }) => id === scan.id && modified === scan.modified,
      );
      if (!isSame) throw new PullError(`The scan "${scan.name}" changed while it was being exported.`);
    }
    return { ...position, ...Object.fromEntries(scans.map(({ id, modified }) => [id, modified])) };
  },
};

/** Oldest first, and without those in the trash. */
async function completedScans(connection: Connection): Promise<Scan[]> {
  const answer = await connection.client.json(connection.client.url('/scans'), withApiKeys(connection));
  // Null when there are none.
  if (at(answer, 'scans') === undefined) throw unexpectedAnswer("Nessus's list of scans");
  const trash = asObjects(at(answer, 'folders')).find((folder) => folder['type'] === 'trash');
  return asObjects(at(answer, 'scans'))
    .filter((scan) => scan['status'] === 'completed' && !(trash && scan['folder_id'] === trash['id']))
    .map((scan) => {
      const [id, modified] = [asText(scan['id']), asText(scan['last_modification_date'])];
      if (!id || !modified) throw unexpectedAnswer("Nessus's list of scans");
      return { id, modified, name: asText(scan['name'])?.slice(0, 100) ?? id };
    })
    .sort((a, b) => Number(a.modified) - Number(b.modified));
}

async function download(pull: Pull, { id, name }: Scan, report: PulledReport): Promise<void> {
  const { client } = pull;
  const exportUrl = client.url(`/scans/${encodeURIComponent(id)}/export`);
  const token = asText(at(await client.json(exportUrl, withApiKeys(pull, { format: 'nessus' })), 'token'));
  if (!token) throw unexpectedAnswer("an export's token");
  const path = `/tokens/${encodeURIComponent(token)}`;
  const ended = await awaitExport(pull, `${path}/status`, (answer) =>
    /^(?!ready$|error$)/.test(asText(at(answer, 'status')) ?? 'error'),
  );
  if (at(ended, 'status') !== 'ready') throw new PullError(`Nessus could not export the scan "${name}".`);

  const response = await client.send(client.url(`${path}/download`), withApiKeys(pull));
  async function* saved(): AsyncIterable<Buffer> {
    for await (const chunk of response.body()) {
      await report.write(chunk);
      yield chunk;
    }
  }
  // Read to its end now, so that a broken file fails the pull before another scan is imported.
  const choose = (_name: string, parents: readonly string[]): XmlChoice =>
    parents.length > 0 ? 'skip' : 'walk';
  let root = '';
  for await (const [event] of readXml(decodeText(saved(), {}), { choose }))
    root ||= event?.element.name ?? '';
  if (!root.startsWith('NessusClientData')) throw unexpectedAnswer('a Nessus file');
}
