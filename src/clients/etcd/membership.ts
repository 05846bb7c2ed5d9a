import { isEtcdError } from './errors.js';
import type { MemberClient } from './member-client.js';
import { toDecimalId } from './protocol.js';

const CHANGE_TIMEOUT_MS = 10_000;

/** etcd's ways of saying "not yet", such as for five seconds after any peer connects. */
const NOT_YET =
  /unhealthy cluster|not enough started members|in sync with leader|too many learner|not leader|no leader|leader changed|request timed out/;

/** etcd's reason for putting a change off, or `undefined` when the change was made. */
export type DeferralReason = string | undefined;

async function attempt(change: Promise<unknown>, alreadyMade?: RegExp): Promise<DeferralReason> {
  try {
    await change;
    return undefined;
  } catch (error) {
    if (alreadyMade && isEtcdError(error, alreadyMade)) return undefined;
    if (isEtcdError(error, NOT_YET)) return error.message;
    throw error;
  }
}

// Each change goes to the leader: a follower with a stale view of a peer can refuse it for good.

export function addLearner(leader: MemberClient, peerURLs: string[]): Promise<DeferralReason> {
  const request = { peerURLs, isLearner: true };
  return attempt(leader.call('Cluster/MemberAdd', request, CHANGE_TIMEOUT_MS), /Peer URLs already exists/);
}

export function promoteLearner(leader: MemberClient, memberId: string): Promise<DeferralReason> {
  const request = { ID: toDecimalId(memberId) };
  return attempt(leader.call('Cluster/MemberPromote', request, CHANGE_TIMEOUT_MS), /only promote a learner member$/);
}

export function removeMember(leader: MemberClient, memberId: string): Promise<DeferralReason> {
  const request = { ID: toDecimalId(memberId) };
  return attempt(leader.call('Cluster/MemberRemove', request, CHANGE_TIMEOUT_MS), /member not found/);
}

export function setPeerUrls(leader: MemberClient, memberId: string, peerURLs: string[]): Promise<DeferralReason> {
  const request = { ID: toDecimalId(memberId), peerURLs };
  return attempt(leader.call('Cluster/MemberUpdate', request, CHANGE_TIMEOUT_MS));
}

export function moveLeader(leader: MemberClient, successorId: string): Promise<DeferralReason> {
  return attempt(leader.call('Maintenance/MoveLeader', { targetID: toDecimalId(successorId) }, CHANGE_TIMEOUT_MS));
}
