import { Readable } from 'node:stream';
import {
  type FormatId,
  InputError,
  readReport,
  type ScannedAsset,
  type ScannerFinding,
} from '@trisage/scanner-parsers';

export interface ReadItem {
  finding: ScannerFinding | undefined;
  /** Null if the report names none. */
  asset: ScannedAsset | null;
  tool: string | null;
}

/** Reads a report of one item, so that its rule, location and asset are spelt by the parser that reads the real one. */
export async function readItem(format: FormatId, content: string | object): Promise<ReadItem> {
  const bytes = Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
  try {
    const { findings, suppressed = [], assets, tool } = await readReport(Readable.from([bytes]), { format });
    const [finding, other] = [...findings, ...suppressed];
    const [covered] = assets.values();
    return { finding: other ? undefined : finding, asset: covered?.asset.name ? covered.asset : null, tool };
  } catch (error) {
    if (error instanceof InputError) return { finding: undefined, asset: null, tool: null };
    throw error;
  }
}
