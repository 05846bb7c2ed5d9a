import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useLocation, useParams } from 'react-router';
import { api, ApiError, bodyOf, idOf, named, sendYaml } from '../api/client';
import { ONCE } from '../api/queries';
import type { Cluster, ClusterSet, Policy, Schedule, User } from '../api/types';
import { awaitsData } from '../cluster/had-data-note';
import { isDraft, valueAt, withValue } from '../forms/paths';
import { useSession } from '../session/session';
import { Yaml } from '../ui/code';
import { EditedElsewhere } from '../ui/edited-elsewhere';
import { PageHeading, Panel } from '../ui/layout';
import { NotThere } from '../ui/not-there';
import { Loaded } from '../ui/states';
import { fixedFields } from './cluster-form';
import { apply, create, Editor, type Store } from './editor';
import { manifestOf, soleDocumentOf, toYaml } from './manifest';

const EDITABLE = ['clusters', 'clustersets', 'backupschedules', 'backuppolicies', 'users'] as const;

type Editable = Cluster | ClusterSet | Schedule | Policy | User;

export function CreatePage({ importing = false }: { importing?: boolean }): ReactNode {
  const { homeNamespace: namespace, hub } = useSession();
  const spec = importing
    ? { provider: 'imported' }
    : { provider: 'native', context: hub.defaultContext, size: 3, deletionPolicy: 'RetainData' };
  const initial = toYaml({ apiVersion: 'etcdhub.dev/v1', kind: 'EtcdCluster', metadata: { namespace }, spec });
  return (
    <>
      <PageHeading
        title={importing ? 'Import a cluster' : 'New cluster'}
        about={importing && 'The hub watches it and backs it up, and changes nothing unless you allow it.'}
      />
      <Editor initial={initial} startsAs="Form" store={create} />
    </>
  );
}

/** A link to this page carries the initial text as its state. */
export function CreateFromYamlPage({ title }: { title: string }): ReactNode {
  const { state, key } = useLocation() as { state: unknown; key: string };
  return (
    <>
      <PageHeading title={title} />
      <Editor key={key} initial={typeof state === 'string' ? state : ''} startsAs="YAML" store={create} />
    </>
  );
}

/** A link to this page may carry the initial text as its state. */
export function ApplyPage(): ReactNode {
  const { state, key } = useLocation() as { state: unknown; key: string };
  return (
    <>
      <PageHeading
        title="Apply YAML"
        about="Clusters, sets, users, schedules, policies, backups, restores and Secrets: created or replaced, all or nothing."
      />
      <Editor key={key} initial={typeof state === 'string' ? state : ''} startsAs="YAML" />
    </>
  );
}

function Edit({ object: loaded, plural }: { object: Editable; plural: string }): ReactNode {
  // Saving is refused if the object has changed since this copy was read.
  const [object] = useState(loaded);
  const { metadata } = object;
  const stored = toYaml(manifestOf(object));
  // A link to the page may carry fields of the spec as its state, which are then filled in.
  const proposed: unknown = useLocation().state;
  const initial = isDraft(proposed) ? toYaml(manifestOf({ ...object, spec: { ...object.spec, ...proposed } })) : stored;
  if (metadata.managedBy) {
    return (
      <>
        <EditedElsewhere metadata={metadata} />
        <Panel title="Manifest">
          <Yaml label="Manifest" text={stored} />
        </Panel>
      </>
    );
  }
  const store: Store = async (text, dryRun) => {
    const draft = soleDocumentOf(text);
    // Applying names the lines of whatever is wrong with the text itself.
    if (dryRun && !draft) await apply(text, true);
    if (!draft) throw new ApiError('An edit is of one object. To store several, use Apply YAML on the fleet’s page.');
    // The route would fill in a missing namespace, and the preview would be of the cluster in default.
    if ((valueAt(draft, 'metadata.namespace') ?? 'default') !== metadata.namespace)
      throw new ApiError(`metadata.namespace must stay ${metadata.namespace}.`);
    const path = `/namespaces/${metadata.namespace}/${plural}/${metadata.name}?dryRun=${dryRun}`;
    // The version is added only to save, so that the lines in a preview's refusal are those on the screen.
    return dryRun
      ? sendYaml('PUT', path, text)
      : sendYaml('PUT', path, JSON.stringify(withValue(draft, 'metadata.resourceVersion', metadata.resourceVersion)));
  };
  const fixed = fixedFields(object.kind === 'EtcdCluster' && awaitsData(object));
  return (
    <Editor
      initial={initial}
      stored={stored}
      fixed={fixed}
      startsAs={plural === 'clusters' ? 'Form' : 'YAML'}
      store={store}
    />
  );
}

export function EditPage(): ReactNode {
  const { plural: asked, namespace = '', name = '' } = useParams();
  const plural = EDITABLE.find((one) => one === asked);
  const query = useQuery({
    queryKey: ['editing', plural, namespace, name],
    queryFn: () =>
      bodyOf<Editable>(
        api.GET(`/api/v1/namespaces/{namespace}/${plural ?? 'clusters'}/{name}`, {
          params: named({ namespace, name }),
        }),
      ),
    ...ONCE,
  });
  if (!plural) return <NotThere />;
  return (
    <>
      <PageHeading title={`Edit ${idOf({ namespace, name })}`} />
      <Loaded query={query}>{(object) => <Edit key={object.metadata.uid} object={object} plural={plural} />}</Loaded>
    </>
  );
}
