// Installs and builds whatever is missing or out of date. It needs nothing but Node and npm.
// With --build it always builds, and does not look for tmux.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const INSTALL_TMUX = {
  brew: 'brew install tmux',
  'apt-get': 'apt-get update && apt-get install -y tmux',
  dnf: 'dnf install -y tmux',
  pacman: 'pacman -S --noconfirm tmux',
  apk: 'apk add tmux',
  zypper: 'zypper install -y tmux',
};

const succeeds = (command) => spawnSync('sh', ['-c', command], { stdio: 'ignore' }).status === 0;
const changedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

function run(program, ...args) {
  return spawnSync(program, args, { stdio: ['ignore', 2, 2] }).status === 0;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

function installTmux() {
  const [manager, command] =
    Object.entries(INSTALL_TMUX).find(([name]) => succeeds(`command -v ${name}`)) ?? [];
  if (!manager) fail('batty needs tmux 3.2 or later. Install it, then run this again.');
  const asIs = manager === 'brew' || process.getuid() === 0;
  const canInstall = asIs || succeeds('sudo -n true');
  if (canInstall) console.error(`Installing tmux: ${command}`);
  if (canInstall && run(...(asIs ? [] : ['sudo', '-n']), 'sh', '-c', command)) return;
  fail(`batty needs tmux. Install it with:\n  ${asIs ? command : `sudo sh -c '${command}'`}`);
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const isBuildOnly = process.argv.includes('--build');
if (!isBuildOnly && !succeeds('tmux -V')) installTmux();

const isInstalled =
  existsSync('node_modules/typescript') &&
  changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');
if (!isInstalled && !run('npm', 'ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'))
  fail('npm ci failed.');

const sources = readdirSync('src', { recursive: true }).map((path) => join('src', path));
const isBuilt = sources.every((path) => changedAt(path) <= changedAt('dist/bin/batty.js'));
if ((isBuildOnly || !isBuilt) && !run(process.execPath, 'scripts/build.js')) fail('The build failed.');
