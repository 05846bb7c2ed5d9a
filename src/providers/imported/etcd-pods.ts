import type { V1Container } from '@kubernetes/client-node';
import type { Labels } from '../../api/metadata.js';
import { etcdVariableOf } from '../../api/quota.js';
import type { Pod } from '../../clients/kube/objects.js';
import { parseEndpoint, type Endpoint } from '../../lib/address.js';
import { CLIENT_PORT } from '../operator-kit/managed-spec.js';

/** Labels that differ between the pods of one workload, or change with its next release. */
const UNSTABLE_LABEL =
  /^(statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index|controller-revision-hash|pod-template-(hash|generation)|helm\.sh\/chart|(app\.kubernetes\.io\/)?version|chart|etcd_node|etcd\.improbable\.io\/peer-name|etcdhub\.dev\/(peer|voter|cluster-uid)|tapp_.*)$/;

const ETCD_PROGRAM = /(^|[\s/])etcd(\s|$)/;
const ETCD_IMAGE = /(^|\/)(mirrored-coreos-|hardened-)?etcd(-wrapper|-amd64|-arm64)?([:@]|$)/;
const NOT_A_MEMBER = /(^|\s)(grpc-proxy|gateway)(\s|$)/;

function commandLine({ command = [], args = [] }: V1Container): string {
  return [...command, ...args].join(' ');
}

/** The value of an etcd flag, from the command line or else from its variable. */
export function settingOf(container: V1Container, flag: string): string | undefined {
  const given = new RegExp(`--${flag}[= ]+["']?([^\\s"']+)`).exec(commandLine(container))?.[1];
  return given ?? container.env?.find(({ name }) => name === etcdVariableOf(flag))?.value;
}

/** An etcd image is also used for backups, proxies and debugging, and a member may be started by a script. */
function runsMember(container: V1Container): boolean {
  const line = commandLine(container);
  if (NOT_A_MEMBER.test(line)) return false;
  if (/(^|\/)etcd$/.test(container.command?.[0] ?? '')) return true;
  // OpenShift's image is named by its digest alone, and a mirror may give any image any name.
  if (container.name === 'etcd' && settingOf(container, 'listen-client-urls')) return true;
  if (!ETCD_IMAGE.test(container.image ?? '')) return false;
  const listens = container.ports?.some(({ containerPort }) => containerPort === CLIENT_PORT);
  return !container.command || ETCD_PROGRAM.test(line) || Boolean(listens);
}

export function memberContainerOf({ spec }: Pod): V1Container | undefined {
  return spec?.containers.find(runsMember);
}

export function isEtcdPod({ metadata, spec, status }: Pod): boolean {
  const isTransient = metadata.ownerReferences?.some(({ kind }) => kind === 'Job') || status?.phase === 'Succeeded';
  return !isTransient && (spec?.containers.some(runsMember) ?? false);
}

export function stableLabels({ metadata }: Pod): Labels {
  return Object.fromEntries(Object.entries(metadata.labels ?? {}).filter(([key]) => !UNSTABLE_LABEL.test(key)));
}

/** Where the member listens, if its flags or variables say. Port-forward reaches only the pod's loopback. */
export function listenerOf(
  pod: Pod,
  flag = 'listen-client-urls',
): (Pick<Endpoint, 'tls' | 'port'> & { isOnLoopback: boolean }) | undefined {
  const container = memberContainerOf(pod);
  const urls = ((container && settingOf(container, flag)) ?? '').split(',');
  const onLoopback = urls.find((url) => /\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):/.test(url));
  // The host may be a variable that only the pod can expand.
  const endpoint = parseEndpoint((onLoopback ?? urls[0])?.replace(/\/\/.*:(?=\d+\/?$)/, '//host:') ?? '');
  return endpoint && { tls: endpoint.tls, port: endpoint.port, isOnLoopback: onLoopback !== undefined };
}
