import type { V1Condition } from '@kubernetes/client-node';
import { createPrivateKey } from 'node:crypto';
import { isIP } from 'node:net';
import type { IssuerRef } from '../../api/tls.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { isRefusal } from '../../clients/kube/errors.js';
import type { Kind, KubeObject } from '../../clients/kube/objects.js';
import { desired, OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import type { KeyPair } from '../../core/contract/client-authority.js';
import { blocked, RequeueError, wait, type Requeue } from '../../core/contract/hook-result.js';
import type { ClusterScope, Vault } from '../../core/contract/provider.js';
import { messageOf } from '../../lib/errors.js';
import { fingerprint } from '../../lib/json.js';
import { referenceTo } from './managed-spec.js';
import {
  certificatesIn,
  issuersOf,
  signerFrom,
  UNUSABLE,
  unusableAuthority,
  type Signer,
} from './outside-authority.js';
import { constraintsOf, createSigningRequest, renewalTimeOf, requestOf, type CertificateRequest } from './x509.js';

// The hub asks by CertificateRequest and keeps the keys, so that it alone decides when a member gets a new certificate.

interface Resource extends KubeObject {
  spec?: object;
  status?: { conditions?: V1Condition[]; certificate?: string; ca?: string };
}

const GROUP = 'cert-manager.io';

function kindOf(kind: string): Kind<Resource> {
  return { apiVersion: `${GROUP}/v1`, kind, plural: `${kind.toLowerCase()}s` };
}

const REQUEST = kindOf('CertificateRequest');
const RETRY_MS = 30_000;
/** An issuer that takes longer is waiting for someone, or is not running. */
const PATIENCE_MS = 30_000;

export interface SignedCertificate extends KeyPair {
  signer: Signer;
  issuedAt: number;
}

/** One request. It is stored before it is made. */
interface Application {
  /** A fingerprint of what is asked for, and of whom. */
  terms: string;
  csr: string;
  key: string;
  askedAt: number;
  refusal?: string;
  signed?: SignedCertificate;
}

export interface Asking {
  issuerRef: IssuerRef;
  vault: Vault;
  name: string;
  request: CertificateRequest;
  /** Whether the last answer must not be given again. */
  isStale(signed: SignedCertificate): boolean;
}

export function describeIssuer({ contextName }: ClusterScope, { kind = 'Issuer', name }: IssuerRef): string {
  return `${kind} ${name} of context ${contextName}`;
}

/** Whether cert-manager, or one of its own two kinds of issuer, is missing or not ready. */
export async function obstacleToIssuer(scope: ClusterScope, issuerRef: IssuerRef): Promise<Requeue | undefined> {
  const { kube, signal, cluster, contextName } = scope;
  if (!(await kube.serves(REQUEST, { signal })))
    return blocked(UNUSABLE, `Context ${contextName} has no cert-manager. Install it, or remove spec.tls.issuerRef`);
  const { name, kind = 'Issuer', group = GROUP } = issuerRef;
  if (group !== GROUP) return undefined;
  const reference = kind === 'Issuer' ? referenceTo(cluster, name) : { name };
  const issuer = await kube.get(kindOf(kind), reference, { signal });
  const source = describeIssuer(scope, issuerRef);
  if (!issuer)
    return blocked(
      UNUSABLE,
      `${source} does not exist${'namespace' in reference ? ` in namespace ${reference.namespace}` : ''}. Make it`,
    );
  const ready = issuer.status?.conditions?.find(({ type }) => type === 'Ready');
  if (ready?.status === 'True') return undefined;
  return blocked(UNUSABLE, `${source} is not ready: ${ready?.message ?? 'cert-manager has not looked at it'}`);
}

/** Throws a `RequeueError` unless the issuer has signed what was asked for, with a CA that it shows. */
function readAnswer(
  { status }: Resource,
  { key }: Application,
  request: CertificateRequest,
  source: string,
): SignedCertificate {
  const pem = [status?.certificate, status?.ca].map((one = '') => Buffer.from(one, 'base64').toString()).join('\n');
  const [leaf, ...others] = certificatesIn(pem, `the answer of ${source}`);
  const [issuer] = leaf?.checkPrivateKey(createPrivateKey(key)) ? issuersOf(leaf, others) : [];
  if (!leaf || !issuer)
    throw unusableAuthority(
      `${source} gives no CA with its certificates. Use one that does, such as a CA or Vault issuer`,
    );
  const pair = { cert: leaf.toString(), key };
  const got = requestOf(pair);
  const hasNames = request.hosts.every((host) => (isIP(host) ? leaf.checkIP(host) : got.hosts.includes(host)));
  if (
    got.commonName !== request.commonName ||
    !hasNames ||
    (request.hosts.length > 0 && constraintsOf(pair).limitsUses)
  )
    throw unusableAuthority(
      `${source} changes the names or the uses that the hub asks for. Let it sign them as they are`,
    );
  return { ...pair, issuedAt: Date.now(), signer: { ...signerFrom(issuer, others, source), source: 'Issuer' } };
}

function refusalIn({ status }: Resource): string | undefined {
  const isFinal = ({ type, status: holds, reason }: V1Condition): boolean =>
    type === 'Ready' ? reason === 'Failed' : holds === 'True' && ['Denied', 'InvalidRequest'].includes(type);
  return status?.conditions?.find(isFinal)?.message;
}

async function submit(
  scope: ClusterScope,
  name: string,
  { csr }: Application,
  { issuerRef, request }: Asking,
): Promise<void> {
  const { cluster, objects, kube, signal } = scope;
  await objects.ensureNamespace(referenceTo(cluster).namespace);
  const obstacle = await obstacleToIssuer(scope, issuerRef);
  if (obstacle) throw new RequeueError(obstacle);
  const spec = {
    request: Buffer.from(csr).toString('base64'),
    issuerRef,
    duration: `${maintenancePolicyOf(cluster.spec).certificateLifetimeMs / 1000}s`,
    usages: ['digital signature', ...(request.hosts.length > 0 ? ['server auth'] : []), 'client auth'],
  };
  const metadata = { ...referenceTo(cluster, name), labels: objects.ownerLabels };
  await kube.create(REQUEST, desired(REQUEST, { metadata, spec }).object, { signal }).catch((error: unknown) => {
    throw isRefusal(error)
      ? unusableAuthority(`Kubernetes refused the CertificateRequest: ${messageOf(error)}`)
      : error;
  });
}

/** Takes one request as far as it can go now. Throws a `RequeueError` until it has been signed. */
export async function requestCertificate(scope: ClusterScope, asking: Asking): Promise<SignedCertificate> {
  const { cluster, kube, signal } = scope;
  const { issuerRef, vault, request } = asking;
  const [slot, source] = [`${asking.name}-request`, describeIssuer(scope, issuerRef)];
  const terms = fingerprint([issuerRef, request, scope.contextName, referenceTo(cluster).namespace]);
  let application = await vault.read<Application>(slot);
  const { signed, refusal, askedAt = 0 } = application?.terms === terms ? application : {};
  if (signed && new Date() < renewalTimeOf(signed) && !asking.isStale(signed)) return signed;
  if (refusal && Date.now() < askedAt + RETRY_MS) throw unusableAuthority(refusal);
  if (application?.terms !== terms || signed || refusal) {
    application = { terms, ...(await createSigningRequest(request)), askedAt: Date.now() };
    await vault.write(slot, application);
  }
  const name = `${cluster.name}-${fingerprint(application.csr).slice(0, 10)}`;
  const live = await kube.get(REQUEST, referenceTo(cluster, name), { signal });
  if (!live) await submit(scope, name, application, asking);
  if (!live || !(live.status?.certificate ?? refusalIn(live))) {
    const isLate = live && Date.now() > Date.parse(live.metadata.creationTimestamp ?? '') + PATIENCE_MS;
    const state =
      live?.status?.conditions?.find(({ type }) => type === 'Ready')?.message ??
      'Check that cert-manager runs, and that it has been approved';
    const message = `Waiting for ${source} to sign`;
    throw new RequeueError(
      isLate
        ? blocked('Signing', `${message} the CertificateRequest ${name}. ${state}`)
        : wait('Signing', message, 300),
    );
  }
  let outcome: Partial<Application>;
  try {
    if (!live.status?.certificate) throw unusableAuthority(`${source} refused to sign: ${refusalIn(live)}`);
    outcome = { signed: readAnswer(live, application, request, source) };
  } catch (error) {
    outcome = { refusal: messageOf(error), askedAt: Date.now() };
  }
  await vault.write(slot, { ...application, ...outcome });
  await kube.delete(REQUEST, live, { signal });
  if (!outcome.signed) throw unusableAuthority(outcome.refusal ?? '');
  return outcome.signed;
}

/** Deletes the requests that were never answered. */
export async function removeRequests({ cluster, kube, signal }: ClusterScope): Promise<void> {
  if (!cluster.spec.tls?.issuerRef || !(await kube.serves(REQUEST, { signal }))) return;
  const selection = { namespace: referenceTo(cluster).namespace, labelSelector: `${OWNER_LABEL}=${cluster.uid}` };
  for (const request of (await kube.list(REQUEST, { ...selection, signal })).items)
    await kube.delete(REQUEST, request, { signal });
}
