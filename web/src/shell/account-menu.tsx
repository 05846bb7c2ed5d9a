import { Button, Menu, useMantineColorScheme, type MantineColorScheme } from '@mantine/core';
import { Check, ChevronDown, LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../session/session';
import { signOut } from '../session/token';

const SCHEMES: [MantineColorScheme, string][] = [
  ['auto', 'Follow the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
];

export function AccountMenu(): ReactNode {
  const { identity, hub } = useSession();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="subtle" color="gray" c="var(--text)" maw={180} rightSection={<ChevronDown />}>
          {identity.name}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Appearance</Menu.Label>
        {SCHEMES.map(([scheme, label]) => (
          <Menu.Item
            key={scheme}
            rightSection={scheme === colorScheme && <Check />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Label>etcdhub {hub.version}</Menu.Label>
        <Menu.Item component="a" href="api/docs">
          API reference
        </Menu.Item>
        <Menu.Item rightSection={<LogOut />} onClick={() => signOut()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
