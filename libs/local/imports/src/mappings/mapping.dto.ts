import {
  CSV_FIELDS,
  CSV_STATUSES,
  type CsvColumn,
  type CsvMapping,
  SEVERITIES,
} from '@trisage/scanner-parsers';
import { choice, Field, flag, Input, type InputType, listOf, nameText, text } from '@trisage/server/http';
import { asObject, LIMITS } from '@trisage/text-streams';

const MOST_WORDS = 200;
const CELL = text(300);

const HEADER = 'The names of all the columns. A file that has them, in any order, is read with this mapping.';
const COLUMNS = `The column that holds each field. The fields are ${CSV_FIELDS.join(', ')}.`;
const SEVERITY_WORDS =
  'The rating that each word of the severity column stands for. The usual English words need none.';
const STATUS_WORDS =
  'The state that each word of the status column stands for. A row with any other word is open.';
const COMPLETE =
  'Each file lists every open flaw of the assets that it names, so what it leaves out is fixed.';

function mapOf<Value>(key: InputType<string>, value: InputType<Value>): InputType<Record<string, Value>> {
  return {
    schema: { type: 'object', additionalProperties: value.schema, maxProperties: MOST_WORDS },
    expected: `an object with up to ${MOST_WORDS} keys, each ${key.expected}, whose values are each ${value.expected}`,
    read(given) {
      const object = asObject(given);
      const entries = Object.entries(object ?? {}).map(([name, one]) => [key.read(name), value.read(one)]);
      const isValid = object && entries.length <= MOST_WORDS && !entries.flat().includes(undefined);
      return isValid ? (Object.fromEntries(entries) as Record<string, Value>) : undefined;
    },
  };
}

export class MappingChanges implements Partial<CsvMapping> {
  @Input(nameText(100)) name?: string;
  @Input(listOf(CELL, LIMITS.columns.most, 1), { description: HEADER }) header?: string[];
  @Input(mapOf(choice(CSV_FIELDS), CELL), { description: COLUMNS }) columns?: CsvMapping['columns'];
  @Input(mapOf(CELL, choice(SEVERITIES)), { description: SEVERITY_WORDS })
  severities?: CsvMapping['severities'];
  @Input(mapOf(CELL, choice(CSV_STATUSES)), { description: STATUS_WORDS }) statuses?: CsvMapping['statuses'];
  @Input(flag, { description: COMPLETE }) isComplete?: boolean;
}

class MappedFields implements Pick<CsvMapping, 'columns' | 'severities' | 'statuses'> {
  @Field('textMap', COLUMNS) columns!: CsvMapping['columns'];
  @Field('textMap', SEVERITY_WORDS) severities!: CsvMapping['severities'];
  @Field('textMap', STATUS_WORDS) statuses!: CsvMapping['statuses'];
}

export class ColumnMapping extends MappedFields implements CsvMapping {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @Field(['text'], HEADER) header!: string[];
  @Field('boolean', COMPLETE) isComplete!: boolean;
}

export class MappingList {
  @Field('integer') total!: number;
  @Field([ColumnMapping]) mappings!: ColumnMapping[];
}

export class SampleQuery {
  @Input(text(255), { description: 'The name of a file sent as the whole body.' }) filename?: string;
}

class SampledColumn implements CsvColumn {
  @Field('text') name!: string;
  @Field(['text'], 'Its first 20 different values.') values!: string[];
}

export class CsvSample {
  @Field([SampledColumn]) columns!: SampledColumn[];
  @Field(MappedFields, 'What the names of the columns, and the words in any of them, seem to mean.')
  guess!: MappedFields;
}
