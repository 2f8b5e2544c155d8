import { readJsonDocuments } from '../../common/json-documents';
import { jsonOutline } from '../../common/json-outline';
import { Oddities } from '../../common/oddities';
import type { ScannerFormat } from '../../types';
import { SarifLog } from './log';
import { reportEvents } from './report';
import type { FinishedRun } from './run';

const SIGNS = [
  'runs.tool.driver',
  'runs.tool.extensions',
  'runs.results.ruleId',
  'runs.results.message.text',
  'runs.artifacts.location.uri',
  'runs.invocations.executionSuccessful',
];

export const sarif: ScannerFormat = {
  id: 'sarif',
  name: 'SARIF',
  extensions: ['.sarif', '.json'],
  detect(head) {
    const outline = jsonOutline(head);
    if (SIGNS.some((sign) => outline.has(sign))) return true;
    return (
      outline.has('runs') &&
      (/sarif/i.test(outline.get('$schema') ?? '') || outline.get('version') === '2.1.0')
    );
  },
  async *parse(text) {
    const oddities = new Oddities();
    // Rules are spelt differently when several tools share a file, which only its end can tell.
    const runs: FinishedRun[] = [];
    yield* readJsonDocuments(text, 'a SARIF log', () => new SarifLog((run) => runs.push(run), oddities));
    yield [...reportEvents(runs), ...oddities.warnings()];
  },
};
