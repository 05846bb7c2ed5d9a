import type { UndatedCondition } from '../../api/conditions.js';
import { versionGap, versionsOf } from '../../api/version.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { Declaration } from '../../core/contract/provider.js';
import type { OperatorDescriptor } from './operator.js';

/** The operator's own verdict, which is only a hint. */
export function operatorRunning(report?: { running: boolean; message: string }): UndatedCondition {
  const type = 'OperatorRunning';
  if (!report) return { type, status: 'Unknown', reason: 'NoReport', message: 'The operator has reported nothing' };
  return {
    type,
    status: report.running ? 'True' : 'False',
    reason: 'Reported',
    message: `The operator reports ${report.message}`,
  };
}

export function operatorRunningByPhase(phase: string | undefined, reason?: string): UndatedCondition {
  const message = `the phase ${phase}${reason ? `: ${reason}` : ''}`;
  return operatorRunning(phase ? { running: phase === 'Running', message } : undefined);
}

export function operatorRunningByCondition(
  condition: { status?: string; reason?: string; message?: string } | undefined,
  running = condition?.status === 'True',
): UndatedCondition {
  return operatorRunning(condition && { running, message: `${condition.reason}: ${condition.message}` });
}

/** An operator accepts a version long before its pods run it, if they ever do, so only the members can confirm it. */
export function versionReached(
  { upgradeRemark }: OperatorDescriptor,
  { spec }: Declaration,
  { members }: Observation,
): UndatedCondition[] {
  const type = 'VersionReached';
  const gap = versionGap(spec.version, members);
  if (gap)
    return [
      { type, status: 'False', reason: 'VersionDiffers', message: upgradeRemark ? `${gap}. ${upgradeRemark}` : gap },
    ];
  if (versionsOf(members).length === 0) return [];
  return members.every(({ version }) => version)
    ? [{ type, status: 'True', reason: type, message: `Every member runs ${spec.version}` }]
    : [{ type, status: 'Unknown', reason: 'MemberSilent', message: `The members that answer run ${spec.version}` }];
}
