import { text } from 'node:stream/consumers';
import { failed, passed, skipped, type CheckResult, type CheckVerdict } from '../../../api/context-check.js';
import { openCommand } from '../../../clients/kube/exec.js';
import { POD, SERVICE, VOLUME, VOLUME_CLAIM, type Pod } from '../../../clients/kube/objects.js';
import { containerStatusOf, describeContainerRefusal, describePodState } from '../../../clients/kube/pods.js';
import { openTunnel } from '../../../clients/kube/port-forward.js';
import { latestWarningOf } from '../../../clients/kube/refusals.js';
import { runCheck } from '../../../core/contract/checks.js';
import type { TrialScope } from '../../../core/contract/provider.js';
import { pause, withDeadline } from '../../../lib/time.js';
import { formatSpan, sentence } from '../../../lib/words.js';
import { CLIENT_PORT } from '../../operator-kit/managed-spec.js';
import { podDefaultsFor } from '../../operator-kit/pod-defaults.js';
import { checkQuotas } from './quotas.js';
import { DATA_FOLDER, ETCD_CONTAINER, HELPER_CONTAINER, removeTrialObjects, trialObjects } from './trial-objects.js';

const POLL_MS = 500;
const EXCHANGE_MS = 20_000;

/** A script that fetches a URL. A new name takes a moment to resolve, and a resolver may remember that it did not. */
const FETCH =
  'for try in 1 2 3 4 5 6 7; do timeout 1 wget -q -Y off -O - "$1" 2>/dev/null && exit; sleep 1; done; timeout 3 wget -q -Y off -O - "$1"';

const REMEDIES = {
  admission: 'Change spec.pod so that the namespace admits it: its resources, securityContext or priorityClassName.',
  start:
    'Check the storage class, and spec.pod.tolerations and nodeSelector. If a node must be added first, give a longer timeout.',
  [ETCD_CONTAINER]: 'Name a mirror in spec.image.repository, and its Secret in spec.pod.imagePullSecrets.',
  [HELPER_CONTAINER]:
    "Restores and moves need it. Set the hub's ETCDHUB_HELPER_IMAGE to a copy of BusyBox that the nodes can pull.",
  portForward:
    'The hub reaches every member this way. Whatever stands before the API server must pass WebSockets, and the API server must reach the kubelets.',
  volume: "The volume must honour the pod's fsGroup. Otherwise set spec.pod.securityContext to the IDs that own it.",
  dns: "Members find each other by such names. Check the cluster's DNS, and that NetworkPolicies let pods reach it.",
};

function hasTried(pod: Pod, name: string): boolean {
  const container = containerStatusOf(pod, name);
  return Boolean(container && (!container.state?.waiting || describeContainerRefusal(container)));
}

async function untilTried({ kube, signal, timeoutMs }: TrialScope, created: Pod): Promise<Pod> {
  for (const endsAt = Date.now() + timeoutMs; ; await pause(POLL_MS, signal)) {
    const pod = (await kube.get(POD, created.metadata, { signal })) ?? created;
    if (Date.now() > endsAt || [ETCD_CONTAINER, HELPER_CONTAINER].every((name) => hasTried(pod, name))) return pod;
  }
}

/** Under a class that retains its volumes, each check would otherwise leave one behind. */
async function judgeStart({ kube, signal, timeoutMs }: TrialScope, pod: Pod): Promise<CheckVerdict> {
  const claim = await kube.get(VOLUME_CLAIM, pod.metadata, { signal });
  const name = claim?.spec?.volumeName;
  const volume = name && (await kube.get(VOLUME, { name }, { signal }).catch(() => undefined));
  if (volume && volume.metadata.annotations?.['pv.kubernetes.io/provisioned-by'])
    await kube.patch(VOLUME, volume.metadata, { spec: { persistentVolumeReclaimPolicy: 'Delete' } }, { signal });
  if (hasTried(pod, ETCD_CONTAINER)) return passed(`The trial pod got its volume, and the node ${pod.spec?.nodeName}.`);
  const warning = await latestWarningOf(kube, claim && !name ? claim : pod, signal);
  return failed(
    `After ${formatSpan(timeoutMs)} the trial pod is ${sentence(describePodState(pod))} ${warning ?? ''}`.trim(),
    REMEDIES.start,
  );
}

