import { readJsonDocuments } from '../../common/json-documents';
import { jsonOutline } from '../../common/json-outline';
import { Warnings } from '../../common/warnings';
import type { ScannerFormat } from '../../types';
import { SarifLog } from './log';
import { reportEvents } from './report';
import type { FinishedRun } from './run';

const SIGNATURES = [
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
    if (SIGNATURES.some((signature) => outline.has(signature))) return true;
    return (
      outline.has('runs') &&
      (/sarif/i.test(outline.get('$schema') ?? '') || outline.get('version') === '2.1.0')
    );
  },
  async *parse(text) {
    const warnings = new Warnings();
    // Rules are spelt differently when several tools share a file, which only its end can tell.
    const runs: FinishedRun[] = [];
    const size = { findings: 0, ids: 0 };
    yield* readJsonDocuments(
      text,
      'a SARIF log',
      () => new SarifLog((run) => runs.push(run), warnings, size),
    );
    yield [...reportEvents(runs), ...warnings.toEvents()];
  },
};
