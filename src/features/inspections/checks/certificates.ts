import { memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import { maintenancePolicyOf } from '../../../api/maintenance.js';
import type { CertificateInUse } from '../../../clients/etcd/tls.js';
import { messageOf } from '../../../lib/errors.js';
import { durationMs } from '../../../lib/time.js';
import { formatSpan, sentence } from '../../../lib/words.js';
import {
  idsOf,
  isFaultyMemberUnseen,
  ok,
  type CheckContext,
  type Inspection,
  type InspectionResult,
} from '../inspection.js';

interface SeenCertificate extends CertificateInUse {
  member: MemberStatus;
}

const ROUNDS_WHILE_OK = 30;
const DEFAULT_WARN_BEFORE = '30d';
const AFTER_EXPIRY =
  "Unless the cluster is paused or blocked, the hub renews the members' certificates by itself. If the CA has expired, delete the cluster with deletionPolicy RetainData, and declare it again with adopt: true.";
const EXPIRED = /certificate has expired|certificate .*expired on|alert certificate expired/i;

/** The hub renews the certificates that it issues after two thirds of their life, so a short life is no fault. */
function warnBeforeMs(check: CheckContext, { role, notBefore, notAfter }: CertificateInUse): number {
  const { cluster } = check;
  const given = cluster.spec.inspections?.certificates?.warnBefore;
  if (given || !check.offers('RotateCertificates')) return durationMs(given ?? DEFAULT_WARN_BEFORE);
  const policy = maintenancePolicyOf(cluster.spec);
  const policyLifeMs = role === 'CA' ? policy.authorityLifetimeMs : policy.certificateLifetimeMs;
  const lifeMs = Math.min(notAfter - notBefore, policyLifeMs);
  return Math.min(durationMs(DEFAULT_WARN_BEFORE), lifeMs / 4);
}

/** After a rotation, members show the new CA cross-signed by the old, with the old expiry. Uses the CA's own. */
function asIssued({ cluster }: CheckContext, shown: CertificateInUse): CertificateInUse {
  const { caExpires } = cluster.progress.published.providerStatus;
  return shown.role === 'CA' && caExpires ? { ...shown, notAfter: Date.parse(caExpires) } : shown;
}

function remedyFor(check: CheckContext, role?: CertificateInUse['role']): string {
  const { cluster, name } = check;
  const { caSecretRef, issuerRef } = cluster.spec.tls ?? {};
  if (check.offers('RotateCertificates') && role === 'CA' && (caSecretRef ?? issuerRef))
    return caSecretRef
      ? `Put a new CA in the Secret ${caSecretRef.name}. The hub then rotates to it.`
      : `Give the issuer a new CA, and run "etcdhub rotate-certificates ${name}".`;
  if (check.offers('RotateCertificates'))
    return `The hub should have renewed it. Check that the cluster is neither paused nor blocked, and run "etcdhub rotate-certificates ${name}".`;
  const secret = cluster.spec.connection?.secretRef?.name;
  if (role === 'client' && secret) return `Put a new tls.crt and tls.key in the Secret ${secret}.`;
  return 'Renew it. etcd reads a new certificate without a restart, but a new CA only as it starts.';
}

function expired(check: CheckContext, cause: string): InspectionResult {
  return {
    severity: 'critical',
    message: `A certificate has expired: ${sentence(cause)}`,
    remedy: check.offers('RotateCertificates') ? AFTER_EXPIRY : remedyFor(check),
  };
}

function judge(check: CheckContext, seen: SeenCertificate[]): InspectionResult | undefined {
  const shareLeft = (one: SeenCertificate): number => (one.notAfter - check.now) / warnBeforeMs(check, one);
  const [soonest] = seen.toSorted((a, b) => a.notAfter - b.notAfter);
  const [urgent] = seen.filter((one) => shareLeft(one) < 1).sort((a, b) => shareLeft(a) - shareLeft(b));
  const first = urgent ?? soonest;
  if (!first || !soonest) return undefined;
  const subject = {
    server: `The certificate of ${memberNameOf(first.member)}`,
    CA: 'The CA',
    client: "The hub's client certificate",
  }[first.role];
  const when = `${new Date(first.notAfter).toISOString()}, ${first.notAfter > check.now ? `in ${formatSpan(first.notAfter - check.now)}` : 'which has passed'}`;
  const details = { expires: new Date(soonest.notAfter).toISOString() };
  if (!urgent) return ok(`${subject} is the first to expire, at ${when}.`, details);
  return {
    severity: shareLeft(urgent) < 1 / 4 ? 'critical' : 'warning',
    message: `${subject} expires at ${when}.`,
    remedy: remedyFor(check, urgent.role),
    members: idsOf(seen.filter((one) => one.role === 'server' && shareLeft(one) < 1).map(({ member }) => member)),
    details,
  };
}

export const certificates: Inspection = {
  cost: 'light',
  intervalMs: ({ cluster, previous, reading, roundMs }) => {
    const { caProblem } = cluster.progress.published.providerStatus;
    return (previous?.severity === 'ok' && reading.health === 'Healthy' && !caProblem ? ROUNDS_WHILE_OK : 1) * roundMs;
  },
  async inspect(check) {
    const errors = [check.reading.detail.message, ...check.members.flatMap(({ error }) => error ?? [])];
    const seen: SeenCertificate[] = [];
    const reached = check.members.flatMap((member) => {
      const client = check.reading.health === 'Unknown' ? undefined : check.clientOf(member);
      return client ? { member, client } : [];
    });
    const handshakes = reached.map(async ({ member, client }) => {
      try {
        seen.push(...(await client.certificates()).map((certificate) => ({ ...asIssued(check, certificate), member })));
      } catch (error) {
        errors.push(`${memberNameOf(member)}: ${messageOf(error)}`);
      }
    });
    await Promise.all(handshakes);
    const expiry = errors.find((error) => EXPIRED.test(error));
    if (expiry) return expired(check, expiry);
    if (reached.length > 0 && reached.every(({ client }) => !client.target.tls))
      return ok('The cluster does not use TLS.');
    seen.sort((a, b) => a.member.id.localeCompare(b.member.id));
    const verdict = judge(check, seen);
    const wasSeen = ({ id }: MemberStatus): boolean => seen.some(({ member }) => member.id === id);
    const { caProblem } = check.cluster.progress.published.providerStatus;
    if (caProblem && verdict?.severity === 'ok')
      return {
        ...verdict,
        severity: 'warning',
        message: `The CA that spec.tls names cannot be used. ${verdict.message}`,
        remedy: sentence(caProblem),
      };
    if (verdict?.severity === 'ok' && isFaultyMemberUnseen(check, wasSeen)) return undefined;
    return verdict ?? { severity: 'unknown', message: 'No member completed a handshake.' };
  },
};
