import { asInstant, asNumber, asText, at, type JsonObject } from '@trisage/text-streams';
import { hostAsset } from '../../common/assets';
import { jsonListParser, type ListDocument, type ListItem, type ListReader } from '../../common/json-lists';
import { jsonOutline } from '../../common/json-outline';
import { packageFinding } from '../../common/package-finding';
import type { ReportBuilder } from '../../common/report-builder';
import {
  type StatedAdvisory,
  statedAdvisory,
  type StatedPackage,
  statedPackage,
} from '../../common/stated-advisory';
import { label } from '../../common/texts';
import type { ScannerFormat } from '../../types';

/** The server's API up to 4.7, and a search of the indexer from 4.8. */
const [API, INDEXER] = ['data.affected_items', 'hits.hits'];

export const wazuh: ScannerFormat = {
  id: 'wazuh',
  name: 'Wazuh JSON',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    const isEmpty = (list: string): boolean =>
      outline.has(list) && ![...outline.keys()].some((key) => key.startsWith(`${list}.`));
    return (
      outline.has(`${API}.cve`) ||
      (outline.has(`${INDEXER}._source.vulnerability`) && outline.has(`${INDEXER}._source.agent`)) ||
      isEmpty(API) ||
      (isEmpty(INDEXER) && outline.has('_shards'))
    );
  },
  parse: jsonListParser("Wazuh's vulnerabilities", (report) => new WazuhReader(report)),
};

interface WazuhItem {
  agent: Record<'name' | 'ip' | 'os', unknown>;
  flaw: Omit<StatedAdvisory, 'id'> & { id: unknown };
  affected: StatedPackage;
  condition: string | null;
  detectedAt: unknown;
}

class WazuhReader implements ListReader {
  readonly lists = [API, INDEXER];
  /** How many items have been read of the list of each length. Its pages all give that length. */
  private readonly listed = new Map<number, number>();

  constructor(private readonly report: ReportBuilder) {}

  read(item: JsonObject, { list, line }: ListItem): void {
    const { agent, flaw, affected, condition, detectedAt } =
      list === API ? ofApi(item) : ofIndexer(item['_source']);
    const names = [label(agent.name), label(agent.ip)];
    const key = names[0] ?? names[1] ?? '';
    if (!this.report.covers(key)) this.report.cover(key, { ...hostAsset(names), os: label(agent.os) });
    const id = label(flaw.id);
    if (id === null) return this.report.warnings.add('Findings skipped for having no id', line);
    const fixed = /^Package less than (\S+)$/i.exec(condition ?? '')?.[1];
    const kb = /^KB(\d+)/.exec(condition ?? '')?.[1];
    const update = kb && { solution: `Install KB${kb}.`, fixFacts: { kbs: [kb] } };
    const fixState = /unfixed|default status/i.test(condition ?? '') ? 'not_fixed' : undefined;
    const finding = packageFinding(
      key,
      { ...statedAdvisory({ ...flaw, id }), fixState },
      statedPackage({ ...affected, fixed }),
    );
    const status = asText(item['status'])?.toUpperCase() === 'OBSOLETE' ? 'fixed' : null;
    this.report.add(
      [{ ...finding, ...update, evidence: condition, firstSeenAt: asInstant(detectedAt) }],
      line,
      status,
    );
  }

  endDocument({ fields, counts }: ListDocument): boolean {
    const count = counts.get(API) ?? counts.get(INDEXER);
    if (count === undefined) return false;
    const hits = fields['hits.total'];
    const total = asNumber(fields['data.total_affected_items'] ?? at(hits, 'value') ?? hits);
    const failures = [fields['error'], fields['data.total_failed_items'], at(fields['_shards'], 'failed')];
    if (fields['timed_out'] === true || failures.some(asNumber)) this.report.markIncomplete('failed');
    if (at(fields['_shards'], 'total') === 0) this.report.warnOf('empty');
    if (at(hits, 'relation') === 'gte') this.report.markIncomplete('page');
    if (total !== null && count < total) this.listed.set(total, (this.listed.get(total) ?? 0) + count);
    // The API answers for one agent, which it does not name.
    if (counts.get(API) === 0 && this.report.assetCount === 0) this.report.cover('', hostAsset([]));
    return true;
  }

  end(): void {
    // The total is that of the search, which the answer does not repeat.
    this.report.markUnproven();
    if ([...this.listed].some(([total, count]) => count !== total)) this.report.markIncomplete('page');
  }
}

function ofApi(item: JsonObject): WazuhItem {
  const cvss = [item['cvss3_score'], item['cvss2_score']].map((score) => ({ score, vector: null }));
  return {
    agent: { name: item['agent_name'], ip: item['agent_ip'], os: null },
    flaw: { id: item['cve'], rating: item['severity'], cvss },
    affected: { name: item['name'], version: item['version'] },
    condition: label(item['condition']),
    detectedAt: item['detection_time'],
  };
}

function ofIndexer(source: unknown): WazuhItem {
  const [flaw, named] = [at(source, 'vulnerability'), at(source, 'package')];
  return {
    agent: {
      name: at(source, 'agent', 'name'),
      ip: at(source, 'agent', 'ip'),
      os: at(source, 'host', 'os', 'full'),
    },
    flaw: {
      id: at(flaw, 'id'),
      description: at(flaw, 'description'),
      rating: at(flaw, 'severity'),
      cvss: [{ score: at(flaw, 'score', 'base'), vector: null }],
    },
    affected: {
      name: at(named, 'name'),
      version: at(named, 'version'),
      ecosystem: at(named, 'type'),
      path: at(named, 'path'),
    },
    condition: label(at(flaw, 'scanner', 'condition')),
    detectedAt: at(flaw, 'detected_at'),
  };
}
