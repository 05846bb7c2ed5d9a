import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { clientWith, makeToken } from '../support/access.js';
import { restoreManifest, scheduleManifest } from '../support/backups.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, clusterPath, query, setManifest, TestHub, unique } from '../support/test-hub.js';

let hub: TestHub;
let asTenant: ReturnType<typeof clientWith>;
const native = { provider: 'native', context: 'dark', version: '3.6.17' };
const sidecar = (more: object = {}) => ({ sidecars: [{ name: 'side', image: 'example/side:1', ...more }] });

beforeAll(async () => {
  hub = await TestHub.start();
  await hub.ok('put', '/contexts/dark', { kubeconfig: kubeconfigFor(`https://127.0.0.1:${await closedPort()}`) });
  asTenant = clientWith(hub, (await makeToken(hub, { role: 'operator', namespaces: ['mine'] })).token);
});
afterAll(() => hub.stop());

const declare = (spec: object, id = `mine/${unique('db')}`) =>
  hub.request('post', '/apply', clusterManifest(id, { ...native, ...spec }));
const pathsIn = ({ body }: { body: { errors?: { path: string }[] } }) => body.errors?.map(({ path }) => path);

/** Stores a spec as an earlier release would have, for a cluster that has run with it. `spec` is SQL. */
const storeAsRunning = (name: string, spec: string) =>
  query(
    hub.databaseUrl,
    `UPDATE clusters SET spec = ${spec}, progress = progress || jsonb_build_object('applied', jsonb_build_object('spec', ${spec})) WHERE name = '${name}'`,
  );

describe('a tenant', () => {
  it.for<[string, object]>([
    ['containerSecurityContext.privileged', { containerSecurityContext: { privileged: true } }],
    ['securityContext.runAsUser', { securityContext: { runAsUser: 0 } }],
    ['serviceAccountName', { serviceAccountName: 'deployer' }],
    ['priorityClassName', { priorityClassName: 'system-node-critical' }],
    ['volumes[0].hostPath', { volumes: [{ name: 'root', hostPath: { path: '/' } }] }],
    ['volumes[0].nfs', { volumes: [{ name: 'share', nfs: { server: 'a', path: '/' } }] }],
    [
      'volumes[0].projected.sources[0].serviceAccountToken',
      { volumes: [{ name: 'token', projected: { sources: [{ serviceAccountToken: { path: 'a' } }] } }] },
    ],
    [
      'sidecars[0].securityContext.capabilities',
      sidecar({ securityContext: { capabilities: { add: ['SYS_ADMIN'] } } }),
    ],
    ['sidecars[0].ports[0].hostPort', sidecar({ ports: [{ containerPort: 1, hostPort: 1 }] })],
  ])('needs an admin for pod.%s', async ([path, pod]) => {
    const manifest = clusterManifest(`mine/${unique('db')}`, { ...native, pod });
    expect(pathsIn(await asTenant('post', '/apply', manifest).expect(403))).toContain(`spec.pod.${path}`);
    await hub.apply(manifest);
  });

  it('needs one in a set, a restore and a drill too', async () => {
    const pod = { serviceAccountName: 'deployer' };
    const backupTemplate = { source: { cluster: 'db' }, destination: { objectURLTemplate: 'file:///{{ .UID }}' } };
    const manifests = [
      setManifest('mine/a', {
        contextSelector: { matchLabels: { a: 'b' } },
        template: { spec: { ...native, context: undefined, pod } },
      }),
      restoreManifest('mine/a', {
        source: { backup: 'a' },
        clusterTemplate: { clusterName: 'a', spec: { ...native, pod } },
      }),
      scheduleManifest('mine/a', { schedule: '@daily', backupTemplate, drill: { context: 'dark', pod } }),
    ];
    for (const manifest of manifests)
      expect(pathsIn(await asTenant('post', '/apply', manifest).expect(403))).toEqual([
        expect.stringMatching(/pod.serviceAccountName$/),
      ]);
  });

  it("needs one for a system class in an operator's options", async () => {
    const spec = { ...native, provider: 'coreos', providerOptions: { priorityClassName: 'system-node-critical' } };
    const refusal = await asTenant('post', '/apply', clusterManifest('mine/urgent', spec)).expect(403);
    expect(pathsIn(refusal)).toEqual(['spec.providerOptions.priorityClassName']);
  });

  it('cannot take privileges that one override of its set has to its own image', async () => {
    const [dev, prod] = ['dev', 'prod'].map((stage) => ({ matchLabels: { stage } }));
    const [own, granted] = [{ image: { repository: 'example/mine' } }, { pod: { serviceAccountName: 'deployer' } }];
    const setWith = (template: object, ...overrides: [object, object][]) =>
      setManifest('mine/staged', {
        contextSelector: { matchLabels: { a: 'b' } },
        template: { spec: { provider: 'native', version: native.version, ...template } },
        overrides: overrides.map(([contextSelector, spec]) => ({ contextSelector, spec })),
      });
    await hub.apply(setWith({}, [dev!, own], [prod!, granted]));
    await asTenant('post', '/apply', setWith({ size: 5 }, [dev!, own], [prod!, granted])).expect(200);
    await asTenant('post', '/apply', setWith({}, [dev!, own], [dev!, granted])).expect(403);
    await asTenant('post', '/apply', setWith(granted, [dev!, own])).expect(403);
  });

  it('may give settings that grant nothing', async () => {
    const pod = {
      ...sidecar(),
      volumes: [{ name: 'scratch', emptyDir: {} }],
      securityContext: { runAsUser: 1000 },
      priorityClassName: 'high',
      imagePullSecrets: [{ name: 'mirror' }],
    };
    await asTenant('post', '/apply', clusterManifest('mine/plain', { ...native, pod })).expect(200);
  });

  it("may resize a cluster that has an admin's privileges, but not change what runs with them", async () => {
    await declare({ pod: { serviceAccountName: 'deployer' } }, 'mine/granted').expect(200);
    const patch = (spec: object) => asTenant('patch', clusterPath('mine/granted'), { spec });
    await patch({ size: 5 }).expect(200);
    await patch({ pod: sidecar() }).expect(403);
    await patch({ image: { repository: 'example/mine' } }).expect(403);
  });
});

