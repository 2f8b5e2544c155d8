import { CVSS_SEVERITIES, type CvssSeverity } from '@trisage/cve-model';
import { choice, cveId, Field, flag, Input, type InputType, listOf, text } from '@trisage/server/http';
import { markReason } from './exploited-mark.dto';

const cvssScore: InputType<number> = {
  schema: { type: 'number', minimum: 0, maximum: 10 },
  expected: 'a number from 0 to 10',
  read(value) {
    const given = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
    return /^\d+(?:\.\d+)?$/.test(given) && Number(given) <= 10 ? Number(given) : undefined;
  },
};

export class IngestBody {
  @Input(cveId, { required: true }) id!: string;
  @Input(text()) title?: string;
  @Input(text(20_000)) description?: string;
  @Input(choice(CVSS_SEVERITIES), { description: 'Follows cvssScore if left out.' }) severity?: CvssSeverity;
  @Input(cvssScore) cvssScore?: number;
  @Input(listOf(text(), 200), {
    description:
      'The flawed product first. Each is a name, a CPE name or a package URL, and may end in versions: "pkg:npm/lodash <4.17.21".',
  })
  affectedProducts?: string[];
  @Input(flag, {
    description: 'Marks it as exploited, or removes the mark. Left out, the mark stays as it is.',
  })
  exploited?: boolean;
  @Input(markReason, { description: 'How you know that it is exploited.' }) exploitedReason?: string;
}

export class EntryRemoved {
  @Field('boolean') removed!: boolean;
}
