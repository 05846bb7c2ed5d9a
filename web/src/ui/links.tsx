import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { idOf } from '../api/client';
import type { ObjectName } from '../api/types';

export function clusterPath(cluster: ObjectName): string {
  return `/clusters/${idOf(cluster)}`;
}

/** A tab of a cluster's page, with the state that the tab keeps in the URL. */
export function tabPath(cluster: ObjectName, tab: string, state: Record<string, string | number | undefined>): string {
  const given = Object.entries(state).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `${clusterPath(cluster)}/${tab}?${new URLSearchParams(given)}`;
}

export function QualifiedName({ namespace, name }: ObjectName): ReactNode {
  return (
    <span className="qualified">
      <span className="muted">{namespace}/</span>
      <span style={{ fontWeight: 500 }}>{name}</span>
    </span>
  );
}

export function NameLink({ object, to = clusterPath(object) }: { object: ObjectName; to?: string }): ReactNode {
  return (
    <Link to={to} title={idOf(object)} aria-label={idOf(object)}>
      <QualifiedName namespace={object.namespace} name={object.name} />
    </Link>
  );
}

/** Looks like a link, and changes something on the page. */
export function LinkButton({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="link" onClick={onClick}>
      {children}
    </button>
  );
}
