import { maintenancePolicyOf } from '../../api/maintenance.js';
import type { KeyPair } from '../../core/contract/client-authority.js';
import { RequeueError } from '../../core/contract/hook-result.js';
import type { ClusterScope, Vault } from '../../core/contract/provider.js';
import { fingerprint, sameJson } from '../../lib/json.js';
import { createOwnAuthority, readNamedAuthority } from './authority-sources.js';
import { noteFoundAuthority, openAuthority, trustedSignersOf, type Authority } from './authority.js';
import { describeIssuer, requestCertificate, type SignedCertificate } from './cert-manager.js';
import { intermediatesOf, unusableAuthority, type Signer } from './outside-authority.js';
import { expiryOf, issueCertificate, renewalTimeOf, type CertificateRequest } from './x509.js';

export interface IssuedCertificate extends KeyPair {
  request: CertificateRequest;
  /** A fingerprint of the CA that signed the certificate. */
  issuer: string;
  issuedAt?: number;
}

type Signed = KeyPair & { signer: Signer; issuedAt?: number };

/** For how long an issuer's answer may wait for the members to trust its CA. */
const ANSWER_KEPT_MS = 3_600_000;

function withIntermediates({ cert, key }: KeyPair, signer: Signer): KeyPair {
  return { cert: cert + intermediatesOf(signer), key };
}

/** Issues certificates from a cluster's CA. Each is stored before it is used, so a second run gives the same result. */
export class CertificateIssuer {
  constructor(
    private readonly scope: ClusterScope,
    public authority: Authority,
  ) {}

  static async open(scope: ClusterScope): Promise<CertificateIssuer> {
    return new CertificateIssuer(scope, await openAuthority(scope));
  }

  /**
   * Issues again when the request or the CA has changed, or when two thirds of the certificate's life have passed.
   * While an issuer has yet to answer, the last certificate serves on. Without one, this throws a `RequeueError`.
   */
  async certificate(name: string, request: CertificateRequest, vault = this.scope.vault): Promise<KeyPair> {
    const { authority, scope } = this;
    const stored = await vault.read<IssuedCertificate>(name);
    const signer = trustedSignersOf(authority).findLast(({ cert }) => fingerprint(cert) === stored?.issuer);
    const last = stored && signer && new Date() < expiryOf(stored) ? withIntermediates(stored, signer) : undefined;
    const isAsked = sameJson(stored?.request, request);
    const isOfPresent = signer?.cert === authority.cert || (!authority.key && signer === authority.next);
    const renewsAt = stored && last && isAsked && isOfPresent ? renewalTimeOf(stored).getTime() : 0;
    if (last && Date.now() < renewsAt) {
      // An issuer may give a much shorter life than the spec asks for.
      scope.wakeAt?.(renewsAt);
      return last;
    }

    const signed = await this.sign(name, request, vault, stored).catch((error: unknown) => {
      if (!last || !isAsked || scope.signal.aborted) throw error;
      if (error instanceof RequeueError && error.requeue.outcome === 'wait') scope.wakeAt?.(Date.now());
    });
    // Running members have yet to trust a new CA. A separate copy starts out trusting it.
    const isEarly = signed?.signer.cert !== authority.cert && scope.placement.role !== 'Target';
    if (!signed || (last && isEarly)) return last as KeyPair;
    const { cert, key, issuedAt } = signed;
    await vault.write(name, { cert, key, issuedAt, request, issuer: fingerprint(signed.signer.cert) });
    return withIntermediates(signed, signed.signer);
  }

  /** Has the members trust a CA that an issuer has turned out to sign with. Throws a `RequeueError` if they cannot. */
  async admit(signer: Signer, { mayDiffer = this.scope.placement.role === 'Home' } = {}): Promise<void> {
    const { authority, scope } = this;
    if ([authority.cert, authority.next?.cert].includes(signer.cert)) return;
    const { issuerRef } = scope.cluster.spec.tls ?? {};
    if (!mayDiffer && issuerRef)
      throw unusableAuthority(
        `${describeIssuer(scope, issuerRef)} signs with another CA than the members trust. Give it the same CA`,
      );
    await noteFoundAuthority(scope.vault, signer);
    this.authority = await openAuthority(scope);
  }

  private async sign(
    name: string,
    request: CertificateRequest,
    vault: Vault,
    stored?: IssuedCertificate,
  ): Promise<Signed> {
    const { authority, scope } = this;
    const { issuerRef } = scope.cluster.spec.tls ?? {};
    if (authority.key) return this.signWith(authority, request);
    if (scope.isDryRun) return this.signWith(await createOwnAuthority(scope), request);
    const isStale = ({ cert, issuedAt }: SignedCertificate): boolean =>
      cert === stored?.cert || issuedAt < Date.now() - ANSWER_KEPT_MS;
    const signed = issuerRef
      ? await requestCertificate(scope, { issuerRef, vault, name, request, isStale })
      : // The spec has left cert-manager, and the rotation has yet to follow.
        await this.signWith(
          authority.next?.key
            ? authority.next
            : ((await readNamedAuthority(scope)) ?? (await createOwnAuthority(scope))),
          request,
        );
    await this.admit(signed.signer);
    return signed;
  }

  private async signWith(signer: Signer, request: CertificateRequest): Promise<Signed> {
    const { certificateLifetimeMs } = maintenancePolicyOf(this.scope.cluster.spec);
    return { ...(await issueCertificate(signer as KeyPair, request, certificateLifetimeMs)), signer };
  }
}
