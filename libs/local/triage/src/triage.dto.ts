import { CveRow } from '@trisage/local/cves';
import {
  choice,
  cveId,
  Field,
  Input,
  type InputType,
  instant,
  integer,
  listOf,
  nameText,
  NullableField,
  type Page,
  text,
} from '@trisage/server/http';
import { invalid } from '@trisage/server/platform';
import { type Band, BANDS } from '@trisage/tris-scoring';
import { EVENT_FIELDS, type Handling, type TriageEvent } from './entities';
import { TRIAGE_STATES, type TriageState } from './states';

export const LARGEST_PAGE = 500;
const LARGEST_BATCH = 5_000;

/** Says which one is wrong, since a long list is hard to search by eye. */
const cveIdList: InputType<string[]> = listOf(
  {
    ...cveId,
    read(value) {
      const id = cveId.read(value);
      if (id) return id;
      throw invalid(
        'cveIds',
        `cveIds holds ${JSON.stringify(value).slice(0, 60)}, which is not ${cveId.expected}.`,
      );
    },
  },
  LARGEST_BATCH,
  1,
);

export type TriageFilter = Omit<TriageQuery, keyof Page>;

export class TriageQuery implements Page {
  @Input(choice(TRIAGE_STATES)) state?: TriageState;
  @Input(choice(BANDS)) priority?: Band;
  @Input(nameText(300)) assignee?: string;
  @Input(cveId) cve?: string;
  @Input(integer(1, LARGEST_PAGE), { description: `200 by default, ${LARGEST_PAGE} at most.` })
  limit?: number;
  @Input(integer(0)) offset?: number;
}

export class HandlingBody implements Partial<Handling> {
  @Input(choice(TRIAGE_STATES), {
    description: 'accepted means accepted for work. A risk is accepted on its finding.',
  })
  state?: TriageState;
  @Input(nameText(300), { clearable: true }) assignee?: string | null;
  @Input(text(10_000), { clearable: true }) notes?: string | null;
  @Input(instant('end'), {
    clearable: true,
    description: "A day holds through its end, in UTC. Null goes back to the policy's.",
  })
  dueDate?: string | null;
}

export class UpdateBody extends HandlingBody {
  @Input(text(10_000), {
    clearable: true,
    description: 'The notes that the edit started from. If they have changed since, nothing is saved.',
  })
  previousNotes?: string | null;
}

export class AddBody extends HandlingBody {
  @Input(cveId, { required: true }) cveId!: string;
}

export class BatchBody extends HandlingBody {
  @Input(cveIdList, { required: true }) cveIds!: string[];
}

export class TriageItem {
  @Field('integer') id!: number;
  @Field('text') cveId!: string;
  @Field({ oneOf: TRIAGE_STATES }) state!: TriageState;
  @NullableField('text') assignee!: string | null;
  @NullableField('text') notes!: string | null;
  @NullableField('time', 'The one that a person set, else slaDueAt unless that no longer applies.') dueDate!:
    string | null;
  @NullableField(
    'time',
    "The earliest deadline of its open findings; with no finding, the policy's from when it was queued.",
  )
  slaDueAt!: string | null;
  @Field('boolean') overdue!: boolean;
  @NullableField(
    { oneOf: BANDS },
    "Of its worst open finding, else the CVE's baseline. Null if nothing is known of it.",
  )
  priority!: Band | null;
  @NullableField('integer') score!: number | null;
  @Field('integer', 'Those that name the CVE, in any state.') findings!: number;
  @Field('integer') openFindings!: number;
  @Field('time') createdAt!: string;
  @Field('time') updatedAt!: string;
  @NullableField('time') resolvedAt!: string | null;
  @NullableField(CveRow, 'Null while the catalog has no record of it.') cve!: CveRow | null;
}

class TriageHistoryEntry implements TriageEvent {
  @Field('time') at!: string;
  @Field('text', '"system" for a change that a scan brought.') actor!: string;
  @Field({ oneOf: EVENT_FIELDS }) field!: TriageEvent['field'];
  @NullableField('text') before!: string | null;
  @NullableField('text') after!: string | null;
}

export class TriageDetail extends TriageItem {
  @Field([TriageHistoryEntry], 'Oldest first.') history!: TriageHistoryEntry[];
}

export class TriagePage {
  @Field('integer') total!: number;
  @Field([TriageItem], 'Unfinished ones first, then the highest score.') items!: TriageItem[];
}

export class TriageAddition {
  @Field('integer', 'created and existing together.') total!: number;
  @Field('integer') created!: number;
  @Field('integer', 'Those that were in the queue already, and are unchanged.') existing!: number;
  @Field('integer', "An import's CVEs that are no longer open anywhere.") skipped!: number;
  @Field([TriageItem], `The first ${LARGEST_PAGE}.`) items!: TriageItem[];
}

export class TriageStats implements Record<TriageState, number> {
  @Field('integer') total!: number;
  @Field('integer', 'Unfinished, and past their due date.') overdue!: number;
  @Field('integer') pending!: number;
  @Field('integer') in_review!: number;
  @Field('integer') accepted!: number;
  @Field('integer') in_progress!: number;
  @Field('integer') resolved!: number;
  @Field('integer') dismissed!: number;
}
