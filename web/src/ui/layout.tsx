import { Group, Text, Title } from '@mantine/core';
import { Fragment, useId, type ReactNode } from 'react';
import { NavLink } from 'react-router';

interface HeadingProps {
  title: string;
  /** One line below the title. */
  about?: ReactNode;
  /** The page's actions. */
  children?: ReactNode;
}

export function PageHeading({ title, about, children }: HeadingProps): ReactNode {
  return (
    <Group justify="space-between" gap="xs">
      <title>{`${title} · etcdhub`}</title>
      <div style={{ minWidth: 0 }}>
        <Title order={1} className="wrap" lts="-0.02em">
          {title}
        </Title>
        {about && (
          <Text component="div" c="dimmed">
            {about}
          </Text>
        )}
      </div>
      <Group gap={8}>{children}</Group>
    </Group>
  );
}

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section className="panel" aria-labelledby={id}>
      <div className="panel-head">
        <Title order={2} id={id} className="wrap">
          {title}
        </Title>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Tabs({ label, tabs }: { label: string; tabs: [to: string, title: string][] }): ReactNode {
  return (
    <nav aria-label={label} className="tabs">
      {tabs.map(([to, title]) => (
        <NavLink key={to} to={to} end preventScrollReset>
          {title}
        </NavLink>
      ))}
    </nav>
  );
}

/** A fact with no value is left out. */
export function Facts({ facts }: { facts: [string, ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => Boolean(value) || value === 0)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
