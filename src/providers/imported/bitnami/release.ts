import { posix } from 'node:path';
import type { KeyRef, PodCredentials } from '../../../api/connection.js';
import type { Pod } from '../../../clients/kube/objects.js';
import { isEmpty } from '../../../lib/json.js';
import { memberContainerOf } from '../etcd-pods.js';

// What a pod of Bitnami's etcd chart shows of its release.

function variableOf(pod: Pod, name: string): string | undefined {
  return memberContainerOf(pod)?.env?.findLast((one) => one.name === name)?.value;
}

/** The name of the release's StatefulSet and Service. Returns `undefined` for a pod that is not the chart's. */
export function releaseNameOf(pod: Pod): string | undefined {
  const isChart = variableOf(pod, 'ETCD_ON_K8S') ?? variableOf(pod, 'ALLOW_NONE_AUTHENTICATION');
  return isChart && pod.metadata.ownerReferences?.find(({ kind }) => kind === 'StatefulSet')?.name;
}

/** The key of a Secret that a variable stands for, as its value or as the path of a mounted file. */
function keyOf(pod: Pod, variable: string): KeyRef | undefined {
  const container = memberContainerOf(pod);
  const { value = '', valueFrom } = container?.env?.findLast(({ name }) => name === variable) ?? {};
  if (valueFrom?.secretKeyRef) return { secret: valueFrom.secretKeyRef.name, key: valueFrom.secretKeyRef.key };
  const { dir, base: key } = posix.parse(value);
  const mount = container?.volumeMounts?.find(({ mountPath }) => posix.resolve('/', mountPath) === dir);
  const volume = pod.spec?.volumes?.find(({ name }) => name === mount?.name);
  const secret = volume?.secret?.secretName ?? volume?.projected?.sources?.[0]?.secret?.name;
  return secret ? { secret, key } : undefined;
}

/** The chart's own probes show the server's certificate as a client's, so the hub can too. */
export function credentialsOfRelease(pod: Pod): PodCredentials | undefined {
  const [ca, cert] = [keyOf(pod, 'ETCD_TRUSTED_CA_FILE'), keyOf(pod, 'ETCD_CERT_FILE')];
  const files = ca && { ca, cert, key: keyOf(pod, 'ETCD_KEY_FILE') };
  const password = keyOf(pod, 'ETCD_ROOT_PASSWORD') ?? keyOf(pod, 'ETCD_ROOT_PASSWORD_FILE');
  const credentials = { ...files, ...(password && { password }) };
  return isEmpty(credentials) ? undefined : credentials;
}
