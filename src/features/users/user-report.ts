import { X509Certificate } from 'node:crypto';
import { dateCondition, findCondition, type UndatedCondition } from '../../api/conditions.js';
import type { Delivery, UserCredentials, UserStatus } from '../../api/user.js';
import type { Requeue } from '../../core/contract/hook-result.js';
import { storableText } from '../../lib/words.js';
import type { RevokedLogin, UserRecord } from './user.entity.js';

/** What one pass has found out about a user. What it could not look at is left out, and stays as last reported. */
export interface UserFindings {
  obstacle?: Requeue;
  isEnforced?: boolean;
  credentials?: UserCredentials;
  /** The members ask for a client certificate that the hub cannot issue. */
  lacksCertificate?: boolean;
  deliveries?: Delivery[];
  leftover?: string;
  overlaps: RevokedLogin[];
}

const NOT_ENFORCED =
  "etcd's logins are off, so its permissions are not enforced, and deleting it locks nobody out. Set spec.auth.enabled in the cluster";

function readiness({
  obstacle,
  isEnforced,
  lacksCertificate,
  deliveries = [],
  leftover,
}: UserFindings): Omit<UndatedCondition, 'type'> {
  if (obstacle) return { status: 'False', reason: obstacle.reason, message: obstacle.message };
  const failed = deliveries.find(({ delivered }) => !delivered);
  if (failed)
    return {
      status: 'False',
      reason: 'NotDelivered',
      message: `Secret ${failed.namespace}/${failed.secretName} in context ${failed.context}: ${failed.message}`,
    };
  if (leftover) return { status: 'False', reason: 'SecretLeft', message: leftover };
  const notes = [
    deliveries.length > 0 ? 'etcd has the user, and its Secrets are up to date' : 'etcd has the user',
    !isEnforced && NOT_ENFORCED,
    lacksCertificate &&
      'If the members ask for a client certificate, the application needs one of its own: the hub holds no CA to issue it',
  ];
  return { status: 'True', reason: 'Ready', message: notes.filter(Boolean).join('. ') };
}

function enforcement(isEnforced: boolean): Omit<UndatedCondition, 'type'> {
  return isEnforced
    ? { status: 'True', reason: 'LoginsOn', message: "etcd's logins are on" }
    : { status: 'False', reason: 'LoginsOff', message: NOT_ENFORCED };
}

export function reportOn(
  { report: last, account, generation }: UserRecord,
  found: UserFindings,
  now = new Date(),
): UserStatus {
  const { credentials, isEnforced, overlaps } = found;
  const ready = readiness(found);
  const enforced =
    isEnforced === undefined
      ? findCondition(last?.conditions, 'Enforced')
      : { type: 'Enforced', ...enforcement(isEnforced) };
  const conditions = [
    { type: 'Ready', ...ready, message: storableText(ready.message) },
    ...(enforced ? [enforced] : []),
  ];
  const cert = credentials?.['tls.crt'];
  return {
    observedGeneration: generation,
    username: account?.username,
    login: account?.login,
    endpoints: credentials?.endpoints ?? last?.endpoints ?? [],
    credentialsTime: account?.since,
    certificateExpiryTime: credentials
      ? cert && new Date(new X509Certificate(cert).validTo).toISOString()
      : last?.certificateExpiryTime,
    formerLogins:
      overlaps.length > 0
        ? overlaps.map(({ username, endsAt }) => ({ username, until: endsAt.toISOString() }))
        : undefined,
    deliveries: found.deliveries ?? last?.deliveries ?? [],
    conditions: conditions.map((one) =>
      dateCondition({ ...one, observedGeneration: generation }, last?.conditions, now),
    ),
  };
}

/** The status as users see it. A report on an earlier spec or earlier credentials is not Ready. */
export function userStatusOf({ report, account, generation, rotation, createdAt }: UserRecord): UserStatus {
  const status = report ?? { observedGeneration: 0, endpoints: [], deliveries: [], conditions: [] };
  const ready = findCondition(status.conditions, 'Ready');
  const isRotating =
    rotation !== null || (report?.credentialsTime !== undefined && report.credentialsTime !== account?.since);
  if (status.observedGeneration === generation && (!isRotating || ready?.status === 'False')) return status;
  const pending = {
    type: 'Ready',
    status: 'False',
    ...(isRotating
      ? { reason: 'Rotating', message: 'The hub is changing its credentials' }
      : { reason: 'Pending', message: 'The hub has not acted on this spec yet' }),
    lastTransitionTime: rotation?.askedAt ?? ready?.lastTransitionTime ?? createdAt.toISOString(),
    observedGeneration: generation,
  } as const;
  return { ...status, conditions: [pending, ...status.conditions.filter((one) => one !== ready)] };
}
