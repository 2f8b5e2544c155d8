import { useRef, useState } from 'react';
import { messageOf } from '../../shared/http';
import type { Schemas } from '../api';
import { type ImportOptions, sendReport } from './send-report';

export interface Upload {
  id: number;
  file: File;
  options: ImportOptions;
  status: 'working' | 'previewed' | 'imported' | 'failed';
  /** The share that has been sent. */
  progress: number;
  result?: Schemas['ImportResult'];
  error?: string;
}

export interface Uploads {
  all: Upload[];
  previewed: Upload[];
  isWorking: boolean;
  add(files: File[]): void;
  preview(upload: Upload): void;
  remove(upload: Upload): void;
  /** Imports all that were previewed, and says whether every one was stored. */
  confirm(): Promise<boolean>;
}

/** Files go one at a time, first as a dry run, and again for real once confirmed. */
export function useUploads(): Uploads {
  const [all, setAll] = useState<Upload[]>([]);
  const queue = useRef(Promise.resolve(true));
  const lastId = useRef(0);

  const run = ({ id, file, options }: Upload, dryRun: boolean): Promise<boolean> => {
    const update = (changes: Partial<Upload>): void =>
      setAll((uploads) => uploads.map((upload) => (upload.id === id ? { ...upload, ...changes } : upload)));
    update({ options, status: 'working', progress: 0, result: undefined, error: undefined });
    return (queue.current = queue.current.then(async () => {
      try {
        const result = await sendReport(file, { ...options, dryRun }, (progress) => update({ progress }));
        update({ status: dryRun ? 'previewed' : 'imported', result });
        return true;
      } catch (error) {
        update({ status: 'failed', error: messageOf(error) });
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
        options: {},
        status: 'working',
        progress: 0,
      }));
      setAll((uploads) => [...uploads.filter(({ status }) => status !== 'imported'), ...added]);
      for (const upload of added) void run(upload, true);
    },
    preview: (upload) => void run(upload, true),
    remove: ({ id }) => setAll((uploads) => uploads.filter((upload) => upload.id !== id)),
    confirm: async () => (await Promise.all(previewed.map((upload) => run(upload, false)))).every(Boolean),
  };
}
