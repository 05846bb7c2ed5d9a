import type { FastifyInstance } from 'fastify';
import { readdir, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

/** The built dashboard, in `dist/web`, whether this file runs from `src` or from `dist`. */
const FOLDER = new URL(import.meta.url.endsWith('.ts') ? '../../../dist/web/' : '../../../web/', import.meta.url);

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

const SECURITY_HEADERS = {
  // The component library writes its theme into a style element.
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

function serveFile(fastify: FastifyInstance, route: string, file: string, caching: string): void {
  const headers = {
    ...SECURITY_HEADERS,
    'content-type': TYPES[extname(file)] ?? 'application/octet-stream',
    'cache-control': caching,
    vary: 'accept-encoding',
  };
  let gzipped: Buffer | undefined;
  fastify.get(route, async (request, reply) => {
    const read = (): Promise<Buffer> => readFile(new URL(file, FOLDER));
    if (!/\bgzip\b(?!;q=0(\.0*)?(,|$))/.test(request.headers['accept-encoding'] ?? ''))
      return reply.headers(headers).send(await read());
    gzipped ??= await promisify(gzip)(await read());
    return reply.headers({ ...headers, 'content-encoding': 'gzip' }).send(gzipped);
  });
}

/** Each file gets its own route, so that no request can name another path. The files hold no data, so need no token. */
export async function serveDashboard(fastify: FastifyInstance): Promise<void> {
  serveFile(fastify, '/', 'index.html', 'no-cache');
  for (const name of await readdir(new URL('assets', FOLDER)))
    serveFile(fastify, `/assets/${name}`, `assets/${name}`, 'public, max-age=31536000, immutable');
}
