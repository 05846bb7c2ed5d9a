import { compareSeverities } from '../../../api/severity.js';
import { describeOldSide } from '../../../core/inventory/clusters/old-side-view.js';
import { mayServe, type OldSidePlacement } from '../../../core/inventory/clusters/placement.js';
import { ok, type CheckContext, type Inspection, type InspectionResult } from '../inspection.js';

function releaseOf({ spec }: OldSidePlacement, { cluster, name }: CheckContext): string {
  return `etcdhub release ${name}${cluster.oldSides.length > 1 ? ` --context ${spec.context ?? 'none'}` : ''}`;
}

function remedyFor(side: OldSidePlacement, check: CheckContext): string | undefined {
  const { name } = check;
  const { phase, trouble, fork, later, backup, spec } = side;
  const release = `"${releaseOf(side, check)}"`;
  if (mayServe(side))
    return `Keep applications away from it. If it is gone for good, run "${releaseOf(side, check)} --keep-data".`;
  if (phase === 'Comparing') return trouble && 'Remove the cause. The hub tries again every five minutes.';
  const keys = `"etcdhub restore-keys ${name} --backup ${backup?.name} --prefix '' --dry-run"`;
  if (later?.revisions)
    return `${keys} lists the keys that only it has. Bring over those that you want, and run ${release}.`;
  if (spec.connection) return `Shut it down, and run ${release}.`;
  return (trouble ?? (fork && !later)) ? `If you need nothing more of it, run ${release}.` : undefined;
}

export const failover: Inspection = {
  cost: 'free',
  appliesTo: ({ oldSides }) => oldSides.length > 0,
  inspect(check) {
    const results = check.cluster.oldSides.map((side): InspectionResult => {
      const [message, remedy] = [describeOldSide(side), remedyFor(side, check)];
      if (remedy) return { severity: 'warning', message, remedy };
      return ok(
        side.phase === 'Stopped'
          ? `${message} Its volumes are kept until you run "${releaseOf(side, check)}".`
          : message,
      );
    });
    const [worst] = results.toSorted((a, b) => compareSeverities(a.severity, b.severity));
    return worst && { ...worst, message: results.map(({ message }) => message).join(' ') };
  },
};
