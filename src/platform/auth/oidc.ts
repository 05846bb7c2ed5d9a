import { createRemoteJWKSet, decodeJwt, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import { z } from 'zod';
import type { Grant } from '../../api/access.js';
import { messageOf, Refusal } from '../../lib/errors.js';
import { valueAt } from '../../lib/json.js';
import { storableText } from '../../lib/words.js';
import { isSafeToTrust, type Settings } from '../config/settings.js';

type OidcSettings = Settings & { oidcIssuer: string; oidcAudience: string };

const TIMEOUT_MS = 5000;
const RETRY_MS = 2000;
const CLOCK_TOLERANCE_SECONDS = 30;
/** The soonest that an unknown key makes the hub fetch the provider's keys again. */
const COOLDOWN_MS = 5000;

const discoverySchema = z.object({
  issuer: z.string(),
  jwks_uri: z.string().refine(isSafeToTrust, 'is not https'),
});

/** Whether the error is about the provider's answer, and not about the token. */
function isProviderFault(error: unknown): boolean {
  const faults = [errors.JWKSTimeout.code, errors.JWKSInvalid.code, errors.JOSEError.code];
  return !(error instanceof errors.JOSEError) || faults.includes(error.code);
}

/** A claim's name may have dots in it, or be a path such as `realm_access.roles`. */
function claimOf(payload: JWTPayload, name: string): unknown {
  return payload[name] ?? valueAt(payload, name.split('.'));
}

function whyNoGroups(payload: JWTPayload, claim: string): string {
  if (payload.hasgroups || valueAt(payload, ['_claim_names', claim]))
    return 'The user is in too many groups for the provider to list them. Have it send only those assigned to the application, or use app roles with ETCDHUB_OIDC_GROUPS_CLAIM=roles.';
  return `The token has no usable claim "${claim}". Have the provider send it, or name another in ETCDHUB_OIDC_GROUPS_CLAIM. Google sends no groups: use email there.`;
}

/** Checks bearer tokens from one OpenID Connect provider. */
export class OidcVerifier {
  private keys?: Promise<JWTVerifyGetKey>;

  constructor(private readonly settings: OidcSettings) {}

  /** Throws a refusal. */
  async verify(token: string): Promise<{ user: string; grants: Grant[]; expiresAt: Date; hint?: string }> {
    const { oidcGroupsClaim: groupsClaim, oidcUsernameClaim: usernameClaim, oidcRoles: roles } = this.settings;
    const payload = await this.payloadOf(token);
    // Anyone can claim another's email address, until the provider has verified it.
    const provenClaim = (name: string): unknown =>
      name === 'email' && payload.email_verified === false ? undefined : claimOf(payload, name);
    const [named, claimed] = [provenClaim(usernameClaim), provenClaim(groupsClaim)];
    const groups: unknown[] = [claimed].flat();
    return {
      user: storableText(typeof named === 'string' && named ? named : String(payload.sub)).slice(0, 300),
      grants: roles.filter(({ group }) => groups.includes(group)).map(({ group: _group, ...grant }) => grant),
      expiresAt: new Date(Math.min(Number(payload.exp) * 1000, 8e15)),
      hint: claimed === undefined ? whyNoGroups(payload, groupsClaim) : undefined,
    };
  }

  private async payloadOf(token: string): Promise<JWTPayload> {
    const { oidcIssuer: issuer, oidcAudience: audience } = this.settings;
    try {
      if (decodeJwt(token).iss !== issuer) throw new errors.JWTInvalid(`it is not from ${issuer}`);
      const options = { issuer, audience, requiredClaims: ['exp', 'sub'], clockTolerance: CLOCK_TOLERANCE_SECONDS };
      return (await jwtVerify(token, await this.findKeys(), options)).payload;
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw new Refusal('Unauthorized', 'The token has expired. Log in again.');
      if (!isProviderFault(error)) throw new Refusal('Unauthorized', `The token is not valid: ${messageOf(error)}.`);
      const cause = messageOf((error as Error).cause ?? error);
      throw new Refusal('IssuerUnavailable', `The hub cannot get the keys of ${issuer}: ${cause}. Try again.`);
    }
  }

  /** The keys are fetched on first use, so that the hub starts, and its own tokens work, while the provider is down. */
  private findKeys(): Promise<JWTVerifyGetKey> {
    this.keys ??= this.discover().catch((error: unknown) => {
      setTimeout(() => (this.keys = undefined), RETRY_MS).unref();
      throw error;
    });
    return this.keys;
  }

  private async discover(): Promise<JWTVerifyGetKey> {
    const { oidcIssuer: issuer } = this.settings;
    const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS), redirect: 'error' });
    if (!response.ok) throw new Error(`${url} answered HTTP ${response.status}`);
    const found = discoverySchema.safeParse(await response.json()).data;
    if (found?.issuer !== issuer) throw new Error(`${url} names another issuer, or no https jwks_uri`);
    return createRemoteJWKSet(new URL(found.jwks_uri), { timeoutDuration: TIMEOUT_MS, cooldownDuration: COOLDOWN_MS });
  }
}
