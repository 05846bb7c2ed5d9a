import { Button, Center, Checkbox, Code, Stack, Text, TextInput, Title } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Brand } from '../shell/brand';
import { signIn } from './token';

export function LoginPage({ refusal }: { refusal?: string }): ReactNode {
  const [token, setToken] = useState('');
  const [remember, setRemember] = useState(false);
  return (
    <Center component="main" mih="100vh" p="md">
      <title>Sign in · etcdhub</title>
      <form
        className="panel login"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(token, { remember });
        }}
      >
        <Stack>
          <Brand />
          <Title order={1}>Sign in</Title>
          <TextInput
            label="Token"
            type="password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            value={token}
            error={refusal}
            errorProps={{ role: 'alert' }}
            onChange={(event) => setToken(event.target.value)}
          />
          <Checkbox
            label="Stay signed in on this browser"
            checked={remember}
            onChange={(event) => setRemember(event.target.checked)}
          />
          <Button type="submit">Sign in</Button>
          <Text size="xs" c="dimmed">
            Use a token from <Code>etcdhub token create</Code>, or one from your identity provider. A new hub’s log says
            where its admin token is.
          </Text>
        </Stack>
      </form>
    </Center>
  );
}
