import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { Labels } from '../../api/metadata.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import { ClustersService } from '../../core/inventory/clusters/clusters.service.js';
import { problemIf, Refusal, refuse, type FieldProblem } from '../../lib/errors.js';
import { SetSurveyor, type SetSurvey } from './set-survey.js';
import type { SetRecord } from './set.entity.js';
import { inSetTerms, renderSetCluster } from './template.js';

/** Many contexts mostly report the same problem. */
function firstOfEachField(problems: FieldProblem[]): FieldProblem[] {
  const first = new Map<string, FieldProblem>();
  for (const problem of problems) if (!first.has(problem.path)) first.set(problem.path, problem);
  return [...first.values()];
}

/** Validates a set against the contexts and clusters that it would reach. */
@Injectable()
export class SetChecker {
  constructor(
    private readonly surveyor: SetSurveyor,
    private readonly clusters: ClustersService,
    private readonly providers: ProviderRegistry,
  ) {}

  /** Throws a refusal, or returns any warnings. */
  async check(manager: EntityManager, set: SetRecord, stored: SetRecord | null): Promise<FieldProblem[]> {
    const survey = await this.surveyor.survey(set, manager);
    const problems =
      survey.statuses.length > 0 ? await this.problemsIn(survey, stored, manager) : this.problemsAnywhere(set);
    if (problems.length > 0) throw refuse('Invalid', firstOfEachField(problems));
    return firstOfEachField(this.warningsFor(survey));
  }

  /**
   * The problems that the edit itself causes. A name that is taken, a context that was refused before, and a dead
   * context that has fallen behind concern that context only, and show in the status.
   */
  private async problemsIn(
    { set, statuses }: SetSurvey,
    stored: SetRecord | null,
    manager: EntityManager,
  ): Promise<FieldProblem[]> {
    const refused = statuses.map(({ target }) => target).filter(({ cause }) => cause?.code === 'Invalid');
    const before = stored && refused.length > 0 ? (await this.surveyor.survey(stored, manager)).statuses : [];
    const behind = before.filter(
      ({ target }) => target.refusal || (target.reach === 'dead' && !target.cluster?.current),
    );
    const excused = new Set(behind.map(({ target }) => target.context));
    return refused
      .filter(({ context }) => !excused.has(context))
      .flatMap(({ cause, context, contextLabels }) =>
        (cause?.problems ?? []).map(({ path, message }) =>
          inSetTerms(set, contextLabels, { path, message: `In context ${context}: ${message}` }),
        ),
      );
  }

  /** With no context selected, checks a made-up context for each override, or for the template if there is none. */
  private problemsAnywhere(set: SetRecord): FieldProblem[] {
    const { contextSelector, overrides } = set.spec;
    const sampleLabels: Labels[] =
      overrides.length > 0 ? overrides.map((override) => override.contextSelector.matchLabels) : [{}];
    return sampleLabels.flatMap((own) => {
      const labels = { ...contextSelector.matchLabels, ...own };
      try {
        this.clusters.admit(renderSetCluster(set, { name: 'x', labels }), null);
        return [];
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return error.problems.map((problem) => inSetTerms(set, labels, problem));
      }
    });
  }

  private warningsFor({ set, statuses }: SetSurvey): FieldProblem[] {
    const targets = statuses.map(({ target }) => target);
    if (targets.length === 0) {
      const message = 'Matches no context that is open to this namespace, so there are no clusters yet.';
      return [{ path: 'spec.contextSelector', message }];
    }
    const noCanary = set.spec.rollout.canarySelector && !targets.some(({ canary }) => canary);
    const message = 'Matches none of the selected contexts, so a rollout has no canary.';
    return [
      ...problemIf(noCanary, 'spec.rollout.canarySelector', message),
      ...targets.flatMap(({ record, manifest, refusal, contextLabels }) => {
        const warnings =
          record && manifest && !refusal
            ? this.providers.get(record.provider).warnOfChange?.(record.spec, manifest.spec)
            : [];
        return (warnings ?? []).map((warning) => inSetTerms(set, contextLabels, warning));
      }),
    ];
  }
}
