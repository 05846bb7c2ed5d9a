import { hasLogins } from '../../api/exposure.js';
import { dnsLabel, qualifiedName, type ObjectName } from '../../api/metadata.js';
import type { UserManifest } from '../../api/user.js';
import { ROOT } from '../../clients/etcd/users.js';
import { blocked, wait, type Requeue } from '../../core/contract/hook-result.js';
import {
  describeDatabaseBehind,
  hasBegun,
  isDatabaseBehind,
  type ClusterRecord,
} from '../../core/inventory/clusters/cluster.entity.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { layoutsOf } from './secret-formats.js';

function indexOfTwin(keys: string[], index: number): number | undefined {
  const first = keys.indexOf(keys[index] ?? '');
  return first < index ? first : undefined;
}

function checkTargets({ metadata, spec }: UserManifest): FieldProblem[] {
  const targets = spec.deliverTo ?? [];
  const secrets = targets.flatMap((target, index) =>
    layoutsOf(metadata.name, target).map(({ name }) => ({
      index,
      key: `${target.context} ${target.namespace ?? metadata.namespace} ${name}`,
    })),
  );
  const keys = secrets.map(({ key }) => key);
  return targets.flatMap((target, index) => {
    const [at, { format, secretName }] = [`spec.deliverTo[${index}]`, target];
    const isTwice = secrets.some((one, place) => one.index === index && indexOfTwin(keys, place) !== undefined);
    const label = layoutsOf(metadata.name, target)[0]?.labels;
    const isUnnamed =
      label && !(secretName && Object.values(label).every((value) => dnsLabel.safeParse(value).success));
    return [
      ...problemIf(isTwice, `${at}.secretName`, 'Names the same Secret as an earlier target. Remove one.'),
      ...problemIf(
        isUnnamed,
        `${at}.secretName`,
        "Give the name of Cluster API's Cluster. Both Secrets are named after it.",
      ),
      ...problemIf(
        format !== 'Default' && spec.login === 'Password',
        `${at}.format`,
        `${format} takes no password. Set spec.login to Certificate.`,
      ),
      ...problemIf(
        format === 'Kamaji' && !spec.root,
        `${at}.format`,
        'Kamaji makes users of its own. Set spec.root, in place of spec.permissions.',
      ),
    ];
  });
}

/** What is wrong with a user, whatever its cluster is like. */
export function checkUserAlone(manifest: UserManifest): FieldProblem[] {
  const { metadata, spec } = manifest;
  const prefixes = (spec.permissions ?? []).map(({ prefix }) => prefix);
  const isReserved =
    [ROOT, `${spec.cluster}-client`].includes(metadata.name) || /^etcdhub(-peer|-check)?$/.test(metadata.name);
  return [
    ...problemIf(
      isReserved,
      'metadata.name',
      'etcd or the hub has a user or a certificate of this name. Choose another.',
    ),
    ...problemIf(
      !spec.root && prefixes.length === 0,
      'spec.permissions',
      'Is required. Give a prefix and its access, or set spec.root.',
    ),
    ...problemIf(
      spec.root && prefixes.length > 0,
      'spec.permissions',
      'Would not limit a user with spec.root. Remove one of the two.',
    ),
    ...prefixes.flatMap((_, index) =>
      problemIf(
        indexOfTwin(prefixes, index) !== undefined,
        `spec.permissions[${index}].prefix`,
        'Is given twice. Keep one.',
      ),
    ),
    ...checkTargets(manifest),
  ];
}

export function isOnlyWatched({ spec }: ClusterRecord): boolean {
  return spec.connection !== undefined && !spec.allowMaintenance;
}

export function checkUserOf(cluster: ClusterRecord, { spec }: UserManifest): FieldProblem[] {
  const at = spec.deliverTo?.findIndex(({ format }) => format !== 'Default') ?? -1;
  const path = spec.login === 'Certificate' ? 'spec.login' : `spec.deliverTo[${at}].format`;
  const isPlain = cluster.spec.tls?.enabled === false;
  const needsCertificate = spec.login === 'Certificate' || at >= 0;
  const hasNoCa = cluster.spec.connection && !cluster.spec.tls?.caSecretRef;
  const homeless = spec.deliverTo?.findIndex(({ context }) => !context && !cluster.context) ?? -1;
  return [
    ...problemIf(
      isOnlyWatched(cluster),
      'spec.cluster',
      `The hub only watches ${cluster.name}. Set its spec.allowMaintenance.`,
    ),
    ...problemIf(
      needsCertificate && isPlain,
      path,
      `Needs a certificate, and ${cluster.name} has no TLS. Use a password.`,
    ),
    ...problemIf(
      needsCertificate && hasNoCa,
      path,
      `Needs a certificate, and the hub holds no CA of ${cluster.name}. Use a password, or name the CA in the cluster's spec.tls.caSecretRef.`,
    ),
    ...problemIf(
      homeless >= 0,
      `spec.deliverTo[${homeless}].context`,
      `Is required, since ${cluster.name} has no context.`,
    ),
  ];
}

export function warnOfUser(cluster: ClusterRecord | null, { spec }: UserManifest): FieldProblem[] {
  // An import may have its logins on without the hub's doing. The user's status says what etcd says.
  const isOpen =
    cluster &&
    !hasLogins(cluster.spec) &&
    !(cluster.spec.connection?.secretRef ?? cluster.spec.connection?.pods?.credentials);
  const kamaji = spec.deliverTo?.findIndex(({ format }) => format === 'Kamaji') ?? -1;
  return [
    ...problemIf(!cluster, 'spec.cluster', `There is no cluster ${spec.cluster} yet. The user waits for it.`),
    ...problemIf(
      isOpen && !spec.root,
      'spec.permissions',
      `Are not enforced until ${spec.cluster} has spec.auth.enabled.`,
    ),
    ...(spec.permissions ?? []).flatMap(({ prefix }, index) =>
      problemIf(
        prefix.endsWith('*'),
        `spec.permissions[${index}].prefix`,
        'Has no wildcards, and matches only keys with that very *. Remove it.',
      ),
    ),
    ...problemIf(
      kamaji >= 0,
      `spec.deliverTo[${kamaji}].format`,
      'Kamaji gets a CA of its own. Each member restarts once to trust it, and once more when it is removed.',
    ),
  ];
}

/** Why the hub changes nothing for the users of this cluster now. */
export function obstacleIn(cluster: ClusterRecord | null, name: ObjectName): Requeue | undefined {
  if (!cluster) return blocked('ClusterNotFound', `There is no cluster ${qualifiedName(name)}`);
  if (isOnlyWatched(cluster))
    return blocked('MaintenanceNotAllowed', `The hub only watches ${name.name}. Set its spec.allowMaintenance`);
  if (cluster.spec.paused) return blocked('Paused', `${name.name} has spec.paused, so the hub changes nothing in it`);
  if (isDatabaseBehind(cluster)) return blocked('DownstreamAhead', describeDatabaseBehind(cluster));
  const isStarting = !hasBegun(cluster) || !cluster.reading?.detail.everHadQuorum;
  return isStarting ? wait('EtcdUnavailable', `Waiting for ${name.name} to start`) : undefined;
}
