import { inBatches } from '@trisage/collections';
import { decodeText, readXml, type XmlChoice, type XmlElement } from '@trisage/text-streams';
import { PullError, unexpectedAnswer } from '../connector';
import { USUAL_WAIT_SECONDS, usualThrottle } from '../service-client';
import { type Connection, type Service, windowOf } from './service';

const STATES = 'New,Active,Re-Opened,Fixed';
const HOSTS_PER_PAGE = 1_000;
const QIDS_PER_CALL = 400;
/** For the difference between Qualys's clock and ours. */
const OVERLAP_HOURS = 1;
const THROTTLED = 409;
/** "DNS Host Name", which every subscription has. */
const SAMPLE_QID = '6';

/** As Qualys would echo the request. It leaves out the time, so that equal answers make equal files. */
const HEAD = `<HOST_LIST_VM_DETECTION_OUTPUT><REQUEST><PARAM_LIST>
<PARAM><KEY>status</KEY><VALUE>${STATES}</VALUE></PARAM><PARAM><KEY>vm_processed_after</KEY></PARAM>
</PARAM_LIST></REQUEST><RESPONSE><HOST_LIST>\n`;

const ROOTS = { HOST: 'HOST_LIST_VM_DETECTION_OUTPUT', VULN: 'KNOWLEDGE_BASE_VULN_LIST_OUTPUT' };
const ERROR_ROOTS = ['SIMPLE_RETURN', 'GENERIC_RETURN'];

/** Joins the pages of detections into one list, with the KnowledgeBase's entries as its glossary. */
export const qualys: Service = {
  format: 'qualys',
  credentials: ['username', 'password'],
  options: {
    detectionPath: '/api/2.0/fo/asset/host/vm/detection/',
    knowledgeBasePath: '/api/2.0/fo/knowledge_base/vuln/',
  },

  throttleOf: (refused, now) =>
    refused.status === THROTTLED
      ? Number(refused.headers['x-ratelimit-towait-sec']) || USUAL_WAIT_SECONDS
      : usualThrottle(refused, now),

  async test(connection) {
    const ignore = (): Promise<void> => Promise.resolve();
    await readPage(connection, detectionsUrl(connection, { truncation_limit: '1' }), 'HOST', ignore);
    await readPage(connection, definitionsUrl(connection, [SAMPLE_QID]), 'VULN', ignore);
  },

  async pull(pull) {
    const { since, next } = windowOf(pull, OVERLAP_HOURS);
    const report = await pull.newReport();
    const qids = new Set<string>();
    const url = detectionsUrl(pull, {
      truncation_limit: String(HOSTS_PER_PAGE),
      vm_processed_after: since.toISOString().replace(/\.\d+/, ''),
    });
    await readList(pull, url, 'HOST', (host) => {
      for (const detection of host.child('DETECTION_LIST')?.children ?? []) {
        const qid = detection.textOf('QID');
        if (qid && detection.textOf('STATUS') !== 'Fixed') qids.add(qid);
      }
      return report.write(`${report.isEmpty ? HEAD : ''}${xmlOf(host)}\n`);
    });
    if (report.isEmpty) return next;

    await report.write('</HOST_LIST><GLOSSARY><VULN_DETAILS_LIST>\n');
    for (const some of inBatches([...qids].sort(), QIDS_PER_CALL))
      await readList(pull, definitionsUrl(pull, some), 'VULN', (one) =>
        report.write(`${xmlOf(one, 'VULN_DETAILS')}\n`),
      );
    await report.write('</VULN_DETAILS_LIST></GLOSSARY></RESPONSE></HOST_LIST_VM_DETECTION_OUTPUT>\n');
    return next;
  },
};

function detectionsUrl({ client, connector }: Connection, query: Record<string, string>): URL {
  return client.url(connector.detectionPath ?? '', {
    action: 'list',
    status: STATES,
    show_igs: '0',
    ...query,
  });
}

function definitionsUrl({ client, connector }: Connection, qids: string[]): URL {
  return client.url(connector.knowledgeBasePath ?? '', { action: 'list', details: 'All', ids: qids.join() });
}

type Take = (item: XmlElement) => Promise<void>;

async function readList(
  connection: Connection,
  first: URL,
  item: keyof typeof ROOTS,
  take: Take,
): Promise<void> {
  for (let url: URL | null = first; url;)
    url = connection.client.nextPage(await readPage(connection, url, item, take), url);
}

/** Returns the link to the next page. */
async function readPage(
  { client, credentials: { username, password } }: Connection,
  url: URL,
  item: keyof typeof ROOTS,
  take: Take,
): Promise<string | null> {
  const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  const response = await client.send(url, { headers: { authorization, 'x-requested-with': 'Trisage' } });
  const choose = (name: string, [root]: readonly string[]): XmlChoice => {
    if (!root && ![ROOTS[item], ...ERROR_ROOTS].includes(name))
      throw unexpectedAnswer("a list from Qualys's API");
    if (!root) return ERROR_ROOTS.includes(name) ? 'keep' : 'walk';
    if (['RESPONSE', `${item}_LIST`].includes(name)) return 'walk';
    return [item, 'WARNING', 'ERROR', 'CODE'].includes(name) ? 'keep' : 'skip';
  };
  let link: string | null = null;
  for await (const events of readXml(decodeText(response.body(), {}), { choose })) {
    for (const { element } of events.filter(({ type }) => type === 'element')) {
      if (element.name === item) await take(element);
      else if (element.name === 'WARNING' && element.textOf('URL')) link = element.textOf('URL');
      else throw new PullError(`Qualys answered with an error: ${wordsOf(element)}`);
    }
  }
  return link;
}

function wordsOf(element: XmlElement): string {
  return [element.text(), ...element.children.filter(({ name }) => name !== 'DATETIME').map(wordsOf)]
    .filter(Boolean)
    .join(' ');
}

function xmlOf(element: XmlElement, name = element.name): string {
  const escaped = (text: string): string =>
    text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const attributes = Object.entries(element.rawAttributes).map(
    ([key, value]) => ` ${key}="${escaped(value)}"`,
  );
  const children = element.children.map((child) => xmlOf(child));
  return `<${name}${attributes.join('')}>${escaped(element.rawText.trim())}${children.join('')}</${name}>`;
}
