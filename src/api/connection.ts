import { z } from 'zod';
import { parseAddress } from '../lib/address.js';
import { secretRefSchema } from './destination.js';
import { parseLabelSelector, SELECTOR_RULE } from './label-selector.js';
import { dnsLabel, dnsSubdomain } from './metadata.js';
import { endpointText } from './validation.js';

const address = z.string().refine(parseAddress, 'Must be host:port, without a scheme');

/** etcdctl's `--endpoints` has commas between the URLs. */
function splitAtCommas(given: unknown): unknown {
  if (typeof given !== 'string' && !Array.isArray(given)) return given;
  return [given]
    .flat()
    .flatMap((one: unknown) => (typeof one === 'string' ? one.split(',', 100).map((url) => url.trim()) : [one]));
}

const port = z.int().min(1).max(65535);

const keyRefSchema = z
  .strictObject({
    secret: dnsSubdomain.optional(),
    configMap: dnsSubdomain.optional(),
    key: z.string().min(1).max(253),
  })
  .refine(({ secret, configMap }) => !secret !== !configMap, 'Give either secret or configMap');

const podCredentialsSchema = z
  .strictObject({
    ca: keyRefSchema.optional(),
    cert: keyRefSchema.optional(),
    key: keyRefSchema.optional(),
    username: z.string().min(1).max(253).optional().describe('Default: root, if there is a password.'),
    password: keyRefSchema.optional(),
  })
  .describe("Read from the pods' namespace, and followed. Each replaces the same value of secretRef.");

export const connectionSchema = z.strictObject({
  endpoints: z
    .preprocess(splitAtCommas, z.array(endpointText).min(1).max(32))
    .optional()
    .describe('Dialled directly. One is enough: the other members are discovered.'),
  addressMap: z.record(address, address).optional().describe('Advertised host:port to reachable host:port.'),
  pods: z
    .strictObject({
      namespace: dnsLabel.optional().describe('Default: metadata.namespace.'),
      selector: z.string().refine((text) => parseLabelSelector(text)?.length, SELECTOR_RULE),
      port: port.optional().describe('Default: 2379.'),
      credentials: podCredentialsSchema.optional(),
    })
    .optional()
    .describe("Reached through the API server's port-forward. Needs spec.context."),
  secretRef: secretRefSchema
    .optional()
    .describe('A Secret in the same namespace with ca.crt, tls.crt, tls.key, username, password.'),
  serverName: z
    .string()
    .max(253)
    .regex(/^[-\w.:]+$/, 'Must be a host name or an IP address')
    .optional()
    .describe("The name to verify, where it is not the member's advertised host."),
  metrics: z
    .strictObject({ port, scheme: z.enum(['http', 'https']).optional().describe('Default: http.') })
    .optional()
    .describe('Where each member serves /metrics, if its client port does not.'),
});

export type ConnectionSpec = z.output<typeof connectionSchema>;
export type KeyRef = z.output<typeof keyRefSchema>;
export type PodCredentials = z.output<typeof podCredentialsSchema>;
