import type { ClusterSpec } from '../../../api/cluster.js';
import { removalOfFlag } from '../../../api/etcd-releases.js';
import { atVersion } from '../../../api/image.js';
import { privilegesIn } from '../../../api/pod-privileges.js';
import { spreadingLabelsOf } from '../../../api/pod-scheduling.js';
import type { PodSettings } from '../../../api/pod-settings.js';
import type { RestoreSpec } from '../../../api/restore.js';
import { shareIn, sharesOf } from '../../../api/spread.js';
import { problemIf, type FieldProblem } from '../../../lib/errors.js';
import { isEmpty, sameJson } from '../../../lib/json.js';

type Inherited = Pick<ClusterSpec, 'image' | 'args' | 'pod' | 'networkPolicy'>;

/** A scratch pod must neither need a node of its own, nor keep a member off one, nor do the work of the sidecars. */
function scratchPodOf(pod: PodSettings): PodSettings {
  const { sidecars: _sidecars, topologySpreadConstraints: _spread, ...kept } = pod;
  const spreading = spreadingLabelsOf(pod);
  return {
    ...kept,
    affinity: pod.affinity && { ...pod.affinity, podAntiAffinity: undefined },
    labels: pod.labels && Object.fromEntries(Object.entries(pod.labels).filter(([key]) => !spreading.includes(key))),
    volumes: pod.volumes?.filter(({ name }) => pod.volumeMounts?.some((mount) => mount.name === name)),
  };
}

/** Privileges were granted for the source's place, so a copy elsewhere goes without the settings that have any. */
export function podIn(
  place: Pick<ClusterSpec, 'context' | 'spread' | 'targetNamespace'>,
  source: ClusterSpec,
): PodSettings | undefined {
  const { pod, targetNamespace } = source;
  const isSameContext = sharesOf(place).every(({ context }) => shareIn(source, context));
  if (!pod || (isSameContext && place.targetNamespace === targetNamespace)) return pod;
  const privileged = Object.entries(pod).flatMap(([key, value]) =>
    privilegesIn({ [key]: value }, '').length > 0 ? key : [],
  );
  const dropped = privileged.includes('volumes') ? [...privileged, 'volumeMounts', 'sidecars'] : privileged;
  return Object.fromEntries(Object.entries(pod).filter(([key]) => !dropped.includes(key)));
}

/** What a restored cluster takes from its source, as far as its provider supports `fields`. */
export function inheritedFrom(
  source: ClusterSpec,
  version: string | undefined,
  fields: string[],
  isDrill: boolean,
): Inherited {
  const supported = <T extends object>(name: string, settings: T | undefined): T | undefined => {
    const kept = Object.entries(settings ?? {}).filter(
      ([key]) => fields.includes(name) || fields.includes(`${name}.${key}`),
    );
    return isEmpty(kept) ? undefined : (Object.fromEntries(kept) as T);
  };
  return {
    image: supported('image', atVersion(source, version).image),
    args: source.args?.filter((arg) => !removalOfFlag(arg, version)),
    pod: supported('pod', source.pod && isDrill ? scratchPodOf(source.pod) : source.pod),
    networkPolicy: !isDrill && fields.includes('networkPolicy') ? source.networkPolicy : undefined,
  };
}

/**
 * The rights of a restore's author were checked only for the `pod` that its template gives. Privileges that come from
 * elsewhere must not run an image or flags of the author's choice. `usesTemplate` is false for a declared cluster.
 */
export function checkBorrowedPrivileges(
  { clusterTemplate, helperImage }: RestoreSpec,
  { pod = {} }: ClusterSpec,
  usesTemplate: boolean,
): FieldProblem[] {
  const { image, args, pod: given } = clusterTemplate.spec;
  const [privilege] = given && (usesTemplate || sameJson(given, pod)) ? [] : privilegesIn(pod, 'pod');
  const message = `The cluster's pods have ${privilege}, which only an admin may give. Leave this out, or give the pod settings too.`;
  const choices = {
    helperImage,
    'clusterTemplate.spec.image': usesTemplate && image,
    'clusterTemplate.spec.args': usesTemplate && args,
  };
  return Object.entries(choices).flatMap(([path, choice]) => problemIf(privilege && choice, `spec.${path}`, message));
}
