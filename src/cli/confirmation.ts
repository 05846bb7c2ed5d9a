import { createInterface } from 'node:readline/promises';

/** Only for a terminal. */
export async function ask(question: string): Promise<string> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  return (await prompt.question(question).finally(() => prompt.close())).trim();
}
