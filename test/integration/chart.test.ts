import { readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { chartFiles, GENERATED_FOLDER } from '../../scripts/chart-files.js';
import { customResourceDefinitions } from '../../src/api/crd.js';
import { SETTING_OPTIONS, variableOf } from '../../src/api/setting-options.js';
import { HUB_VERSION } from '../../src/lib/version.js';
import { readSettings } from '../../src/platform/config/settings.js';
import * as builtIn from '../../src/providers/index.js';
import { helm, startPrometheus } from '../sandbox/index.js';
import { CHART, CHECKOUT, EVERY_OPTION, renderChart } from '../support/chart.js';
import { east, noKubernetes } from '../support/kubernetes.js';
import { TestHub } from '../support/test-hub.js';

const ofKind = (objects: any[], wanted: string) => objects.filter(({ kind }) => kind === wanted);

async function settingsWith(values: object): Promise<Record<string, unknown>> {
  const [deployment] = ofKind(await renderChart(values), 'Deployment');
  const variables: any[] = deployment.spec.template.spec.containers[0].env;
  return Object.fromEntries(variables.map(({ name, value, valueFrom }) => [name, value ?? valueFrom.secretKeyRef]));
}

describe("the chart's files", () => {
  it('are current', async () => {
    const entries = await readdir(GENERATED_FOLDER, { recursive: true, withFileTypes: true });
    const found: Record<string, string> = {};
    for (const path of entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name)))
      found[relative(GENERATED_FOLDER, path)] = await readFile(path, 'utf8');
    expect(found, 'Run: npm run generate').toEqual(chartFiles());
  });

  it("carry the package's version", async () => {
    const chart = parse(await readFile(join(CHART, 'Chart.yaml'), 'utf8'));
    expect(chart).toMatchObject({ version: HUB_VERSION, appVersion: HUB_VERSION });
  });
});

