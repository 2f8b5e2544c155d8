import { refusalOfFile } from '@trisage/local/estate';
import { guessMapping, sampleColumns } from '@trisage/scanner-parsers';
import type { Upload } from '@trisage/server/http';
import { InputError, readHead } from '@trisage/text-streams';
import { bytesOf } from '../file-bytes';
import type { CsvSample, SampleQuery } from './mapping.dto';

/** Little enough to read on the server's own thread. */
const SAMPLED_CHARS = 512 * 1024;

export async function sampleCsv({ file, filename, options }: Upload<SampleQuery>): Promise<CsvSample> {
  try {
    const head = await readHead(bytesOf(file.fd), SAMPLED_CHARS);
    const columns = await sampleColumns(head);
    return { columns, guess: guessMapping(columns) };
  } catch (error) {
    throw error instanceof InputError
      ? refusalOfFile(options.filename ?? filename ?? 'upload', error)
      : error;
  }
}
