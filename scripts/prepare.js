// npm runs this after every install in a clone, and before it packs one. It is the only hook that an install from a
// git URL runs, so the build of a package has to start here.
import { existsSync } from 'node:fs';

const packs = ['pack', 'publish'].includes(process.env.npm_command);
// An install from git first runs `npm install` in a fresh clone. `npm ci`, and an install without the compiler, only install.
const installsWithTools = process.env.npm_command === 'install' && existsSync('node_modules/typescript');

if (packs || (installsWithTools && !existsSync('dist'))) await import('./make-ready.js');
