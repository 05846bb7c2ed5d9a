import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Server } from 'node:https';
import { withoutLease } from '../../lib/fence.js';
import { MAX_INPUT_BYTES } from '../../lib/input-limits.js';
import { HUB_VERSION } from '../../lib/version.js';
import { Authenticator } from '../auth/authenticator.js';
import { nestLogger, type Log } from '../config/log.js';
import type { Settings } from '../config/settings.js';
import { componentSchemas } from './api-docs.js';
import { admitBodies } from './body-admission.js';
import { serveDashboard } from './dashboard.js';
import { sendProblem } from './problem.filter.js';
import { problem } from './problem.js';
import { followRenewals, readServerCertificate } from './server-certificate.js';
import { routeWebSockets } from './web-sockets.js';

const DRAIN_MS = 5000;

function describeApi(app: NestFastifyApplication): OpenAPIObject {
  const base = new DocumentBuilder()
    .setTitle('etcdhub')
    .setDescription('Use a token from `etcdhub token create`, one from the OIDC provider, or the admin token.')
    .setVersion(HUB_VERSION)
    .addBearerAuth()
    .addSecurityRequirements('bearer');
  const document = SwaggerModule.createDocument(app, base.build());
  for (const [path, item] of Object.entries(document.paths)) {
    const names = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);
    item.parameters = names.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } }));
    if (['/healthz', '/readyz'].includes(path) && item.get) item.get.security = [];
  }
  return { ...document, components: { ...document.components, schemas: componentSchemas() } };
}

/** Builds the application and its HTTP server. It is neither started nor listening. */
export async function createServer(root: DynamicModule, settings: Settings, log: Log): Promise<NestFastifyApplication> {
  const certificate = await readServerCertificate(settings);
  const adapter = new FastifyAdapter({
    ...(certificate && { https: certificate }),
    trustProxy: settings.trustedProxies.length > 0 && settings.trustedProxies,
    bodyLimit: MAX_INPUT_BYTES,
    requestTimeout: 60_000,
    // Longer than any valid name, so that a name which is too long gets an answer that says so.
    routerOptions: { maxParamLength: 2048, ignoreTrailingSlash: true },
    frameworkErrors: (error: Error, _request: unknown, reply: unknown) =>
      sendProblem(reply as FastifyReply, problem(400, 'Malformed', error.message)),
  });
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    logger: nestLogger(log),
    bodyParser: false,
    abortOnError: false,
  });
  if (certificate) followRenewals(app.getHttpServer() as Server, settings, certificate, log);
  const fastify = adapter.getInstance();
  // Any replica serves any request.
  fastify.addHook('onRoute', (route) => {
    const { handler } = route;
    route.handler = (request, reply) => withoutLease(() => handler.call(fastify, request, reply));
  });
  routeWebSockets(fastify);
  admitBodies(fastify, app.get(Authenticator));
  // One reader takes JSON and YAML, whatever the content type.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  await serveDashboard(fastify);
  SwaggerModule.setup('api/docs', app, () => describeApi(app), {
    jsonDocumentUrl: 'api/openapi.json',
    raw: ['json'],
    customSiteTitle: 'etcdhub API',
    swaggerOptions: { validatorUrl: null },
  });
  return app;
}

/** Drains requests in flight. A client's open connection would otherwise delay shutdown for over a minute. */
export async function closeServer(app: NestFastifyApplication): Promise<void> {
  const server = app.getHttpServer();
  const sweep = setInterval(() => server.closeIdleConnections(), 100);
  const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  try {
    await app.close();
  } finally {
    clearInterval(sweep);
    clearTimeout(cutOff);
  }
}
