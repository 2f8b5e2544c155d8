import { ApiError } from '../shared/http';
import { tokenHeaders } from './api';

/** By XMLHttpRequest, because `fetch` does not tell how much has been sent. */
export function sendFile<Answer>(
  path: string,
  file: File,
  onProgress?: (share: number) => void,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', path);
    for (const [name, value] of Object.entries(tokenHeaders())) request.setRequestHeader(name, value);
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onerror = () =>
      reject(
        new ApiError('It could not be sent. The server may be down, or the file changed or too large.', 0),
      );
    request.onload = () => {
      const body = request.response as Answer | null;
      if (request.status === 200 && body) resolve(body);
      else reject(ApiError.from(request.status, JSON.stringify(body)));
    };
    const form = new FormData();
    form.set('file', file);
    request.send(form);
  });
}
