import { ApiError } from '../../shared/http';
import { type Schemas, tokenHeaders, withQuery } from '../api';

export interface ImportOptions {
  asset?: string;
  scope?: string;
  closeMissing?: boolean;
  approvedVendor?: boolean;
}

/** By XMLHttpRequest, because `fetch` does not tell how much has been sent. */
export function sendReport(
  file: File,
  options: ImportOptions & { dryRun: boolean },
  onProgress: (share: number) => void,
): Promise<Schemas['ImportResult']> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    // This route takes inventories as well as reports.
    request.open('POST', withQuery('/api/assets/import', { ...options }));
    for (const [name, value] of Object.entries(tokenHeaders())) request.setRequestHeader(name, value);
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () =>
      reject(
        new ApiError('It could not be sent. The server may be down, or the file changed or too large.', 0),
      );
    request.onload = () => {
      const body = request.response as Schemas['ImportResult'] | null;
      if (request.status === 200 && body) resolve(body);
      else reject(ApiError.from(request.status, JSON.stringify(body)));
    };
    const form = new FormData();
    form.set('file', file);
    request.send(form);
  });
}
