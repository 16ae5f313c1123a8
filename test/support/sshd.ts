/** A real OpenSSH server on a loopback port, with throw-away keys. Nothing of this machine's ssh settings or homes is read. */
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { AH, makeHome } from "./home.ts";

const [SSHD, SSH, KEYGEN] = ["/usr/sbin/sshd", "/usr/bin/ssh", "/usr/bin/ssh-keygen"];

export const hasSshd = [SSHD, SSH, KEYGEN].every((program) => existsSync(program));
if (!hasSshd) console.warn("The tests of other machines are skipped: they need OpenSSH's server (openssh-server).");

/** A loopback port that takes connections and says nothing, until the test ends or `close` is called. */
export async function openSilentPort() {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    for (const socket of sockets) socket.destroy();
    return new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(close);
  return { port: server.address().port, sockets, close };
}

const generateKey = async (home, name) => {
  await execa(KEYGEN, ["-q", "-t", "ed25519", "-N", "", "-f", join(home.path, name)], {
    env: home.env,
    extendEnv: false,
  });
  return join(home.path, name);
};

/** Serves a home of its own, whose login shell is `shell`. `ah` is on its `PATH`. */
export async function startMachine(clientKey, shell = "/bin/sh") {
  const home = makeHome();
  home.write("bin/ah", `#!/bin/sh\nexec '${process.execPath}' '${AH}' "$@"\n`, { mode: 0o755 });
  const variables = Object.entries(home.env).map(([name, value]) => `${name}='${value}'`);
  const login = `#!/bin/sh\ncd '${home.path}' && exec /usr/bin/env -i ${variables.join(" ")} ${shell} -c "$SSH_ORIGINAL_COMMAND"\n`;
  const free = await openSilentPort();
  await free.close();
  const hostKey = await generateKey(home, "host-key");
  const config = [
    `ListenAddress 127.0.0.1:${free.port}`,
    `HostKey ${hostKey}`,
    `AuthorizedKeysFile ${clientKey}.pub`,
    "PidFile none",
    "StrictModes no",
    "UsePAM no",
    "AuthenticationMethods publickey",
    "PermitUserRC no",
    "DisableForwarding yes",
    // The account's own shell starts the forced command, and must not look for start-up files in the real home.
    `SetEnv HOME=${home.folder("empty")} SHLVL=2`,
    `ForceCommand ${home.write("login", login, { mode: 0o755 })}`,
  ];
  // Started by root, sshd needs this folder, which its service would have made.
  if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
  const args = ["-D", "-e", "-f", home.write("sshd_config", config.join("\n"))];
  const server = execa(SSHD, args, { env: home.env, extendEnv: false, reject: false, buffer: false });
  onTestFinished(() => void server.kill());
  let log = "";
  await new Promise((resolve, reject) => {
    server.stderr.on("data", (data) => {
      log += data;
      if (log.includes("Server listening")) resolve();
    });
    server.once("exit", () => reject(new Error(`sshd ended: ${log}`)));
  });
  return { ...home, port: free.port, publicKey: readFileSync(`${hostKey}.pub`, "utf8") };
}

/** Gives `home` an `ssh` with a configuration of its own. `add` makes a port of the loopback address one of its remotes. */
export async function setUpSsh(home) {
  const key = await generateKey(home, "client-key");
  const common = [
    "HostName 127.0.0.1",
    `User ${userInfo().username}`,
    `IdentityFile ${key}`,
    "IdentitiesOnly yes",
    "IdentityAgent none",
    `UserKnownHostsFile ${home.write("known_hosts", "")}`,
    "GlobalKnownHostsFile /dev/null",
    "UpdateHostKeys no",
  ];
  // Connections to a host that no test added must fail.
  const config = home.write(
    "ssh_config",
    `${common.join("\n")}\nMatch !originalhost *-host\nProxyCommand /bin/false\n`,
  );
  home.write(
    "bin/ssh",
    `#!/bin/sh\necho called >> '${home.write("ssh-calls", "")}'\nexec ${SSH} -F '${config}' "$@"\n`,
    { mode: 0o755 },
  );
  symlinkSync("/usr/bin/head", join(home.path, "bin/head"));
  const add = (name, { port, publicKey = "" }, more = "") => {
    home.append("ssh_config", `Host ${name}-host\nPort ${port}\n`);
    if (publicKey) home.append("known_hosts", `[127.0.0.1]:${port} ${publicKey}`);
    home.append(".ahrc", `[remotes.${name}]\nhost = "${name}-host"\n${more}\n`);
  };
  return { key, add, calls: () => readFileSync(join(home.path, "ssh-calls"), "utf8").split("\n").length - 1 };
}
