/**
 * Whether the API server stores a namespace, or one of its objects, under this key. Below its prefix, it keeps a namespace as
 * `namespaces/NAME` and an object as `[GROUP/]RESOURCE/[NAMESPACE/]NAME`. The group of a custom resource has a dot.
 */
export function isInKubernetesNamespace(key: Buffer, namespace: string, prefix: Buffer): boolean {
  const names = key.toString('latin1').split('/');
  const above = `${names.slice(0, -2).join('/')}/`;
  const isAtRoot = names.length <= 4 || above === prefix.toString('latin1').replace(/\/?$/, '/');
  if (isAtRoot && names.at(-2) === 'namespaces' && names.at(-1) === namespace) return true;
  return names.length > 4 && names.at(-2) === namespace && !names.at(-3)?.includes('.');
}
