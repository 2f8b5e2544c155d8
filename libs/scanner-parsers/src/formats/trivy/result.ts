import { asArray, asObject, asObjects, type JsonObject } from '@trisage/text-streams';
import { severityOfWord } from '../../common/ratings';
import { type StatedSuppression, withSuppression } from '../../common/report-suppression';
import { label } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import type { FindingClass, ReportEvent } from '../../types';
import { classesOf } from './extent';
import { type FindingList, isFindingList, type ResultContext, toFinding } from './findings';
import { packagesEvent } from './packages';
import { hasPassed, listOf, MODIFIED, suppressionOfEntry, suppressionOfModified } from './suppressions';

const LICENCES = 'Licence findings left out';

/** One element of `Results`: what was found in one target. Its fields may arrive in any order. */
export class TrivyResult {
  /** It is a control of a compliance report. */
  isControl = false;
  private readonly lists = new Set<string>();
  private readonly fields = new Map<string, string>();
  private readonly waiting: {
    list: FindingList;
    value: unknown;
    line: number;
    suppression?: StatedSuppression | null;
  }[] = [];
  private hasFindings = false;

  constructor(
    private readonly owner: Pick<ResultContext, 'assetKey' | 'imageName' | 'ended'>,
    private readonly emit: (event: ReportEvent) => void,
    private readonly warnings: Warnings,
  ) {}

  get target(): string {
    return this.fields.get('Target') ?? '';
  }

  get isRecognised(): boolean {
    return this.hasFindings || this.fields.has('Target');
  }

  get classes(): FindingClass[] {
    return classesOf(this.fields, this.lists);
  }

  /** Takes a field; for a list, one entry or all of them. */
  read(field: string, value: unknown, line: number): void {
    if (isFindingList(field)) {
      if (value !== null) this.lists.add(field);
      for (const entry of asArray(value)) this.waiting.push({ list: field, value: entry, line });
      if (this.fields.has('Target') && this.fields.has('Type')) this.end();
    } else if (field === 'Packages') {
      this.emit(packagesEvent(this.owner.assetKey, asObjects(value)));
    } else if (field === MODIFIED) {
      for (const modified of asObjects(value)) this.readModified(modified, line);
    } else if (field === 'Licenses') {
      this.lists.add(field);
      asArray(value).forEach(() => this.warnings.add(LICENCES, line));
    } else if (field === 'Target' || field === 'Type' || field === 'Class') {
      this.fields.set(field, label(value) ?? '');
    } else if (field === 'Results') {
      // A compliance report has a result per control, each with results of its own.
      this.isControl = true;
      for (const inner of asArray(value)) {
        const result = new TrivyResult(this.owner, this.emit, this.warnings);
        result.readWhole(inner, line);
        this.hasFindings ||= result.isRecognised;
      }
    }
  }

  readWhole(value: unknown, line: number): void {
    const result = asObject(value);
    if (!result) return this.warnings.add('Results skipped for not being objects', line);
    for (const [field, fieldValue] of Object.entries(result)) this.read(field, fieldValue, line);
    this.end();
  }

  /** Emits the entries that waited for the target to be known. */
  end(): void {
    const context = { ...this.owner, target: this.target, type: this.fields.get('Type') ?? null };
    for (const { list, value, line, suppression } of this.waiting.splice(0)) {
      const entry = asObject(value);
      if (entry && hasPassed(list, entry)) continue;
      const finding = entry && toFinding(list, entry, context);
      if (!finding) {
        this.warnings.add(`${list} skipped for having no id`, line);
        continue;
      }
      if (!severityOfWord(entry['Severity'])) this.warnings.add('Findings with no rating of their own', line);
      this.hasFindings = true;
      this.emit({
        type: 'finding',
        finding: withSuppression(finding, suppression ?? suppressionOfEntry(entry)),
      });
    }
  }

  private readModified(modified: JsonObject, line: number): void {
    const type = label(modified['Type'])?.toLowerCase();
    const list = listOf(modified['Finding']);
    if (!list)
      return this.warnings.add(
        type === 'license' ? LICENCES : 'Suppressed findings skipped for having no id',
        line,
      );
    this.lists.add(list);
    this.waiting.push({
      list,
      value: modified['Finding'],
      line,
      suppression: suppressionOfModified(modified),
    });
  }
}
