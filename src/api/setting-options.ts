import envPaths from 'env-paths';

export const DEFAULT_LISTEN = '127.0.0.1:8420';
export const ADMIN_TOKEN_FILE = 'admin-token';
/** Holds the port that the hub last listened on, so that the CLI sends the admin token to no other program. */
export const PORT_FILE = 'port';

export function defaultDataDir(): string {
  return envPaths('etcdhub', { suffix: '' }).data;
}

export interface SettingOption {
  /** What the flag's value is called in help. */
  value: string;
  help: string;
  default?: string;
}

/** Every setting of `etcdhub serve`. `pollInterval` is `--poll-interval` and `ETCDHUB_POLL_INTERVAL`. */
export const SETTING_OPTIONS = {
  listen: { value: 'host:port', help: 'address of the HTTP API', default: DEFAULT_LISTEN },
  tlsCertFile: { value: 'file', help: 'serve HTTPS with this certificate; it is read again when it changes' },
  tlsKeyFile: { value: 'file', help: "that certificate's key" },
  trustedProxies: { value: 'list', help: 'addresses or ranges whose X-Forwarded-For is believed' },
  databaseUrl: { value: 'url', help: 'Postgres to use; without it the hub runs its own' },
  dataDir: { value: 'folder', help: "the hub's own database and generated keys", default: defaultDataDir() },
  adminToken: { value: 'token', help: 'the token that may do everything; required with a database URL' },
  encryptionKey: { value: 'key', help: 'encrypts kubeconfigs and secrets; required with a database URL' },
  previousEncryptionKey: { value: 'key', help: 'the old key, to encrypt everything again with the new one' },
  hubKubeconfig: { value: 'file', help: 'follow EtcdCluster resources in this Kubernetes cluster' },
  contextsNamespace: { value: 'name', help: "where Secrets declare contexts; by default the pod's own, or etcdhub" },
  followKstone: {
    value: 'boolean',
    help: "follow kstone's own resources there too, in place of its controller",
    default: 'false',
  },
  defaultContext: { value: 'name', help: "the context of a cluster that names none, as kstone's resources do" },
  providers: { value: 'list', help: 'packages or files with further providers' },
  pollInterval: { value: 'duration', help: 'time between health polls', default: '10s' },
  resyncInterval: { value: 'duration', help: 'time between passes over a settled cluster', default: '5m' },
  contextConcurrency: { value: 'calls', help: 'calls in flight to one API server', default: '16' },
  backupDir: { value: 'folder', help: 'where file:// backups go; by default "backups" in the data folder' },
  scratchDir: { value: 'folder', help: "where a point in time is rebuilt; by default the system's temporary folder" },
  backupConcurrency: {
    value: 'count',
    help: 'slots for backups, which namespaces share; likewise for restores, and for drills',
    default: '4',
  },
  helperImage: {
    value: 'image',
    help: 'receives the snapshot in a restore; needs a shell',
    default: 'busybox:1.37',
  },
  eventRetention: { value: 'duration', help: 'how long events are kept', default: '30d' },
  metricsToken: {
    value: 'token',
    help: "bearer token for Prometheus; it opens nothing but the hub's and the members' metrics",
  },
  kstoneMetrics: { value: 'boolean', help: "serve kstone's metric names too", default: 'false' },
  notifyUrl: { value: 'url', help: 'webhook that is told when a finding opens or clears' },
  notifyFormat: { value: 'format', help: 'generic, slack or alertmanager', default: 'generic' },
  notifyToken: { value: 'token', help: 'bearer token for the webhook' },
  notifySeverity: { value: 'severity', help: 'the least that is sent: warning or critical', default: 'warning' },
  notifyAfter: {
    value: 'duration',
    help: 'how long a change must last to be sent; by default one round of inspections',
  },
  oidcIssuer: { value: 'url', help: 'accept bearer tokens from this OpenID Connect provider' },
  oidcAudience: { value: 'id', help: 'the audience that those must name' },
  oidcRoles: { value: 'yaml', help: 'a list of {group, role, namespaces, readKeys}' },
  oidcGroupsClaim: { value: 'claim', help: "the claim with a user's groups", default: 'groups' },
  oidcUsernameClaim: { value: 'claim', help: 'the claim that names a user in the audit log', default: 'email' },
  adminNamespaces: { value: 'list', help: "namespaces whose custom resources have an admin's reach, or *" },
  auditRetention: { value: 'duration', help: 'how long the audit log is kept', default: '365d' },
  allowAddresses: { value: 'list', help: 'the only hosts and ranges that users may have the hub dial' },
  denyAddresses: { value: 'list', help: 'hosts and ranges that they may not, besides link-local ones' },
  kubeconfigAllowCommands: { value: 'list', help: 'credential plugins that uploaded kubeconfigs may run' },
  kubeconfigAllowDirs: { value: 'list', help: 'folders whose files uploaded kubeconfigs may read' },
  kubeconfigAllowInsecure: { value: 'boolean', help: 'accept API servers without verified TLS', default: 'false' },
  postgresBin: { value: 'folder', help: 'programs for the hub\'s own Postgres, or "packaged"' },
  logLevel: { value: 'level', help: 'debug, info, warn, error or silent', default: 'info' },
} satisfies Record<string, SettingOption>;

export type SettingName = keyof typeof SETTING_OPTIONS;

/** Reads a setting that is a list. */
export function splitAtCommas(text = ''): string[] {
  return text.split(',').flatMap((item) => item.trim() || []);
}

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function variableOf(name: string): string {
  return `ETCDHUB_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}
