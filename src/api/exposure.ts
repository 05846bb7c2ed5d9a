import { z } from 'zod';
import { annotationsSchema, dnsLabel, labelsSchema, type Labels } from './metadata.js';
import { labelSelectorSchema } from './pod-scheduling.js';

export const SOURCE_RANGES_ANNOTATION = 'service.beta.kubernetes.io/load-balancer-source-ranges';

const range = z
  .string()
  .refine(
    (text) => z.cidrv4().safeParse(text).success || z.cidrv6().safeParse(text).success,
    'Must be a range, such as 10.0.0.0/8, or 192.0.2.7/32 for one address',
  );

const hostname = z
  .string()
  .max(253, { abort: true })
  .refine(
    (text) => /^(\*\.)?[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/.test(text) || z.ipv6().safeParse(text).success,
    'Must be a host name in lower case or an IP address, with no scheme or port',
  );

export const exposeSchema = z.strictObject({
  type: z.enum(['ClusterIP', 'NodePort', 'LoadBalancer']).optional().describe('Default: ClusterIP.'),
  serviceName: dnsLabel
    .refine((name) => !/^\d/.test(name), 'Must start with a letter')
    .optional()
    .describe("Default: the cluster's name, and -client."),
  annotations: annotationsSchema.optional(),
  labels: labelsSchema.optional(),
  loadBalancerClass: z.string().max(317).optional().describe('Fixed for as long as the type is LoadBalancer.'),
  loadBalancerSourceRanges: z.array(range).max(200).optional().describe('Who may reach the load balancer.'),
  nodePort: z.int().min(1).max(65535).optional().describe('Default: one that Kubernetes chooses.'),
  hostnames: z
    .array(hostname)
    .max(100)
    .optional()
    .describe("Further names and addresses for the members' certificates."),
});

const networkPeerSchema = z
  .strictObject({
    podSelector: labelSelectorSchema.optional(),
    namespaceSelector: labelSelectorSchema.optional(),
    ipBlock: z.strictObject({ cidr: range, except: z.array(range).max(100).optional() }).optional(),
  })
  .refine(
    ({ podSelector, namespaceSelector, ipBlock }) => !ipBlock !== !(podSelector ?? namespaceSelector),
    'Give either ipBlock, or one or both of podSelector and namespaceSelector',
  );

export const networkPolicySchema = z.strictObject({
  from: z
    .array(networkPeerSchema)
    .max(100)
    .optional()
    .describe('Who may reach etcd, as in a NetworkPolicy. Default: nobody.'),
});

type Expose = z.output<typeof exposeSchema>;

/** Whether a load balancer with these settings turns anyone away. As in Kubernetes, the field wins over the annotation. */
export function limitsSources(annotations: Labels | undefined, ranges: string[] = []): boolean {
  const given = ranges.length > 0 ? ranges : (annotations?.[SOURCE_RANGES_ANNOTATION] ?? '').split(',');
  return given.every((one) => /\/[1-9]\d*$/.test(one.trim()));
}

/** Whether only etcd's own logins could keep strangers from the data. */
export function isOpenLoadBalancer({ expose, tls }: { expose?: Expose; tls?: { enabled?: boolean } }): boolean {
  const isPlainBalancer = expose?.type === 'LoadBalancer' && tls?.enabled === false;
  return isPlainBalancer && !limitsSources(expose.annotations, expose.loadBalancerSourceRanges);
}

/** Whether the spec says that etcd's own logins are on. */
export function hasLogins({ auth }: { auth?: { enabled?: boolean; secretRef?: object } }): boolean {
  return auth?.enabled ?? auth?.secretRef !== undefined;
}
