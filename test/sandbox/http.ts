import { get as getPlain } from 'node:http';
import { get as getSecure, type RequestOptions } from 'node:https';

/** Whether a GET on a new connection gets status 200. Rejects when there is no answer. */
export function answersOk(url: string, options: RequestOptions = {}): Promise<boolean> {
  const get = url.startsWith('https:') ? getSecure : getPlain;
  return new Promise((resolve, reject) => {
    get(url, { ...options, agent: false, signal: AbortSignal.timeout(3000) }, (response) => {
      response.resume();
      resolve(response.statusCode === 200);
    }).on('error', reject);
  });
}
