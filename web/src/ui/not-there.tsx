import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { PageHeading } from './layout';
import { Empty } from './states';

export function NotThere({ title = 'There is no such page' }: { title?: string }): ReactNode {
  const home = (
    <Button component={Link} to="/" variant="default">
      Go to the fleet
    </Button>
  );
  return (
    <>
      <PageHeading title="Not found" />
      <div className="panel">
        <Empty title={title} action={home} />
      </div>
    </>
  );
}
