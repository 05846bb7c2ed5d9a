/**
 * The reasons of a `Synced` condition or a requeue on which other code decides. Whoever gives or tests one takes it
 * from here, so that the compiler follows it. Any other reason is only shown, and may be any CamelCase word.
 */
export const Reason = {
  AdoptionMismatch: 'AdoptionMismatch',
  ContextNotAllowed: 'ContextNotAllowed',
  ContextUnreachable: 'ContextUnreachable',
  EtcdNotReady: 'EtcdNotReady',
  HadData: 'HadData',
  HookFailed: 'HookFailed',
  MemberNotReady: 'MemberNotReady',
  MoveUnfinished: 'MoveUnfinished',
  NoQuorum: 'NoQuorum',
  NoRoom: 'NoRoom',
  NoStorageClass: 'NoStorageClass',
  NotOwned: 'NotOwned',
  NothingToAdopt: 'NothingToAdopt',
  Paused: 'Paused',
  PeerUnreachable: 'PeerUnreachable',
  RestoreFailed: 'RestoreFailed',
  Unreachable: 'Unreachable',
} as const;

export type Reason = keyof typeof Reason;

export function isOneOf(reason: string | undefined, reasons: readonly Reason[]): boolean {
  return reasons.some((one) => one === reason);
}
