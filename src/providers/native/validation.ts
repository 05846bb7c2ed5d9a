import { posix } from 'node:path';
import type { ClusterSpec } from '../../api/cluster.js';
import {
  describeFault,
  describeNoUpgradePath,
  knownFaultOf,
  removalOfFlag,
  upgradePath,
} from '../../api/etcd-releases.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { compareVersions } from '../../api/version.js';
import type { RunningCluster } from '../../core/contract/admission.js';
import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { sameJson } from '../../lib/json.js';
import { compareQuantities } from '../../lib/quantity.js';
import { suggest } from '../../lib/words.js';
import {
  checkLearnersExist,
  checkManaged,
  checkReservedKeys,
  checkStorageAndTlsKept,
  warnOfUpgradePath,
} from '../operator-kit/checks.js';
import { checkBalancerClassKept, checkExposure, warnOfExposure } from './exposure-checks.js';
import { DATA_PATH, TLS_PATH } from './pod-template.js';
import { checkSpread, checkSpreadChange, warnOfSpread, warnOfSpreadChange } from './spread-checks.js';

const HUB_KEY = /^(etcdhub\.dev\/|app\.kubernetes\.io\/managed-by$)/;

function checkRemovedFlags({ args = [], version }: ClusterSpec): FieldProblem[] {
  return args.flatMap((arg, index) => {
    const minor = removalOfFlag(arg, version);
    const message = `etcd 3.${minor} has dropped this flag, and does not start with it. Remove it.`;
    return problemIf(minor, `spec.args[${index}]`, message);
  });
}

function checkTag({ image, version }: ClusterSpec): FieldProblem[] {
  const named = /^v?(3\.\d+\.\d+)/.exec(image?.tag ?? '')?.[1];
  const message = `Names etcd ${named}, and spec.version is ${version}. Change them together.`;
  return problemIf(named && compareVersions(named, version) !== 0, 'spec.image.tag', message);
}

/** A sidecar may mount the hub's own volumes. */
function checkVolumes({ pod = {}, tls }: ClusterSpec): FieldProblem[] {
  const { volumes = [], sidecars = [], volumeMounts = [] } = pod;
  const names = ['data', ...(tls?.enabled ? ['tls'] : []), ...volumes.map(({ name }) => name)];
  const reserved = 'The hub uses this name. Choose another.';
  const checkMounts = (mounts: { name: string }[], path: string): FieldProblem[] =>
    mounts.flatMap(({ name }, index) =>
      problemIf(
        !names.includes(name),
        `${path}.volumeMounts[${index}].name`,
        `Is not in spec.pod.volumes. ${suggest(name, names)}`,
      ),
    );
  const hidesOwn = (path: string): boolean =>
    [DATA_PATH, TLS_PATH].some((own) => `${posix.resolve('/', path)}/`.startsWith(`${own}/`));
  return [
    ...volumes.flatMap(({ name }, index) =>
      problemIf(['data', 'tls'].includes(name), `spec.pod.volumes[${index}].name`, reserved),
    ),
    ...sidecars.flatMap(({ name }, index) => problemIf(name === 'etcd', `spec.pod.sidecars[${index}].name`, reserved)),
    ...sidecars.flatMap((sidecar, index) => checkMounts(sidecar.volumeMounts ?? [], `spec.pod.sidecars[${index}]`)),
    ...checkMounts(volumeMounts, 'spec.pod'),
    ...volumeMounts.flatMap(({ mountPath }, index) =>
      problemIf(
        hidesOwn(mountPath),
        `spec.pod.volumeMounts[${index}].mountPath`,
        "Would hide the member's data or certificates. Choose another path.",
      ),
    ),
  ];
}

/** A tag or digest that stays would leave the members on their old version. */
function checkPinsFollow(stored: ClusterSpec, { version, image }: ClusterSpec): FieldProblem[] {
  const message = `Belongs to etcd ${stored.version}. Give that of ${version} in the same edit as spec.version, or remove it.`;
  const isStale = (pin: 'tag' | 'digest'): unknown =>
    stored.version !== version && image?.[pin] && image[pin] === stored.image?.[pin];
  return (['tag', 'digest'] as const).flatMap((pin) => problemIf(isStale(pin), `spec.image.${pin}`, message));
}

