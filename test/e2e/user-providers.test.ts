import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeInAll } from '../support/breadth.js';
import { SUBJECTS, type Subject } from '../support/contract-subjects.js';
import { installCrd } from '../support/crds.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { clusterManifest, TestHub } from '../support/test-hub.js';
import { readWrite, untilUser, userManifest } from '../support/users.js';

describeInAll(noKubernetes)('users under a stand-in for each operator', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it.for([
    ['coreos, ON2IT', 'Certificate', true],
    ['druid', 'Certificate', true],
    ['cozystack', 'Certificate', true],
    ['kstone', 'Certificate', true],
    ['improbable, original', 'Password', false],
    ['etcd-io', 'Password', false],
  ] as const)('are made under %s, with a %s', async ([name, login, hasTls], { onTestFinished }) => {
    const subject: Subject = SUBJECTS[name];
    for (const crd of subject.crds ?? []) await installCrd(east, crd);
    const namespace = await new Namespace(east).create();
    const [id, user] = [`${namespace.name}/db`, `${namespace.name}/app`];
    onTestFinished(() => hub.delete(id, 'Orphan').then(() => namespace.remove()));
    await hub.apply(
      clusterManifest(id, {
        provider: subject.type,
        context: 'east',
        ...subject.spec(),
        auth: hasTls ? { enabled: true } : undefined,
      }),
      userManifest(user, { cluster: 'db', ...readWrite('/app/'), deliverTo: [{}] }),
    );
    await subject.bringUp?.(namespace);
    const { endpoints } = (await hub.until(id, 'Ready')).status;
    await untilUser(hub, user, { status: hasTls ? 'True' : 'False' }, 'Enforced');
    await untilUser(hub, user);
    const secret = await namespace.secretValues('app-etcd');
    expect([secret.endpoints, 'password' in secret, 'ca.crt' in secret]).toEqual([
      endpoints.join(),
      login === 'Password',
      hasTls,
    ]);
    const put = async (key: string) =>
      (await hub.cli(['connect', id, '--user', 'app', '--', newestEtcd.etcdctl, 'put', key, 'x'])).code;
    expect([await put('/app/a'), await put('/other')]).toEqual([0, hasTls ? 1 : 0]);
  });
});
