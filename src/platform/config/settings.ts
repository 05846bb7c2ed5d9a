import { isAbsolute, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { groupGrantSchema } from '../../api/access.js';
import { imageSchema } from '../../api/image.js';
import { dnsLabel } from '../../api/metadata.js';
import {
  flagOf,
  SETTING_OPTIONS,
  splitAtCommas,
  variableOf,
  type SettingName,
  type SettingOption,
} from '../../api/setting-options.js';
import { booleanText, durationText, findProblems } from '../../api/validation.js';
import { isAddressRule, isNetwork } from '../../lib/address-policy.js';
import { isLoopback, parseAddress, type Address } from '../../lib/address.js';
import { StartupError, type FieldProblem } from '../../lib/errors.js';
import { durationMs } from '../../lib/time.js';

function duration(shortest: string, longest: string): z.ZodType<number, string> {
  return durationText(shortest, longest).transform(durationMs);
}

const list = z
  .string()
  .default('')
  .transform((text) => splitAtCommas(text));

const folder = z.string().transform((path) => resolve(path));

const token = z
  .string()
  .trim()
  .regex(/^[!-~]+$/, 'Must be printable ASCII with no spaces');

const addressRules = list.refine(
  (entries) => entries.every(isAddressRule),
  'Must be addresses, ranges or host names, with commas between, such as 10.0.0.0/8, *.example.com',
);

const groupGrants = z
  .string()
  .default('[]')
  .transform((text) => {
    const document = parseDocument(text);
    return document.errors.length > 0 ? text : (document.toJS() as unknown);
  })
  .pipe(z.array(groupGrantSchema, 'Must be a YAML or JSON list, such as [{group: sre, role: admin}]'));

/** Whether the URL's content is safe from tampering in transit: HTTPS, or HTTP on loopback. */
export function isSafeToTrust(url: string): boolean {
  const parsed = URL.parse(url);
  return parsed?.protocol === 'https:' || (parsed?.protocol === 'http:' && isLoopback(url));
}

const schema = z.object({
  listen: z
    .string()
    .transform((text) => parseAddress(text.startsWith(':') ? `0.0.0.0${text}` : text))
    .pipe(z.custom<Address>(Boolean, 'Must be host:port, such as 127.0.0.1:8420')),
  tlsCertFile: z.string().optional(),
  tlsKeyFile: z.string().optional(),
  trustedProxies: list.refine((entries) => entries.every(isNetwork), 'Must be addresses or ranges, such as 10.0.0.0/8'),
  databaseUrl: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'Must be a URL such as postgres://user:password@host:5432/etcdhub')
    .optional(),
  dataDir: folder,
  adminToken: token.optional(),
  encryptionKey: z.string().trim().min(1).optional(),
  previousEncryptionKey: z.string().trim().min(1).optional(),
  hubKubeconfig: z.string().optional(),
  contextsNamespace: dnsLabel.optional(),
  followKstone: booleanText,
  defaultContext: dnsLabel.optional(),
  providers: list,
  pollInterval: duration('100ms', '1h'),
  resyncInterval: duration('1s', '24h'),
  contextConcurrency: z.coerce.number('Must be a whole number').int().min(1).max(1000),
  backupDir: folder.optional(),
  scratchDir: folder.optional(),
  backupConcurrency: z.coerce.number('Must be a whole number').int().min(1).max(100),
  helperImage: imageSchema,
  eventRetention: duration('1s', '3650d'),
  metricsToken: token.optional(),
  kstoneMetrics: booleanText,
  notifyUrl: z
    .string()
    .trim()
    .refine((text) => /^https?:\/\//.test(text) && URL.canParse(text), 'Must be an http:// or https:// URL')
    .optional(),
  notifyFormat: z.enum(['generic', 'slack', 'alertmanager']),
  notifyToken: token.optional(),
  notifySeverity: z.enum(['warning', 'critical']),
  notifyAfter: duration('0s', '24h').optional(),
  oidcIssuer: z.string().trim().refine(isSafeToTrust, 'Must be an https:// URL').optional(),
  oidcAudience: z.string().trim().optional(),
  oidcRoles: groupGrants,
  oidcGroupsClaim: z.string().trim(),
  oidcUsernameClaim: z.string().trim(),
  adminNamespaces: list.refine(
    (names) => names.every((name) => name === '*' || dnsLabel.safeParse(name).success),
    'Must be namespaces with commas between, or *',
  ),
  auditRetention: duration('1s', '3650d'),
  allowAddresses: addressRules,
  denyAddresses: addressRules,
  kubeconfigAllowCommands: list,
  kubeconfigAllowDirs: list.refine(
    (folders) => folders.every(isAbsolute),
    'Must be absolute paths, with commas between',
  ),
  kubeconfigAllowInsecure: booleanText,
  postgresBin: z.string().optional(),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']),
} satisfies Record<SettingName, z.ZodType>);

/** The settings as given, checked. Durations are in milliseconds. */
export type GivenSettings = z.output<typeof schema>;

/** The settings that a running hub has: the database and both keys are known by now. */
export type Settings = GivenSettings & { databaseUrl: string; adminToken: string; encryptionKey: string };

export const SETTINGS = Symbol('Settings');

/** The interval that a poll's deadlines derive from. Shorter deadlines would take a busy member for a dead one. */
export function deadlineBaseMsOf({ pollInterval }: Pick<Settings, 'pollInterval'>): number {
  return Math.max(pollInterval, 2000);
}

/** The time between two rounds of inspections: a minute, unless the polls are very frequent or rarer than that. */
export function inspectionRoundMsOf({ pollInterval }: Pick<Settings, 'pollInterval'>): number {
  return Math.max(pollInterval, Math.min(6 * pollInterval, 60_000));
}

/** In each pair, the first setting requires the second. */
const REQUIRED_WITH = [
  ['tlsCertFile', 'tlsKeyFile'],
  ['tlsKeyFile', 'tlsCertFile'],
  ['oidcIssuer', 'oidcAudience'],
  ['oidcIssuer', 'oidcRoles'],
  ['oidcRoles', 'oidcIssuer'],
] as const;

function describeSettingProblem({ path, message }: FieldProblem): string {
  const [, name = '', inside] = /^(\w*)(.*)$/s.exec(path) ?? [];
  return `${variableOf(name)} (${flagOf(name)}): ${inside ? `${inside}: ` : ''}${message}`;
}

/** A flag beats a variable, and an empty value counts as unset. */
export function readSettings(
  flags: Partial<Record<SettingName, string>>,
  environment: NodeJS.ProcessEnv,
): GivenSettings {
  const options = Object.entries(SETTING_OPTIONS) as [SettingName, SettingOption][];
  const given = Object.fromEntries(
    options.map(([name, option]) => [name, flags[name] || environment[variableOf(name)] || option.default]),
  );
  const problems = findProblems(schema, given);
  for (const path of ['adminToken', 'encryptionKey']) {
    if (!given.databaseUrl || given[path]) continue;
    problems.push({ path, message: 'Is required with a database URL. Make one with: openssl rand -hex 32' });
  }
  for (const [one, path] of REQUIRED_WITH)
    if (given[one] && given[one] !== '[]' && !given[path])
      problems.push({ path, message: `Is required with ${variableOf(one)}.` });
  if (problems.length === 0) return schema.parse(given);
  throw new StartupError(problems.map(describeSettingProblem).join('\n'));
}
