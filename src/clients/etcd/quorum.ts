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
