export const GARDENER_REGISTRY = 'europe-docker.pkg.dev/gardener-project/public/gardener';

/** By the etcd that is built into it: the tags of Gardener's wrapper, and of the sidecar that goes with it. */
export const RELEASES: Record<string, { wrapper: string; sidecar: string }> = {
  '3.4.34': { wrapper: 'v0.6.2', sidecar: 'v0.41.2' },
  '3.5.27': { wrapper: 'v0.7.0', sidecar: 'v0.43.0' },
};

/** What druid runs unless its gate UpgradeEtcdVersion is on. */
export const DRUID_DEFAULT_VERSION = '3.4.34';

/** druid's documentation names the etcd of this wrapper, which that gate selects. */
const OTHER_WRAPPERS: Record<string, string> = { 'v0.8.0': '3.5.27' };

export function imagesOf(version: string, registry = GARDENER_REGISTRY): { etcd: string; backup: string } | undefined {
  const release = RELEASES[version];
  return (
    release && {
      etcd: `${registry}/etcd-wrapper:${release.wrapper}`,
      backup: `${registry}/etcdbrctl:${release.sidecar}`,
    }
  );
}

/** Returns `undefined` for an image that the hub does not know. */
export function versionInWrapper(image: string): string | undefined {
  const tag = /\/etcd-wrapper:([^@]+)/.exec(image)?.[1] ?? '';
  return Object.entries(RELEASES).find(([, { wrapper }]) => wrapper === tag)?.[0] ?? OTHER_WRAPPERS[tag];
}