export function validate(declaration: Declaration): FieldProblem[] {
  const { spec } = declaration;
  const { version = '' } = spec;
  const known = knownFaultOf(version);
  return [
    ...checkManaged(declaration),
    ...checkLearnersExist(spec),
    // A cluster that already runs a faulty version may be adopted, so that it can be upgraded.
    ...(known?.corrupts && !spec.adopt ? [{ path: 'spec.version', message: describeFault(version, known) }] : []),
    ...checkRemovedFlags(spec),
    ...checkTag(spec),
    ...checkVolumes(spec),
    ...checkExposure(declaration),
    ...checkSpread(spec),
    ...(['labels', 'annotations'] as const).flatMap((field) =>
      checkReservedKeys(spec, field, HUB_KEY, 'The hub', 'expose'),
    ),
    ...checkReservedKeys(spec, 'labels', HUB_KEY, 'The hub'),
    ...checkReservedKeys(spec, 'annotations', HUB_KEY, 'The hub'),
  ];
}

function faultInVersionChange(from: string, next: ClusterSpec): string | undefined {
  const { version: to = '' } = next;
  const order = compareVersions(to, from);
  if (order === 0) return undefined;
  if (order < 0)
    return `The members run ${from}, and the hub never downgrades. Use that or a later release, or restore an earlier backup into a new cluster.`;
  const known = knownFaultOf(to);
  if (known) return describeFault(to, known);
  return upgradePath(from, to, maintenancePolicyOf(next).upgradeVia) ? undefined : describeNoUpgradePath(from, to);
}

export function validateChange(
  stored: ClusterSpec,
  next: ClusterSpec,
  running: RunningCluster | undefined,
): FieldProblem[] {
  const from = running?.settledVersion ?? running?.spec.version;
  const fault = from && stored.version !== next.version ? faultInVersionChange(from, next) : undefined;
  // An increase in size that the volumes never reached can be taken back.
  const size = (running?.spec ?? stored).storage?.size ?? 0;
  const shrinks = compareQuantities(next.storage?.size ?? 0, size) < 0;
  const isSpread = Boolean(stored.spread ?? next.spread);
  const storage = isSpread ? stored.storage : { ...next.storage, size: stored.storage?.size };
  return [
    ...checkStorageAndTlsKept(stored, { ...next, storage }),
    ...(isSpread ? checkSpreadChange(stored, next) : []),
    ...checkPinsFollow(stored, next),
    ...checkBalancerClassKept(stored, next),
    ...problemIf(shrinks, 'spec.storage.size', `Volumes only grow. Use ${size} or more.`),
    ...problemIf(fault, 'spec.version', fault ?? ''),
  ];
}

export function warnOfChange(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
  return [
    ...warnOfUpgradePath(stored, next),
    ...problemIf(
      !sameJson(stored.tls, next.tls),
      'spec.tls',
      'If this is another CA, the hub rotates to it, and restarts each member once.',
    ),
    ...problemIf(
      stored.expose?.serviceName !== next.expose?.serviceName,
      'spec.expose.serviceName',
      'The Service of the former name is deleted, so applications must dial the new one.',
    ),
    ...((stored.spread ?? next.spread) ? warnOfSpreadChange(stored, next) : []),
  ];
}

export function warnOf(spec: ClusterSpec): FieldProblem[] {
  const { caSecretRef, issuerRef } = spec.tls ?? {};
  const shared =
    'The members accept every client certificate that this CA signs, for any purpose. Use a CA that signs for this cluster alone.';
  return [
    ...warnOfExposure(spec),
    ...warnOfSpread(spec),
    ...problemIf(caSecretRef ?? issuerRef, `spec.tls.${issuerRef ? 'issuerRef' : 'caSecretRef'}`, shared),
  ];
}
