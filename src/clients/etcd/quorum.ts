export function votersAmong<Member extends { role: string }>(members: Member[]): Member[] {
  return members.filter(({ role }) => role !== 'Learner');
}

export function quorumOf(voters: number): number {
  return Math.floor(voters / 2) + 1;
}

/** How many more voters may fail before quorum is lost. */
export function faultTolerance(voters: number, healthyVoters: number): number {
  return Math.max(0, healthyVoters - quorumOf(voters));
}

/** How many contexts may be lost, whichever they are. `healthy` has the number of healthy voters in each. */
export function contextFaultTolerance(voters: number, healthy: number[]): number {
  const largestFirst = healthy.toSorted((a, b) => b - a);
  const leftAfter = (lost: number): number => largestFirst.slice(lost).reduce((sum, amount) => sum + amount, 0);
  return largestFirst.filter((_, index) => leftAfter(index + 1) >= quorumOf(voters)).length;
}
