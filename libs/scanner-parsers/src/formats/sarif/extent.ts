import { asArray, asObjects, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { architectureOf } from '../../common/extent';
import { label } from '../../common/texts';
import type { Extent } from '../../types';
import { textOf } from './fields';

export interface RunFacts {
  header: ReadonlyMap<unknown, unknown>;
  /** Of every result. */
  baselineStates: ReadonlySet<unknown>;
  /** The paths of the artifacts that the tool was told to analyse, and of its results. */
  targets: readonly string[];
  resultPaths: readonly string[];
  /** Takes an artifact's location. */
  pathOf(location: unknown): string | null;
}

const CHANGES_ONLY = /(?:^|\s)--(?:baseline-(?:commit|ref)|since-commit|diff-start|staged)\b/;
/** Semgrep names the file only in the text. */
const FILE_IN_MESSAGE = /(?:error at line|when running \S{1,300} on) ([^\s:]+):/i;

export function extentOf(run: RunFacts): Extent {
  const properties = run.header.get('properties');
  const invocations = asObjects(run.header.get('invocations'));
  const problems = invocations
    .flatMap((invocation) => asObjects(invocation['toolExecutionNotifications']))
    .filter(({ level }) => level !== 'none' && level !== 'note')
    .map((problem) => ({ isError: problem['level'] === 'error', paths: pathsOf(problem, run) }));
  const commands = invocations.flatMap(({ commandLine, arguments: words }) =>
    [commandLine, words].flatMap(asTexts),
  );
  const isIncomplete =
    asTexts(at(properties, 'incrementalMode')).some((mode) => mode.includes('diff-informed')) ||
    commands.some((command) => CHANGES_ONLY.test(command)) ||
    problems.some(({ isError, paths }) => isError && paths.length === 0);
  return {
    category: categoryOf(run.header) ?? undefined,
    architecture: architectureOf(at(properties, 'architecture') ?? at(properties, 'platform')),
    isIncomplete: isIncomplete || undefined,
    skipped: [...new Set(problems.flatMap(({ paths }) => paths))],
    locations: wholeListOf(run),
  };
}

/** It is compared with a baseline, and leaves out what has not changed since. */
export function isDifference({ header, baselineStates: states }: RunFacts): boolean {
  if (states.size === 0) return label(header.get('baselineGuid')) !== null;
  return [...states].every((state) => state === 'new' || state === 'updated' || state === 'absent');
}

/** Runs of one analysis close only what none of them left out. */
export function joinExtents(extents: readonly Extent[]): Extent {
  const union = (field: 'locations' | 'skipped' | 'rules'): string[] | undefined =>
    extents.some((extent) => extent[field])
      ? [...new Set(extents.flatMap((extent) => extent[field] ?? []))].sort()
      : undefined;
  return {
    ...extents[0],
    isIncomplete: extents.some(({ isIncomplete }) => isIncomplete) || undefined,
    locations: union('locations'),
    skipped: union('skipped'),
    rules: union('rules'),
  };
}

/** What follows the id's last slash names the one run. CodeQL's command line gives a language instead. */
function categoryOf(header: RunFacts['header']): string | null {
  const id = label(at(header.get('automationDetails'), 'id')) ?? '';
  return (
    label(id.slice(0, Math.max(id.lastIndexOf('/'), 0))) ??
    label(at(header.get('properties'), 'semmle.sourceLanguage'))
  );
}

function pathsOf(problem: JsonObject, run: RunFacts): string[] {
  const files = asArray(problem['locations']).map((location) =>
    at(location, 'physicalLocation', 'artifactLocation'),
  );
  const uri = FILE_IN_MESSAGE.exec(label(textOf(problem['message'])) ?? '')?.[1];
  return (files.length > 0 ? files : [{ uri }]).flatMap((file) => run.pathOf(file) || []);
}

/** The analysed files, unless a target is a folder or a result lies outside them, as in an included header. */
function wholeListOf({ targets, resultPaths }: RunFacts): string[] | undefined {
  const [listed, found] = [new Set(targets), new Set(resultPaths)];
  const namesFiles = targets.some((path) => found.has(path) || /[^./]\.\w+$/.test(path));
  const isWhole =
    namesFiles &&
    !targets.some((path) => path === '' || path.endsWith('/')) &&
    resultPaths.every((path) => listed.has(path));
  return isWhole ? [...listed] : undefined;
}
