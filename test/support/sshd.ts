import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

const programAt = (name) =>
  execFileSync('sh', ['-c', `PATH=$PATH:/usr/sbin:/sbin; command -v ${name}`], { encoding: 'utf8' }).trim();

/**
 * Puts the sandbox `far` behind OpenSSH on loopback, as `far-box` to the `ssh` on `near`'s PATH. The test holds the
 * listening socket and starts an sshd for each connection, as inetd does, so that it can cut or stall the network.
 */
export async function sshd(near, far, shell = 'sh') {
  const dir = join(near.dir, 'ssh');
  const file = (name) => join(dir, name);
  const write = (name, lines, mode = 0o600) => writeFileSync(file(name), `${lines.join('\n')}\n`, { mode });
  mkdirSync(file('bin'), { recursive: true });
  // Debian leaves this folder to the service, and sshd needs it only as root.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
  for (const key of ['host', 'user'])
    execFileSync('ssh-keygen', ['-qt', 'ed25519', '-N', '', '-f', file(key)]);
  write('login', [
    `echo '{"id":1,"result":null}'; echo 'a warning' >&2; printf 'Welcome, with no newline'`,
    `cd; exec ${programAt(shell)} -c "$SSH_ORIGINAL_COMMAND"`,
  ]);
  write('sshd_config', [
    `HostKey ${file('host')}`,
    `AuthorizedKeysFile ${file('user.pub')}`,
    'AuthenticationMethods publickey',
    'StrictModes no',
    'PermitUserRC no',
    `SetEnv HOME=${far.dir}`,
    `ForceCommand exec sh ${file('login')}`,
  ]);

  const sockets = new Set();
  const daemons = [];
  const network = {
    /** `up`, `down` to hang up on each caller, or `silent` to say nothing. */
    state: 'up',
    /** The process id of each `ssh` so far. */
    clients: () =>
      (existsSync(file('pids')) ? readFileSync(file('pids'), 'utf8') : '')
        .split('\n')
        .slice(0, -1)
        .map(Number),
    callers: () => sockets.size,
    cut(state = 'down') {
      network.state = state;
      for (const socket of sockets) socket.destroy();
    },
  };
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    if (network.state === 'down') return socket.destroy();
    if (network.state === 'silent') return socket.resume();
    const daemon = spawn(programAt('sshd'), ['-i', '-f', file('sshd_config'), '-E', file('log')], {
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    daemons.push(once(daemon, 'exit'));
    socket.setNoDelay().pipe(daemon.stdin.on('error', () => {}));
    daemon.stdout.pipe(socket);
    socket.on('close', () => [daemon.stdin, daemon.stdout].forEach((pipe) => pipe.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    server.close();
    network.cut();
    await Promise.all(daemons);
  });

  write('known_hosts', [`far-box ${readFileSync(file('host.pub'), 'utf8')}`]);
  write('config', [
    'HostName 127.0.0.1',
    `Port ${server.address().port}`,
    `User ${userInfo().username}`,
    'HostKeyAlias far-box',
    `UserKnownHostsFile ${file('known_hosts')}`,
    `IdentityFile ${file('user')}`,
    'IdentitiesOnly yes',
    'IdentityAgent none',
    'RequestTTY force',
    'RemoteCommand echo for logins only',
  ]);
  write(
    'bin/ssh',
    ['#!/bin/sh', `echo $$ >>${file('pids')}`, `exec ${programAt('ssh')} -F ${file('config')} "$@"`],
    0o700,
  );
  near.env.PATH = `${file('bin')}:${near.env.PATH}`;
  return network;
}