function judgeImage(pod: Pod, name: string): CheckVerdict {
  const container = containerStatusOf(pod, name);
  if (!container || !hasTried(pod, name)) return skipped('The container did not start in time.');
  const { exitCode, message = '' } = container.state?.terminated ?? {};
  const fault = exitCode
    ? `ended with exit code ${exitCode} (${message.trim()})`
    : describeContainerRefusal(container)?.replace(/^/, 'is ');
  const image = pod.spec?.containers.find((one) => one.name === name)?.image;
  return fault ? failed(`The container ${sentence(fault)}`, REMEDIES[name] ?? '') : passed(`${image} runs.`);
}

function exchanges({ kube, signal: parent }: TrialScope, pod: Pod): [string, () => Promise<CheckVerdict>, string][] {
  const { name, namespace } = pod.metadata;
  const run = (script: string, argument: string): Promise<string> =>
    withDeadline(EXCHANGE_MS, parent, async (signal) => {
      const command = ['sh', '-c', script, HELPER_CONTAINER, argument];
      return text(await openCommand(kube, pod.metadata, { container: HELPER_CONTAINER, command }, signal));
    });
  const expectName = (reply: string, message: string): CheckVerdict => {
    if (!reply.includes(name)) throw new Error('Something else answered');
    return passed(message);
  };
  const forward = (): Promise<string> =>
    withDeadline(EXCHANGE_MS, parent, async (signal) => {
      const tunnel = await openTunnel(kube, pod.metadata, CLIENT_PORT, signal);
      tunnel.write('GET /name HTTP/1.0\r\n\r\n');
      return text(tunnel);
    });
  const host = `${name}.${name}.${namespace}.svc`;
  return [
    [
      'Exec',
      async () => expectName(await run('echo "$1"', name), 'The hub can run a command in the pod.'),
      REMEDIES.portForward.replace('reaches every member', 'sends snapshots'),
    ],
    [
      'Volume',
      async () =>
        expectName(
          await run(`cd ${DATA_FOLDER} && echo "$1" > name && sync && cat name`, name),
          "The pod's user can write to the volume.",
        ),
      REMEDIES.volume,
    ],
    [
      'DNS',
      async () => expectName(await run(FETCH, `http://${host}:${CLIENT_PORT}/name`), `${host} leads to the pod.`),
      REMEDIES.dns,
    ],
    [
      'Port-forward',
      async () => expectName(await forward(), 'The hub reaches a port of the pod.'),
      REMEDIES.portForward,
    ],
  ];
}

async function tryPod(
  scope: TrialScope,
  { service, claim, pod: wanted }: ReturnType<typeof trialObjects>,
): Promise<CheckResult[]> {
  const { kube, signal } = scope;
  let pod = wanted;
  const start = async (): Promise<CheckVerdict> => {
    await kube.create(SERVICE, service, { signal });
    await kube.create(VOLUME_CLAIM, claim, { signal });
    pod = await untilTried(scope, await kube.create(POD, wanted, { signal }));
    return judgeStart(scope, pod);
  };
  const results = [
    await runCheck('Trial pod', start, REMEDIES.admission),
    { check: 'etcd image', ...judgeImage(pod, ETCD_CONTAINER) },
    { check: 'Helper image', ...judgeImage(pod, HELPER_CONTAINER) },
  ];
  const isRunning = containerStatusOf(pod, HELPER_CONTAINER)?.state?.running;
  for (const [check, judge, remedy] of exchanges(scope, pod))
    results.push(isRunning ? await runCheck(check, judge, remedy) : { check, ...skipped('The helper did not run.') });
  return results;
}

/** Runs a pod as a member would run, and tries each way in which the hub and the members use one. */
export async function tryContext(scope: TrialScope): Promise<CheckResult[]> {
  const { kube, signal } = scope;
  const defaults = await podDefaultsFor(scope);
  const objects = trialObjects(scope, defaults);
  let admitted: Pod | undefined;
  const admit = async (): Promise<CheckVerdict> => {
    admitted = await kube.create(POD, objects.pod, { signal, dryRun: true });
    return passed(`A member's pod is admitted${defaults.assignedIds ? ', with the IDs that OpenShift assigns' : ''}.`);
  };
  const admission = await runCheck('Admission', admit, REMEDIES.admission);
  const quotas = await runCheck('Quotas', () => checkQuotas(scope, admitted ?? objects.pod));
  if (!admitted) return [admission, quotas];
  try {
    return [admission, quotas, ...(await tryPod(scope, objects))];
  } finally {
    await removeTrialObjects(scope);
  }
}
