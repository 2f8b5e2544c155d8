import { prose, solutionText } from '../../common/texts';
import type { ScannerFinding } from '../../types';
import type { NessusItem } from './item';

type Texts = Pick<ScannerFinding, 'description' | 'solution'>;

const MAX_CACHED = 5000;

/** A plugin's texts are repeated for every host, and comparing them costs less than cleaning them again. */
export class PluginTexts {
  private readonly byRule = new Map<string, { raw: Texts; clean: Texts }>();

  of(rule: string, { description, solution }: NessusItem): Texts {
    const known = this.byRule.get(rule);
    if (known?.raw.description === description && known.raw.solution === solution) return known.clean;
    if (this.byRule.size >= MAX_CACHED) this.byRule.clear();
    const clean = { description: prose(description), solution: solutionText(solution) };
    this.byRule.set(rule, { raw: { description, solution }, clean });
    return clean;
  }
}