describe.skipIf(noKubernetes)('the chart', () => {
  it('passes lint', async () => {
    expect(await helm(east, ['lint', '--strict', CHART], EVERY_OPTION)).toContain('0 chart(s) failed');
  });

  it("renders the hub's own CRDs and rules, unchanged", async () => {
    const objects = await renderChart(EVERY_OPTION);
    const specsOf = (list: any[]) => Object.fromEntries(list.map(({ metadata, spec }) => [metadata.name, spec]));
    expect(specsOf(ofKind(objects, 'CustomResourceDefinition'))).toEqual(
      specsOf(customResourceDefinitions(Object.values(builtIn))),
    );
    const rules = parse(await readFile(join(CHECKOUT, 'monitoring/alerts.yaml'), 'utf8'));
    expect(ofKind(objects, 'PrometheusRule')[0].spec).toEqual(rules);
  });

  it('has no built-in password, and makes none beside an existing Secret', async () => {
    const secrets = async (values: object) => ofKind(await renderChart(values), 'Secret');
    const twice = [...(await secrets({})), ...(await secrets({}))];
    expect(new Set(twice.flatMap(({ data }) => Object.values(data))).size).toBe(8);
    expect(await secrets({ existingSecret: 'keys' })).toEqual([]);
  });

  it("gives an admin's reach to its own namespace, unless told of others or none", async () => {
    expect(await settingsWith({})).toMatchObject({ ETCDHUB_ADMIN_NAMESPACES: 'platform' });
    expect(await settingsWith({ access: { adminNamespaces: [] } })).not.toHaveProperty('ETCDHUB_ADMIN_NAMESPACES');
  });

  it('turns values into settings', async () => {
    const { ETCDHUB_OIDC_ROLES: roles, ...settings } = await settingsWith(EVERY_OPTION);
    expect(JSON.parse(String(roles))).toEqual(EVERY_OPTION.access.oidc.roles);
    expect(settings).toMatchObject({
      ETCDHUB_LISTEN: '[::]:8420',
      ETCDHUB_FOLLOW_KSTONE: 'true',
      ETCDHUB_PROVIDERS: 'etcdhub-provider-pocket,@example/purse',
      ETCDHUB_CONTEXTS_NAMESPACE: 'platform',
      ETCDHUB_ADMIN_NAMESPACES: 'platform,ops',
      ETCDHUB_TRUSTED_PROXIES: '192.0.2.0/24,2001:db8::/32',
      ETCDHUB_ALLOW_ADDRESSES: '198.51.100.0/24,etcd.example',
      ETCDHUB_DENY_ADDRESSES: '203.0.113.0/24',
      ETCDHUB_OIDC_ISSUER: 'https://login.invalid',
      ETCDHUB_OIDC_AUDIENCE: 'etcdhub',
      ETCDHUB_OIDC_GROUPS_CLAIM: 'teams',
      ETCDHUB_OIDC_USERNAME_CLAIM: 'email',
      ETCDHUB_TLS_CERT_FILE: '/etc/etcdhub/tls/tls.crt',
      ETCDHUB_TLS_KEY_FILE: '/etc/etcdhub/tls/tls.key',
      ETCDHUB_PREVIOUS_ENCRYPTION_KEY: { name: 'keys', key: 'previous-encryption-key', optional: true },
      ETCDHUB_NOTIFY_FORMAT: 'slack',
    });
  });

  it.each(['configMap', 'secret'])("mounts Postgres' CA from a %s, where the hub looks for it", async (source) => {
    const [deployment] = ofKind(
      await renderChart({ database: { ca: { [source]: 'rds', key: 'bundle.pem' } } }),
      'Deployment',
    );
    const { containers, volumes } = deployment.spec.template.spec;
    const { name, projected } = volumes.at(-1);
    expect(projected.sources).toEqual([{ [source]: { name: 'rds', items: [{ key: 'bundle.pem', path: 'ca.crt' }] } }]);
    const { mountPath } = containers[0].volumeMounts.find((mount: any) => mount.name === name);
    expect(containers[0].env).toContainEqual({ name: 'PGSSLROOTCERT', value: `${mountPath}/ca.crt` });
  });

  it('leaves the user and group IDs to OpenShift', async () => {
    const contextsOf = async (...flags: string[]) =>
      (await renderChart({ trialPostgres: { enabled: true } }, 'platform', flags)).flatMap(
        ({ spec }) => spec?.template?.spec.securityContext ?? [],
      );
    expect((await contextsOf()).map(({ runAsUser }) => runAsUser)).toEqual([1000, 999]);
    const onOpenShift = await contextsOf('--api-versions=security.openshift.io/v1');
    expect(onOpenShift).toMatchObject([{ runAsNonRoot: true }, { runAsNonRoot: true }]);
    expect(JSON.stringify(onOpenShift)).not.toMatch(/"(runAsUser|runAsGroup|fsGroup)"/);
  });

  it.each([
    [{ database: { ca: { configMap: 'a', secret: 'b' } } }, /two CAs/],
    [{ replicaCount: 3 }, /replicaCount/],
    [{ access: { oidc: { ...EVERY_OPTION.access.oidc, roles: [{ group: 'a', role: 'root' }] } } }, /roles.0.role/],
    [{ access: { oidc: { issuer: 'https://login.invalid' } } }, /needs both issuer and audience/],
    [{ trialPostgres: { enabled: true }, database: { existingSecret: 'db' } }, /two databases/],
    [{ backupVolume: { create: true, existingClaim: 'old' } }, /two volumes/],
    [{ backupVolume: { create: true, accessMode: 'ReadWriteOnce' } }, /Every replica needs the backup volume/],
    [{ ingress: { enabled: true } }, /needs ingress.host/],
    [{ serviceAccount: { create: false } }, /set serviceAccount.name/],
  ])('refuses %j', async (values, message) => {
    await expect(renderChart(values)).rejects.toThrow(message);
  });

  it("has Prometheus store the fleet's series once, and each replica's own", async () => {
    const env = { ETCDHUB_METRICS_TOKEN: 'for-prometheus' };
    const first = await TestHub.start({ env });
    onTestFinished(() => first.stop().then(() => undefined));
    const second = await TestHub.start({ env: { ...env, ETCDHUB_DATABASE_URL: first.databaseUrl } });
    onTestFinished(() => second.stop().then(() => undefined));
    await first.addContexts(east);
    const hosts = [first, second].map(({ process }) => new URL(process.url).host);

    // This stands in for the operator, which makes a job of each endpoint and a target of each pod.
    const [monitor] = ofKind(await renderChart({ serviceMonitor: { enabled: true } }), 'ServiceMonitor');
    const rulesOf = (rules: any[]) =>
      rules.map(({ sourceLabels, targetLabel, replacement, ...rest }) => ({
        ...rest,
        source_labels: sourceLabels,
        target_label: targetLabel,
        replacement: replacement?.replace('etcdhub.platform.svc:8420', hosts[0]),
      }));
    const scrape_configs = monitor.spec.endpoints.map((endpoint: any, index: number) => ({
      job_name: `endpoint-${index}`,
      scrape_interval: '2s',
      honor_labels: endpoint.honorLabels,
      authorization: { credentials: env.ETCDHUB_METRICS_TOKEN },
      static_configs: hosts.map((host) => ({ targets: [host], labels: { pod: host, namespace: 'platform' } })),
      relabel_configs: rulesOf(endpoint.relabelings),
      metric_relabel_configs: rulesOf(endpoint.metricRelabelings),
    }));
    const prometheus = await startPrometheus({ 'config.yaml': JSON.stringify({ scrape_configs }) });
    onTestFinished(() => prometheus.stop());
    const jobsOf = async (query: string) => {
      const { data } = (await (await fetch(`${prometheus.url}/api/v1/query?query=${query}`)).json()) as any;
      return data.result.map(({ metric }: any) => metric.job).sort();
    };

    await expect.poll(() => jobsOf('up==1'), { timeout: 60_000 }).toEqual(['hub', 'hub', 'hub-fleet']);
    expect(await jobsOf('etcdhub_context_reachable')).toEqual(['hub-fleet']);
    expect(await jobsOf('etcdhub_database_up')).toEqual(['hub', 'hub']);
  });
});

it('sets only variables that the hub reads, to values that it accepts', async () => {
  const deployment = (await renderChart(EVERY_OPTION)).find(({ kind }) => kind === 'Deployment');
  const variables: { name: string; value?: string }[] = deployment.spec.template.spec.containers[0].env;
  const ours = variables.filter(({ name }) => name.startsWith('ETCDHUB_'));
  expect(Object.keys(SETTING_OPTIONS).map(variableOf)).toEqual(expect.arrayContaining(ours.map(({ name }) => name)));
  const keys = { adminToken: 'from-a-secret', encryptionKey: 'from-a-secret' };
  const settings = readSettings(keys, Object.fromEntries(ours.map(({ name, value }) => [name, value])));
  expect(settings.oidcRoles).not.toEqual([]);
});