describe('a load balancer with no TLS', () => {
  const open = { tls: { enabled: false }, expose: { type: 'LoadBalancer' } };
  const from = (...loadBalancerSourceRanges: string[]) => ({
    ...open,
    expose: { ...open.expose, loadBalancerSourceRanges },
  });

  it('needs a login, or source ranges that are not everyone', async () => {
    for (const spec of [open, from(), from('192.0.2.0/24', '0.0.0.0/0')])
      expect(pathsIn(await declare(spec).expect(422))).toEqual(['spec.expose.type']);
    for (const spec of [from('192.0.2.0/24'), { ...open, auth: { secretRef: { name: 'login' } } }])
      await declare(spec).expect(200);
  });

  it('that ran before the rule can still be edited, with a warning', async () => {
    await declare(from('192.0.2.0/24'), 'mine/old').expect(200);
    await storeAsRunning('old', "spec #- '{expose,loadBalancerSourceRanges}'");
    const { body } = await declare({ ...open, size: 5 }, 'mine/old').expect(200);
    expect(body.items[0].warnings).toContainEqual(expect.objectContaining({ path: 'spec.expose.type' }));
  });
});

it("keeps an image's tag and digest in step with the version", async () => {
  const digestOf = (digit: string) => `sha256:${digit.repeat(64)}`;
  expect(pathsIn(await declare({ image: { tag: 'v3.5.21-hardened' } }))).toEqual(['spec.image.tag']);
  await declare({ image: { digest: digestOf('a') } }, 'mine/pinned').expect(200);
  expect(pathsIn(await declare({ version: '3.6.18', image: { digest: digestOf('a') } }, 'mine/pinned'))).toEqual([
    'spec.image.digest',
  ]);
  await declare({ version: '3.6.18', image: { digest: digestOf('b') } }, 'mine/pinned').expect(200);
});

it('refuses a maintenance window that would be misread, unless a running cluster has it already', async () => {
  const withWindow = (more: object) => ({
    maintenance: { window: { schedule: '0 2 * * *', duration: '1h', ...more } },
  });
  const misread = withWindow({ schedule: '0 2 * * ? *', timeZone: 'BST' });
  expect(pathsIn(await declare(misread))).toEqual([
    'spec.maintenance.window.schedule',
    'spec.maintenance.window.timeZone',
  ]);
  await declare(withWindow({}), 'mine/windowed').expect(200);
  await storeAsRunning('windowed', `spec || '${JSON.stringify(misread)}'`);
  await hub.patchSpec('mine/windowed', { size: 5 });
});

it('refuses by name a field that the operator does not have', async () => {
  expect(pathsIn(await declare({ provider: 'kstone', pod: sidecar() }))).toEqual(['spec.pod.sidecars']);
  expect(pathsIn(await declare({ provider: 'coreos', image: { tag: 'a' } }))).toEqual(['spec.image.tag']);
});
