import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { readProxySettings } from '@trisage/http-client';
import type { ImportFile } from '@trisage/local/imports';
import { postTo, type RemoteServer } from '@trisage/local/ranking';

export function remoteServer(baseUrl: string): RemoteServer {
  return { baseUrl, token: process.env['TRISAGE_ACCESS_TOKEN'], proxies: readProxySettings(process.env) };
}

export function uploaderTo(server: RemoteServer): ImportFile {
  return async (path, options = {}) => {
    // Opened first, so that a file which cannot be read is not taken for a fault of the network.
    const file = await open(path);
    const { size } = await file.stat().finally(() => file.close());
    const query = new URLSearchParams({ filename: basename(path) });
    for (const [name, value] of Object.entries(options))
      if (typeof value === 'string' || typeof value === 'boolean') query.set(name, String(value));
    const headers = { 'content-type': 'application/octet-stream', 'content-length': String(size) };
    // The server is silent for as long as the import takes.
    const request = { headers, body: () => createReadStream(path), idleTimeoutMs: 0 };
    return postTo(server, `api/assets/import?${query.toString()}`, request, 'warnings');
  };
}
