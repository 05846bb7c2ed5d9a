import type { V1PodSpec } from '@kubernetes/client-node';
import { shortName } from '../../lib/words.js';
import type { KubeClient } from './client.js';
import { execForOutput } from './exec.js';
import { POD, type Container, type ObjectReference, type Pod } from './objects.js';
import { desired, type Desired } from './owned-objects.js';
import { withoutSidecars } from './pods.js';

/** What a pod needs to be admitted and scheduled as a member was, and to read that member's files. */
export interface ReaderSettings {
  pod: Pick<V1PodSpec, 'securityContext' | 'tolerations' | 'nodeSelector' | 'imagePullSecrets' | 'priorityClassName'>;
  container: Pick<Container, 'securityContext' | 'resources'>;
}

const CONTAINER = 'reader';
const MOUNT = '/volume';
/** Operators differ in where they put etcd's folder. */
const PRINT_DATABASE = `
  file=$(find ${MOUNT} -maxdepth 5 -path '*/member/snap/db' -exec ls -t {} + 2>/dev/null | head -n 1)
  [ -n "$file" ] || { echo 'the volume has no database that can be read' >&2; exit 1; }
  exec cat "$file"`;

export function readerSettingsOf(member: Pod): ReaderSettings {
  const { securityContext, tolerations, nodeSelector, imagePullSecrets, priorityClassName, containers } =
    member.spec ?? {};
  const [etcd] = withoutSidecars(containers);
  return {
    pod: { securityContext, tolerations, nodeSelector, imagePullSecrets, priorityClassName },
    container: { securityContext: etcd?.securityContext, resources: etcd?.resources },
  };
}

export function readerOf({ namespace, name }: ObjectReference): ObjectReference {
  return { namespace, name: `${shortName(name, 56)}-reader` };
}

/** A pod that holds a stopped member's claim, read-only, for `readDatabase`. */
export function readerPod(claim: ObjectReference, image: string, settings?: ReaderSettings): Desired<Pod> {
  const volumeMounts = [{ name: 'data', mountPath: MOUNT, readOnly: true }];
  return desired(POD, {
    metadata: readerOf(claim),
    spec: {
      ...settings?.pod,
      automountServiceAccountToken: false,
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: 1,
      containers: [{ ...settings?.container, name: CONTAINER, image, command: ['sleep', '86400'], volumeMounts }],
      volumes: [{ name: 'data', persistentVolumeClaim: { claimName: claim.name, readOnly: true } }],
    },
  });
}

/** The member's `member/snap/db`, which has no hash. */
export function readDatabase(client: KubeClient, claim: ObjectReference, signal: AbortSignal): AsyncIterable<Buffer> {
  const command = { container: CONTAINER, command: ['sh', '-c', PRINT_DATABASE] };
  return execForOutput(client, readerOf(claim), command, signal);
}
