import type { ClusterSpec } from '../../api/cluster.js';
import { stopsBetween } from '../../api/etcd-releases.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import type { RunningCluster } from '../../core/contract/admission.js';
import type { Declaration } from '../../core/contract/scope.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { durationMs } from '../../lib/time.js';
import { checkFlags, checkReservedKeys, OWN_CERTIFICATES, TUNING_FLAGS } from '../operator-kit/checks.js';
import type { DruidOptions } from './foreign/options.js';
import { RELEASES, versionInWrapper } from './foreign/releases.js';
import { druidOptionsOf } from './translation.js';

const OPTIONS = 'spec.providerOptions';

function checkImages({ spec }: Declaration, { etcd, backup }: DruidOptions): FieldProblem[] {
  const { version = '' } = spec;
  const inImage = etcd?.image && versionInWrapper(etcd.image);
  const known = Object.keys(RELEASES).join(' or ');
  const unknown = `druid's etcd is built into Gardener's etcd-wrapper. Use ${known}, or name a wrapper and its sidecar in providerOptions.etcd.image and providerOptions.backup.image.`;
  return [
    ...problemIf(version && !RELEASES[version] && !(etcd?.image && backup?.image), 'spec.version', unknown),
    ...problemIf(
      inImage && inImage !== version,
      `${OPTIONS}.etcd.image`,
      `Holds etcd ${inImage}, and spec.version is ${version}. Change them together.`,
    ),
  ];
}

function checkTls({ spec: { tls, expose } }: Declaration, { etcd, backup }: DruidOptions): FieldProblem[] {
  return [
    ...problemIf(
      backup?.tls ? !tls?.enabled : etcd?.clientUrlTls,
      `${OPTIONS}.backup.tls`,
      'druid probes etcd with TLS exactly if this is set, so no pod would be ready. Give it together with etcd.clientUrlTls, or neither.',
    ),
    ...problemIf(
      etcd?.clientUrlTls && !tls?.enabled,
      `${OPTIONS}.etcd.clientUrlTls`,
      'Turns TLS on. Set spec.tls.enabled too, or remove it.',
    ),
    ...problemIf(
      etcd?.peerUrlTls && tls?.enabled && !etcd.clientUrlTls,
      `${OPTIONS}.etcd.peerUrlTls`,
      'Needs clientUrlTls beside it. Without both, the hub issues every certificate.',
    ),
    ...problemIf(etcd?.clientUrlTls && expose?.hostnames?.length, 'spec.expose.hostnames', OWN_CERTIFICATES),
  ];
}

function checkBackup({ spec }: Declaration, { backup = {} }: DruidOptions): FieldProblem[] {
  const { deltaSnapshotPeriod, garbageCollectionPeriod } = backup;
  return [
    ...problemIf(
      deltaSnapshotPeriod &&
        garbageCollectionPeriod &&
        durationMs(garbageCollectionPeriod) <= durationMs(deltaSnapshotPeriod),
      `${OPTIONS}.backup.garbageCollectionPeriod`,
      'Must be longer than deltaSnapshotPeriod.',
    ),
    ...problemIf(
      backup.store && spec.auth?.enabled,
      'spec.auth.enabled',
      "druid's sidecar replays its delta snapshots without a login, so it could not restore from its store. Remove this or providerOptions.backup.store. The hub's own backups work with logins.",
    ),
  ];
}

export function checkDruid(declaration: Declaration): FieldProblem[] {
  const { spec } = declaration;
  return [
    ...checkReservedKeys(spec, 'labels', /^app\.kubernetes\.io\/(name|part-of|managed-by|component)$/, 'druid'),
    ...checkFlags(spec, { ...TUNING_FLAGS, metrics: /^(basic|extensive)$/ }),
    ...[checkImages, checkTls, checkBackup].flatMap((check) => check(declaration, druidOptionsOf(declaration))),
  ];
}

export function checkDruidChange(stored: ClusterSpec, next: ClusterSpec, running?: RunningCluster): FieldProblem[] {
  const [before, after] = [stored, next].map((spec) => druidOptionsOf({ spec }).etcd?.image);
  const isNewVersion = stored.version !== next.version;
  const [oldest = ''] = running?.versions ?? [];
  const [stop, later] = oldest ? stopsBetween(oldest, next.version ?? '', maintenancePolicyOf(next).upgradeVia) : [];
  return [
    ...problemIf(
      (next.size ?? 0) < (running?.spec.size ?? 0),
      'spec.size',
      `druid never removes a member. Use ${running?.spec.size} or more, or move the cluster to the native provider.`,
    ),
    ...problemIf(
      isNewVersion && after && after === before,
      `${OPTIONS}.etcd.image`,
      `Holds etcd ${stored.version}. Give that of ${next.version} in the same edit as spec.version, or remove it.`,
    ),
    ...problemIf(
      isNewVersion && later,
      'spec.version',
      `A member runs ${oldest}, and the way to ${next.version} leads through ${stop}. Go there first, with a wrapper that holds it.`,
    ),
  ];
}

export function warnOfDruid(spec: ClusterSpec): FieldProblem[] {
  const message =
    'druid wipes a lone member whose data it finds invalid, and starts it empty. Use three members, or give providerOptions.backup.store.';
  return problemIf(spec.size === 1 && !druidOptionsOf({ spec }).backup?.store, 'spec.size', message);
}
