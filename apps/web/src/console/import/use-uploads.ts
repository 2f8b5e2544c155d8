import { useRef, useState } from 'react';
import { ApiError, messageOf } from '../../shared/http';
import { type Schemas, withQuery } from '../api';
import { sendFile } from '../send-file';

export interface ImportOptions {
  asset?: string;
  scope?: string;
  mapping?: string;
  closeMissing?: boolean;
  complete?: boolean;
  approvedVendor?: boolean;
  keepTags?: boolean;
}

export interface Upload {
  id: number;
  file: File;
  options: ImportOptions;
  status: 'working' | 'previewed' | 'imported' | 'failed';
  /** The share that has been sent. */
  progress: number;
  result?: Schemas['ImportResult'];
  /** The options have changed since the preview. */
  isOutdated?: boolean;
  error?: string;
  /** It was refused, and is a table whose columns could be mapped. */
  isUnmapped?: boolean;
}

export interface Uploads {
  all: Upload[];
  previewed: Upload[];
  isWorking: boolean;
  add(files: File[]): void;
  preview(upload: Upload, changes?: ImportOptions): void;
  setOptions(upload: Upload, changes: ImportOptions): void;
  remove(upload: Upload): void;
  /** Imports all that were previewed, and says whether every one was stored. */
  confirm(): Promise<boolean>;
}

/** Files go one at a time, first as a dry run, and again for real once confirmed. */
export function useUploads(): Uploads {
  const [all, setAll] = useState<Upload[]>([]);
  const queue = useRef(Promise.resolve(true));
  const lastId = useRef(0);

  const update = (id: number, changes: Partial<Upload>): void =>
    setAll((uploads) => uploads.map((upload) => (upload.id === id ? { ...upload, ...changes } : upload)));

  const run = ({ id, file, options }: Upload, dryRun: boolean): Promise<boolean> => {
    update(id, {
      options,
      isOutdated: false,
      isUnmapped: false,
      status: 'working',
      progress: 0,
      result: undefined,
      error: undefined,
    });
    return (queue.current = queue.current.then(async () => {
      try {
        // This route takes inventories as well as reports.
        const path = withQuery('/api/assets/import', { ...options, dryRun });
        const result = await sendFile<Schemas['ImportResult']>(path, file, (progress) =>
          update(id, { progress }),
        );
        update(id, { status: dryRun ? 'previewed' : 'imported', result });
        return true;
      } catch (error) {
        const isUnmapped = error instanceof ApiError && error.code === 'UNMAPPED_CSV';
        update(id, { status: 'failed', error: messageOf(error), isUnmapped });
        return false;
      }
    }));
  };

  const previewed = all.filter(({ status }) => status === 'previewed');
  return {
    all,
    previewed,
    isWorking: all.some(({ status }) => status === 'working'),
    add(files) {
      const added = files.map((file): Upload => ({
        id: ++lastId.current,
        file,
        options: { keepTags: true },
        status: 'working',
        progress: 0,
      }));
      setAll((uploads) => [...uploads.filter(({ status }) => status !== 'imported'), ...added]);
      for (const upload of added) void run(upload, true);
    },
    preview: (upload, changes) => void run({ ...upload, options: { ...upload.options, ...changes } }, true),
    setOptions: ({ id, options }, changes) =>
      update(id, { options: { ...options, ...changes }, isOutdated: true }),
    remove: ({ id }) => setAll((uploads) => uploads.filter((upload) => upload.id !== id)),
    confirm: async () => (await Promise.all(previewed.map((upload) => run(upload, false)))).every(Boolean),
  };
}
